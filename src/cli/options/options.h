/* The command line, once it has been read. One struct serves all commands: each takes the options
 * that its Command lists, and the other members keep their defaults. */
#pragma once

#include "compare/gate.h"
#include "measure/invocation.h"
#include "model/run_facts.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CSV } Format;

/* A member is named after its option, and is NULL, 0 or false when that was not given. */
typedef struct {
    GStrv arguments;         /* the words that are no options */
    guint leading_arguments; /* how many of them come before any "--" */
    char *command_line;      /* the whole of it, quoted for a shell */
    GStrv task_options;      /* the options to pass on to Slurm's tasks; see Option's `is_local` */

    char *config, *store, *commit, *output;
    char *baseline, *junit, *summary;
    char *receipts, *ci, *source;
    char *python, *from, *undo, *accept, *note, *branch;
    char *folders[SIDE_COUNT]; /* --base-dir and --head-dir */
    GStrv run_ids, references;
    GStrv backends; /* without --device, these are moved to the filter's devices */
    guint port;
    guint runs;
    guint64 iterations;
    Format format;
    LaunchMethod launch_method;
    double threshold_pct, count_threshold_pct; /* NaN when the config's holds */
    double seconds, memory_fraction;
    char *to_branch;
    guint older_than; /* in days, or 0 */

    Selection selection;
    MeasureSettings settings;
    CommitChoice commit_choice;
    SlurmOptions slurm_options; /* these override the config's */
    GatePolicy policy;
    ComparisonView view; /* its filter is the selection's */
    Across *across;

    bool help, measure, dry_run, all, samples, compare, notes, redact, timings, slurm, wait, suite;
    bool paired, settle, rebuild, clear, explain, stored, folded, all_samples, push, no_push, yes;
    bool ignored_asv_option; /* the target of the options that are accepted only for asv's users */
} Options;

/* Whether `run` was given revisions or --tags, and so does not measure the checkout. */
bool options_name_commits(const Options *options);

/* Returns the options of a command line that has none. */
Options *options_new(void);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
