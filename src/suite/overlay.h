/* The config's "overlay" lists the paths that other revisions get from the user's checkout, so that
 * they are all measured with today's benchmarks. */
#pragma once

#include "project/target.h"
#include "suite/suite.h"

/* Returns the files of the overlay, as paths from the config's folder. */
GStrv overlay_files(const Config *config, GError **error);

/* Returns a SHA-256 of all that defines the suite apart from the commit: the config's keys for
 * building and measuring, the contents of the overlay, and the modules of a suite that runs in
 * Python environments. */
char *overlay_suite_digest(const Config *config);

/* If the failure or the build lines of a suite in a worktree name a file of the user's checkout
 * that the worktree lacks, returns the advice to list that in "overlay". Otherwise returns NULL. */
char *overlay_advice(const Suite *suite, const char *failure);

/* Warns if two targets differ only in files that the overlay replaces, and so are the same code. */
void overlay_warn_of_hidden_change(const Config *config, const Target *old, const Target *new,
                                   const Observer *observer);
