/* A prefix is the folder of a Python environment that bstore has made. Prefixes are cached by their
 * spec. Each build holds one for itself, so the two sides of a pair are both installed at once. */
#pragma once

#include "host/dir_cache.h"
#include "host/exec_env.h"
#include "project/project.h"

typedef struct {
    const Config *config;
    const PythonSpec *spec;
    char *cache;         /* the folder of all prefixes and wheels of this spec */
    CacheDir *cache_dir; /* its path is the prefix */
} PythonPrefix;

/* Claims a prefix that no other build is using, and makes it unless the cache has it whole. The
 * error is ERROR_NO_ENVIRONMENT if a tool has failed, and the project then tries that spec no more.
 */
PythonPrefix *python_prefix_claim(Project *project, const PythonSpec *spec,
                                  const Observer *observer, GError **error);
void python_prefix_free(PythonPrefix *prefix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PythonPrefix, python_prefix_free)

/* Puts the prefix's programs first on the PATH, and sets the variables that asv sets. */
void python_prefix_activate(const PythonPrefix *prefix, ExecEnv *env);

/* Returns the real path of the folder in which its packages are installed, or NULL. */
char *python_prefix_packages(const PythonPrefix *prefix);
