/* The revision that a run's results are filed under. */
#pragma once

#include "project/target.h"

typedef struct {
    char *commit;
    char *diff; /* when the tree is dirty */
    char *branch;
    Source source;
} SourceRevision;

/* The commit's ancestry goes in the store, which is open. */
bool source_revision_resolve(SourceRevision *revision, Project *project, const Target *target,
                             const Observer *observer, GError **error);
void source_revision_clear(SourceRevision *revision);
