/* What is kept of a commit, so that results outlive the repository. */
#pragma once

#include "base/common.h"

#define DIRTY_SUFFIX "+dirty"
enum { FULL_HASH = 40 };

typedef struct {
    char *hash;    /* or the label given to --commit */
    GStrv parents; /* hashes */
    gint64 date;   /* the committer's, in seconds since 1970 */
    char *subject;
    bool is_placeholder; /* no repository has told of it, so its parents are unknown */
} Commit;

/* Copies the texts. `parents` holds hashes with a space between them, or is NULL for a sketch. */
Commit *commit_new(const char *hash, const char *parents, gint64 date, const char *subject);
Commit *commit_copy(const Commit *commit);
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)
GPtrArray *commit_array_new(void);

/* The first 7 digits of a hash; a label stays whole. */
char *commit_abbreviate(const char *hash);

/* The name of a revision: its commit, and DIRTY_SUFFIX where it has a diff. A label abbreviates. */
char *revision_name(const char *hash, const char *diff);
char *revision_label(const char *hash, const char *diff);

/* Puts parents before their children, and older before newer where ancestry does not say. */
void commits_sort(GPtrArray *commits);
