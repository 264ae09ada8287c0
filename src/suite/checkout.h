/* The files of a commit, or a copy of the working tree, in a cached worktree of their own. */
#pragma once

#include "host/dir_cache.h"
#include "project/target.h"
#include "suite/plan.h"

/* Checks the target out, and lays the config's "overlay" over it. The slot is as the last build
 * left it where that was of the very same files, lines and flags; else nothing is built there. */
CacheDir *checkout_claim(Project *project, const Target *target, const Environment *environment,
                         GError **error);

/* The folder in it that stands for the config's. */
char *checkout_directory(Project *project, const CacheDir *cache_dir);

/* Links to the checkout's own those "inputs" that neither the commit nor its build has. */
void checkout_link_inputs(const Suite *suite);

/* Refuses a benchmark that would run a file of the user's checkout, and so not of this commit. */
bool checkout_check_programs(Project *project, const CacheDir *cache_dir, const Suite *suite,
                             GError **error);

/* Refuses a suite whose programs were written after this time, in microseconds since 1970. */
bool checkout_check_unchanged(const Suite *suite, gint64 since, GError **error);
