/* Decides which revision the results of a build are recorded under. */
#pragma once

#include "model/record.h"
#include "project/observer.h"
#include "project/project.h"
#include "project/target.h"

/* Where the code that is measured came from. It owns its texts. */
typedef struct {
    char *commit;  /* a hash, or a label that git does not know */
    char *diff;    /* the hash of the uncommitted changes, or NULL */
    char *branch;  /* the checkout's branch; NULL if it is detached, or the target has a name */
    Source source; /* whether bstore could verify the commit */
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

/* Frees the texts, but not the struct. */
void source_revision_clear(SourceRevision *revision);
