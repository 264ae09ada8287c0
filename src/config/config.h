/* A project's config, bstore.json, read and checked. docs/config.md describes its keys. */
#pragma once

#include "config/python_matrix.h"
#include "config/slurm_options.h"
#include "model/record.h"

#define CONFIG_NAME "bstore.json"

/* One way of building and running the benchmarks, such as with one set of compiler flags. */
typedef struct {
    char *name;
    GStrv variables;          /* each is "NAME=value" */
    GStrv build;              /* shell lines: its own, or else the config's */
    const PythonSpec *python; /* the Python environment that bstore makes for it, or NULL */
} Environment;

/* The threshold for the benchmarks whose names match a pattern. */
typedef struct {
    GRegex *bench;
    double pct;
} Threshold;

/* Where the search for steps starts, for the benchmarks whose names match a pattern. */
typedef struct {
    GRegex *bench;
    char *revision; /* the search starts after it; NULL for no search at all */
} FirstCommit;

/* How the rounds of a Python suite start. asv's "forkserver" is the same as "auto". */
typedef enum {
    LAUNCH_METHOD_UNSET,
    LAUNCH_METHOD_AUTO,
    LAUNCH_METHOD_FORKSERVER,
    LAUNCH_METHOD_SPAWN
} LaunchMethod;

/* The names of those from LAUNCH_METHOD_AUTO on, followed by NULL. */
extern const char *const LAUNCH_METHOD_NAMES[];

typedef struct {
    char *origin;       /* the file, as messages name it; NULL when there is none */
    char *directory;    /* the absolute folder of that file, or else the working directory */
    char *sha256;       /* of the file */
    char *suite_sha256; /* of the keys that decide what is built and measured */
    char *project;
    char *machine;     /* may be NULL */
    char *main_branch; /* may be NULL */
    char *commit_url;  /* the site appends a hash to it; may be NULL */
    GStrv branches;    /* that `run NEW` and `run ALL` measure; NULL for the main branch */
    char *repo; /* the path or address of the project's repository, as written; may be NULL */
    GStrv unused_keys;             /* those of asv's config that have no effect; may be NULL */
    PythonOptions *python_options; /* NULL if Python suites run in an existing interpreter */
    GError *python_error; /* in those options of asv's config; it matters only once they are used */
    bool may_use_existing;   /* as in AsvTranslation */
    GPtrArray *python_specs; /* PythonSpec; NULL until config_use_python_specs() */
    GStrv build;
    GStrv overlay;         /* paths that other revisions get from the checkout */
    bool overlay_replaces; /* otherwise a revision gets only the files that it lacks */
    GStrv packages;        /* each is "NAME=shell line that prints its version" */
    SlurmOptions slurm_options;
    bool pool_devices;
    LaunchMethod launch_method;
    double memory_fraction;
    bool count; /* runs count instructions, as with --count */
    double threshold_pct, count_threshold_pct;
    GPtrArray *thresholds;    /* Threshold */
    GPtrArray *first_commits; /* FirstCommit */
    GPtrArray *environments;  /* Environment; there is at least one */
    GPtrArray *entries; /* BenchmarkEntry, for each element of "benchmarks"; see config_load() */
} Config;

/* Reads the config at `path`. With NULL it reads the nearest bstore.json or asv.conf.json at or
 * above the working directory, and gives the defaults where there is none.
 *
 * What the list "benchmarks" may hold depends on the kinds of benchmark, which belong to the
 * measuring code. The caller therefore supplies its reader, read_benchmark_entries() of
 * kinds/kind_table.h, whose target is the config's `entries`. */
Config *config_load(const char *path, FieldRead *read_entries, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Replaces the default environment by one for each PythonSpec. It takes the array. */
void config_use_python_specs(Config *config, GPtrArray *specs);

/* Returns the threshold in per cent for a metric of a benchmark. That of an instruction count is
 * "count_threshold_pct". Any other is that of the first of "thresholds" that matches the
 * benchmark's name, or else "threshold_pct". */
double config_threshold_pct(const Config *config, const char *benchmark, const Metric *metric);

/* Compiles a pattern for names of benchmarks, from the config or from the command line. */
GRegex *config_regex(const char *pattern, GError **error);
