/* Puts the files of a commit, or a copy of the working tree, in a worktree of their own. Worktrees
 * are cached, so that an unchanged revision need not be built from scratch again. */
#pragma once

#include "host/dir_cache.h"
#include "project/target.h"
#include "suite/suite.h"

/* Claims a folder of the cache, checks the target out there, and lays the config's "overlay" over
 * it. The folder still has an earlier build only if that was of exactly the same files, build lines
 * and flags. */
CacheDir *checkout_claim(Project *project, const Target *target, const Environment *environment,
                         GError **error);

/* Returns the folder in such a worktree that corresponds to the config's. */
char *checkout_directory(Project *project, const CacheDir *cache_dir);

/* Links each of the suite's "inputs" that neither the commit nor its build has to the file of the
 * user's checkout. Large data files are often not in git. */
void checkout_link_inputs(const Suite *suite);

/* Fails if a benchmark would run a file of the user's checkout, which is not of the revision that
 * its results would be recorded under. */
bool checkout_check_programs(Project *project, const CacheDir *cache_dir, const Suite *suite,
                             GError **error);

/* Fails if one of the suite's programs was written after `since`, in microseconds since 1970. That
 * happens when the two sides of a pairing build into the same place. */
bool checkout_check_unchanged(const Suite *suite, gint64 since, GError **error);
