/* A build is a target in one environment, made ready to be measured: checked out, built, and with
 * its benchmarks listed. */
#pragma once

#include "host/dir_cache.h"
#include "project/source_revision.h"
#include "project/target.h"
#include "suite/python_prefix.h"
#include "suite/suite.h"

typedef struct {
    SourceRevision source_revision; /* to record results under; may be empty */
    Suite *suite;
    char *title; /* the revision, for messages; NULL for the checkout and for a prebuilt folder */
    bool was_built;       /* bstore has just run the build lines */
    char *failure;        /* why a revision in a worktree cannot be measured, or NULL */
    GHashTable *hashes;   /* the cache for provenance_describe() */
    CacheDir *cache_dir;  /* the worktree, which is ours until the build is freed; or NULL */
    PythonPrefix *prefix; /* likewise the Python environment that it is installed in; or NULL */
} Build;

/* Makes a build. A revision in a worktree that does not build is no error, since that is worth
 * recording: the build then has its `failure`. `no_build` applies to the checkout alone. For a
 * Python environment or another repository, a copy of the checkout is built in its place. Results
 * will be recorded if the project's store is open. */
Build *build_make(Project *project, const Target *target, const Environment *environment,
                  bool no_build, const Observer *observer, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)
