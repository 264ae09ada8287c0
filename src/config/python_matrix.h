/* Expands the matrix of "python_environments" into environments, and names them as asv 0.6.5 does.
 * Nothing here reads a file or starts a process. */
#pragma once

#include "config/python_options.h"

/* What makes a package pip's in a conda environment. */
#define PIP_PREFIX "pip+"

typedef struct {
    char *name;    /* as the config has it, perhaps with PIP_PREFIX */
    char *version; /* "" for any */
} Requirement;

/* One combination of the matrix. */
typedef struct {
    char *name;
    const EnvironmentType *type;
    char *python;            /* such as "3.12" or "pypy3" */
    bool is_python_named;    /* by the config or the user, and is not just that of python3 */
    GPtrArray *requirements; /* Requirement, in the config's order */
    GStrv variables;         /* "NAME=value", for its benchmarks */
    GStrv build_variables;   /* those of them that its builds get too */
} PythonSpec;

void python_spec_free(PythonSpec *spec);

/* What is to be expanded. */
typedef struct {
    const PythonOptions *options;
    const EnvironmentType *type;
    const char *const *pythons;
    /* The user has named a version, so "include" adds nothing, and "exclude" cannot remove all. */
    bool is_chosen;
    const char *const *build_requires; /* of pyproject.toml, which asv leaves out of names */
} MatrixRequest;

/* Returns an array that owns a PythonSpec for each environment, with each name once. */
GPtrArray *python_matrix_expand(const MatrixRequest *request);

/* Returns a text that two specs have in common if one environment and one build can serve both. */
char *python_spec_identity(const PythonSpec *spec);
