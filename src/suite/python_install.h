/* Builds a revision of a Python project, and installs it in a prefix, with asv's three commands.
 * What a build leaves in its {build_cache_dir} is cached, so a commit is built once for each spec.
 */
#pragma once

#include "suite/python_prefix.h"

/* It borrows its members. */
typedef struct {
    const PythonPrefix *prefix;
    const CacheDir *tree; /* the worktree of the revision */
    const char *title;    /* the revision, for messages */
    const Observer *observer;
} PythonInstall;

/* Does nothing if the prefix has exactly these files installed already. `env` is that of the suite,
 * which is activated. This adds the variables that name the revision to it. */
bool python_install(const PythonInstall *install, ExecEnv *env, GError **error);
