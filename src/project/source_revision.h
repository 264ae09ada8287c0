/* Decides which revision the results of a build are recorded under. */
#pragma once

#include "host/checkout_watch.h"
#include "model/record.h"
#include "project/observer.h"
#include "project/project.h"
#include "project/target.h"

/* Where the code that is measured came from. It owns its texts. */
typedef struct {
    char *commit;         /* a hash, or a label that git does not know */
    char *diff;           /* the hash of the uncommitted changes, or NULL */
    char *branch;         /* the checkout's branch, or else that of a CI job; may be NULL */
    Source source;        /* whether bstore could verify the commit */
    CheckoutWatch *watch; /* of the checkout that the code is read from, or NULL */
} SourceRevision;

/* Fills in `revision`, which must be all zero, and adds its commit and that commit's ancestors to
 * the project's store, which must be open for writing.
 *
 * A target with a name is recorded under that commit, or under that label if git does not know it.
 * A prebuilt folder without a name is recorded under its HEAD if it is a checkout, and otherwise
 * under its path. Any other target is recorded under the project's HEAD, and fails if there is no
 * repository or no commit.
 *
 * The caller calls source_revision_clear() afterwards, even after a failure. */
bool source_revision_resolve(SourceRevision *revision, Project *project, const Target *target,
                             const Observer *observer, GError **error);

/* Returns the name of a file of the checkout that has been written since the revision was resolved,
 * or NULL. The code is then no longer known to be that of the revision. An output of the benchmarks
 * does not count if the checkout is still as it was. */
char *source_revision_find_change(const SourceRevision *revision, Project *project);

/* Whether the project's checkout has the revision's commit and uncommitted changes now. */
bool source_revision_is_checkout(const SourceRevision *revision, Project *project);

/* Returns a new hash for the uncommitted changes of such code, which no other run shares. */
char *source_revision_unknown_diff(void);

/* Frees what the struct owns, but not the struct. */
void source_revision_clear(SourceRevision *revision);
