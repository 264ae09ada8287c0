/* The config's "python_environments": which environments bstore makes for Python suites, and how it
 * installs the project in them. The keys and their meanings are those of asv.conf.json. */
#pragma once

#include "base/fields.h"

/* A value of "environment_type". */
typedef struct {
    const char *name;
    bool is_conda;            /* its packages are conda's, unless they start with "pip+" */
    const char *const *tools; /* the programs that can make it, best first, followed by NULL */
} EnvironmentType;

/* Lends the type of this name, or gives NULL. */
const EnvironmentType *environment_type_find(const char *name);

/* What a key of the matrix, or of one of its rules, stands for. */
typedef enum {
    MATRIX_REQ,         /* a package */
    MATRIX_ENV,         /* a variable for builds and benchmarks */
    MATRIX_ENV_NOBUILD, /* a variable for benchmarks only */
    MATRIX_FACT         /* "python", "environment_type" or "sys_platform", in a rule */
} MatrixSection;

/* One key with its values. In a rule it has exactly one. */
typedef struct {
    MatrixSection section;
    char *name;
    GPtrArray *values; /* texts; NULL stands for a package or variable that is left out */
} MatrixKey;

/* Lends the key of an array of MatrixKey, or gives NULL. */
const MatrixKey *matrix_find(const GPtrArray *keys, MatrixSection section, const char *name);

/* The commands are NULL where the config leaves them to their defaults. */
typedef struct {
    const EnvironmentType *type;
    GStrv pythons;                /* NULL for the version of the python3 on PATH */
    GPtrArray *matrix;            /* MatrixKey */
    GPtrArray *include, *exclude; /* each rule is an array of MatrixKey */
    GStrv conda_channels;
    char *conda_environment_file; /* may be NULL */
    char *repo_subdir;            /* may be NULL */
    GStrv build_command, install_command, uninstall_command;
    double install_timeout; /* in seconds */
    double build_cache_size;
} PythonOptions;

/* The keys of the section, followed by NULL. The caller frees only the array. */
const char **python_options_keys(void);

void python_options_free(PythonOptions *options);

/* Its target is a PythonOptions *, which is NULL. */
FieldRead read_python_options;
