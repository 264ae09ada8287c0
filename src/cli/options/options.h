/* The command line, once it is read. */
#pragma once

#include "compare/gate.h"
#include "measure/invocation.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CSV } Format;

typedef struct {
    GStrv arguments;
    char *command_line;
    char *config, *store, *commit, *output;
    char *baseline, *junit, *summary;
    char *receipts, *ci;
    SlurmOptions slurm_options; /* what overrides the config's */
    char *python, *from, *undo, *accept, *note, *branch;
    guint port;
    GStrv run_ids;
    GStrv backends;   /* which end up among the filter's devices */
    char *folders[2]; /* prebuilt, old and new */
    Format format;
    double threshold_pct; /* NaN for the config's */
    Selection selection;
    MeasureSettings settings;
    CommitSampling sampling;
    guint runs; /* 0 for the default */
    GatePolicy policy;
    View view;
    Across *across;
    bool help, dry_run, all, samples, compare, notes, redact, timings, slurm, wait, suite;
    bool ignored_asv_option; /* set by options that only asv needs */
} Options;

/* `argv` is the whole command line, and `names` lists the options of its command. */
Options *options_parse(char **argv, const char *names, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* The project that --config and --store name, with --threshold applied. */
Project *options_project(const Options *options, GError **error);

/* What the options ask of a command that measures. It reports to the terminal. */
MeasureRequest options_request(const Options *options);
