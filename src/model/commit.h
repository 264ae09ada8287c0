/* What the store keeps of a commit, so that results stay usable without the repository.
 *
 * The caller frees all that these functions return. */
#pragma once

#include "base/common.h"

/* Ends the name of a revision that had uncommitted changes. */
#define DIRTY_SUFFIX "+dirty"

/* The number of digits in a commit's hash, or the least: SHA-256 gives 64. */
enum { FULL_HASH = 40 };

/* A commit, or a label that stands in for one. */
typedef struct {
    char *hash;    /* or the label given to --commit */
    GStrv parents; /* hashes */
    gint64 date;   /* the committer's, in seconds since 1970 */
    char *subject;
    bool is_placeholder; /* it was never read from a repository, so its parents are unknown */
} Commit;

/* Returns a commit with copies of the texts. `parents` holds hashes with a space between them, and
 * is "" for a root commit or NULL for a placeholder. */
Commit *commit_new(const char *hash, const char *parents, gint64 date, const char *subject);

/* Returns a deep copy. */
Commit *commit_copy(const Commit *commit);

/* Frees a commit, which must not be NULL. */
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)

/* Returns an empty array that owns its commits. */
GPtrArray *commit_array_new(void);

/* Whether the text is a full hash, and so no label. */
bool commit_is_hash(const char *text);

/* Returns the first 7 digits of a full hash. Any other text, such as a label, stays whole. */
char *commit_abbreviate(const char *hash);

/* Returns the name of a revision: its commit's hash, followed by DIRTY_SUFFIX unless `diff` is
 * NULL. */
char *revision_name(const char *hash, const char *diff);

/* Like revision_name(), with the hash abbreviated. */
char *revision_label(const char *hash, const char *diff);

/* Sorts commits topologically, with parents before their children. Where ancestry leaves the order
 * open, the older commit comes first. */
void commits_sort(GPtrArray *commits);
