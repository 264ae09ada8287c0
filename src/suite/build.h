/* A target in one environment, ready to be measured: checked out, built and listed. */
#pragma once

#include "host/dir_cache.h"
#include "project/source_revision.h"
#include "suite/suite.h"

typedef struct {
    SourceRevision source_revision; /* empty when the project's store is not open */
    Suite *suite;
    char *title;        /* for messages: the revision, where it is not the checkout's */
    bool was_built;     /* by bstore, just now */
    char *failure;      /* why a revision in a worktree cannot be measured, or NULL */
    GHashTable *hashes; /* for provenance_describe() */
    CacheDir *cache_dir;
} Build;

/* `no_build` is heeded for the checkout alone. */
Build *build_make(Project *project, const Target *target, const Environment *environment,
                  bool no_build, const Observer *observer, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)
