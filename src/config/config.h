/* bstore.json, read and checked. docs/config.md describes it. */
#pragma once

#include "config/declaration.h"
#include "config/slurm_options.h"

#define CONFIG_NAME "bstore.json"

typedef struct {
    char *name;
    GStrv variables; /* "NAME=value" */
    GStrv build;     /* its own lines, or else the config's */
} Environment;

typedef enum {
    ENTRY_COMMAND,
    ENTRY_PROGRAM,
    ENTRY_PYTHON,
    ENTRY_GOOGLE_BENCHMARK,
    ENTRY_NVBENCH
} EntryKind;

/* One element of "benchmarks": a command, or a program that declares its own. */
typedef struct {
    int line;
    EntryKind kind;
    GStrv program;  /* for a Python suite: the interpreter, our worker and the folder */
    GStrv backends; /* of another harness's program */
    double timeout; /* for those of a program's benchmarks that declare none */
    GStrv command;
    GStrv check;
    Declaration *declaration; /* of a command */
    GStrv inputs;
} BenchmarkEntry;

typedef struct {
    GRegex *bench;
    double pct;
} Threshold;

typedef struct {
    char *origin; /* the file, as messages name it; NULL when there is none */
    char *directory;
    char *sha256;
    char *project;
    char *machine;
    char *main_branch;
    char *commit_url; /* to which the site adds a hash */
    char *repository; /* a folder in it: the config's, unless asv's names another */
    const char
        *unsupported_env_type; /* the kind of environments that asv's config asks for, or NULL */
    GStrv build;
    GStrv overlay;  /* paths that other revisions get from the checkout */
    GStrv packages; /* "NAME=shell line that prints its version" */
    SlurmOptions slurm_options;
    bool pool_devices;
    double memory_fraction;
    double threshold_pct;
    GPtrArray *thresholds;   /* Threshold */
    GPtrArray *environments; /* Environment, at least one */
    GPtrArray *entries;      /* BenchmarkEntry */
} Config;

/* Reads `path`, or with NULL the nearest bstore.json upward, or else asv.conf.json. Where there is
 * none it gives the defaults, for the working directory. */
Config *config_load(const char *path, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Runs its Python suites in this interpreter. */
void config_use_python(Config *config, const char *interpreter);

/* Whether it has a Python suite, and no build line that would install the commit being measured. */
bool config_lacks_install(const Config *config);

/* That of the first of "thresholds" that matches, else "threshold_pct". */
double config_threshold_pct(const Config *config, const char *benchmark);

/* The same for the command line's regular expressions as for the config's. */
GRegex *config_regex(const char *pattern, GError **error);
