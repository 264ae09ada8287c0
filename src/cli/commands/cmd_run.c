/* bstore run [REV or A..B]... */
#include "cli/commands/command.h"
#include "cli/commands/slurm.h"
#include "cli/output/print_matrix.h"
#include "cli/output/print_run.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "kinds/kind_table.h"
#include "measure/duration.h"
#include "project/asv_ranges.h"
#include "workflow/paired_run.h"
#include "workflow/run.h"

typedef struct {
    cJSON *matrix;
    const MeasureSettings *settings;
    Store *store; /* NULL if there is none yet */
} DryRun;

static bool add_plan(const RunSpec *spec, void *dry, G_GNUC_UNUSED GError **error) {
    matrix_add_plan(((DryRun *)dry)->matrix, spec);
    return true;
}

static void say_duration(const GPtrArray *specs, void *data) {
    const DryRun *dry = data;
    const Duration duration = duration_estimate(specs, dry->settings, dry->store);
    g_autofree char *sentence = duration_describe(&duration);
    TERMINAL.say("%s", sentence);
}

/* The plan of a range is that of its newest commit. */
static int dry_run(Project *project, const Options *options, GStrv commits, GError **error) {
    guint count = commits ? g_strv_length(commits) : 0;
    for (guint i = 0; count > 1 && i < count; i++)
        TERMINAL.say("Commit %u of %u: %.7s", i + 1, count, commits[i]);
    const Target target = commits ? (Target){.kind = TARGET_COMMIT, .name = commits[count - 1]}
                                  : (Target){.kind = TARGET_CHECKOUT};
    g_autoptr(cJSON) matrix = matrix_new();
    g_autoptr(Store) store = store_open(project->store_path, STORE_READ, NULL);
    DryRun dry = {.matrix = matrix, .settings = &options->settings, .store = store};
    const RunSpecCallbacks callbacks = {
        .visit = add_plan, .on_planned = options->paired ? NULL : say_duration, .data = &dry};
    if (!for_each_run_spec(project, &options->selection, NULL, &target, &TERMINAL, &callbacks,
                           error))
        return EXIT_CANNOT;
    print_matrix(matrix, options->format);
    return EXIT_SUCCESS;
}

static bool check_usage(const Options *options, GError **error) {
    const CommitChoice *commit_choice = &options->commit_choice;
    if (options_name_commits(options) && (options->commit || options->selection.no_build))
        return error_set(error, "a revision is built by bstore and filed under its own commit; "
                                "leave out either it, or --commit and --no-build");
    if (!options_name_commits(options) &&
        (commit_choice->steps || commit_choice->first_parent || commit_choice->skip_existing))
        return error_set(error, "--steps, --first-parent and --skip-existing choose among commits; "
                                "name some, as in: bstore run v1.0..main");
    if (!options->paired && (options->references || options->settings.pairs))
        return error_set(error, "--reference and --pairs are for pairings; add --paired");
    bool is_unbuilt = options->commit || options->selection.no_build;
    if (options->paired && (is_unbuilt || options->settings.quick || options->settings.instrument))
        return error_set(error,
                         "--paired builds and records two commits at a time; leave out --commit, "
                         "--no-build, --quick and --stages");
    const MeasureSettings *settings = &options->settings;
    if (settings->profiler && !settings->extras.profiles)
        return error_set(error, "--with chooses the tool of --profile; add that");
    if (settings->extras.profiles && settings->quick)
        return error_set(error, "--quick records nothing; to see a profile, use: bstore profile");
    return slurm_check_options(options, error);
}

static int submit(Project *project, const Options *options, GStrv commits, GError **error) {
    const TaskRequest request = slurm_task_request(options);
    if (!options_name_commits(options))
        slurm_warn_of_uncommitted(project);
    g_autoptr(SlurmSubmission) submission = submission_for_run(project, &request, commits, error);
    if (!submission || !slurm_submit_tasks(submission, options, error))
        return EXIT_CANNOT;
    if (!options->wait || options->dry_run)
        return EXIT_SUCCESS;
    return slurm_collect_tasks(project, submission->keys, options, error);
}

/* Returns the arguments, with the commits of asv's words such as NEW in place of those. */
static GStrv expand_asv_ranges(Project *project, const Options *options, GError **error) {
    g_autofree char *machine = project_machine(project, options->selection.filter.machine);
    g_autoptr(GStrvBuilder) revisions = g_strv_builder_new();
    for (char **word = options->arguments; *word; word++) {
        g_auto(GStrv) own = asv_range_is(project, *word)
                                ? asv_range_commits(project, *word, machine, &TERMINAL, error)
                                : g_strdupv((char *[]){*word, NULL});
        if (!own)
            return NULL;
        g_strv_builder_addv(revisions, (const char **)own);
    }
    return g_strv_builder_end(revisions);
}

/* The list is empty if asv's words stand for no commit. */
static GStrv list_commits(Project *project, const Options *options, GError **error) {
    g_auto(GStrv) revisions = options_name_commits(options)
                                  ? expand_asv_ranges(project, options, error)
                                  : g_strsplit("HEAD", " ", -1);
    if (!revisions || (!*revisions && !options->commit_choice.tags))
        return g_steal_pointer(&revisions);
    return target_all_commits(project, revisions, &options->commit_choice, error);
}

static bool measure_chosen(Invocation *invocation, const Options *options, GStrv commits,
                           SkipCounts *skip_counts, GError **error) {
    bool skip_existing = options->commit_choice.skip_existing;
    const PairedRunRequest paired = {
        .hashes = commits, .references = options->references, .skip_existing = skip_existing};
    if (options->paired)
        return measure_paired(invocation, &paired, skip_counts, error);
    return commits ? measure_commits(invocation, commits, skip_existing, skip_counts, error)
                   : measure_checkout(invocation, options->commit, error);
}

/* `commits` is NULL for the checkout. */
static int measure(Project *project, const Options *options, GStrv commits, GError **error) {
    interrupt_catch();
    MeasureSettings settings = options->settings;
    if (settings.quick && (settings.rounds || settings.repeat || settings.max_wait > 0))
        TERMINAL.warn("--quick takes one sample of each cell and records nothing, so --rounds, "
                      "--repeat and --max-wait have no effect. For a short run that is recorded, "
                      "leave out --quick");
    settings.is_unrecorded =
        !options->commit && !commits && !options->paired && entries_lack_install(project->config);
    MeasureRequest request = options_request(options);
    request.settings = &settings;
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_RUN, error);
    if (!invocation)
        return EXIT_CANNOT;

    SkipCounts skip_counts = {0};
    bool is_whole = measure_chosen(invocation, options, commits, &skip_counts, error);
    /* What was measured is handed over and shown even after an error, which is then the one to
     * report. */
    if (!write_task_receipts(project, options, is_whole ? error : NULL))
        return EXIT_CANNOT;
    print_run(invocation, &skip_counts, is_whole, options);
    if (!is_whole)
        return EXIT_CANNOT;
    return status_with_unmade(project, run_exit_status(invocation, &skip_counts, options, error),
                              error);
}

static int cmd_run(const Options *options, GError **error) {
    if (!check_usage(options, error))
        return EXIT_CANNOT;
    g_autoptr(Project) project = options_project_for_target(
        options, !options_name_commits(options) && !options->slurm && !options->paired, error);
    if (!project)
        return EXIT_CANNOT;

    bool has_commits = options_name_commits(options) || options->slurm;
    g_auto(GStrv) commits = has_commits ? list_commits(project, options, error) : NULL;
    if (has_commits && !commits)
        return EXIT_CANNOT;
    if (commits && !*commits) {
        TERMINAL.say("There is no commit to measure.");
        return EXIT_SUCCESS;
    }

    if (options->slurm)
        return submit(project, options, commits, error);
    if (options->dry_run)
        return dry_run(project, options, commits, error);
    return measure(project, options, commits, error);
}

const Command RUN_COMMAND = {
    .name = "run",
    .summary = "measure this checkout, or commits, on each device, and record the results",
    .arguments = "[REV or A..B]...",
    .max_arguments = G_MAXUINT,
    .description =
        "Builds each environment, measures every cell that each device can hold, and adds the\n"
        "results to the store. A revision, or each commit of a range, is built in a worktree\n"
        "of its own. NEW, ALL, TAGS, EXISTING and HASHFILE:PATH name commits as in asv.\n"
        "Ctrl-C keeps the rounds already measured. Exit 3 means that a cell\n"
        "failed, timed out or was incorrect, or that some commits did not build; the others\n"
        "are recorded. Exit 2 means that nothing was measured.",
    .options =
        "machine bench param smoke python set-commit-hash launch-method show-stderr "
        "backend device memory-fraction environment dry-run quick tags paired reference pairs "
        "steps "
        "first-parent skip-existing commit "
        "no-build rounds repeat budget sampling max-wait stages count profile with check-all "
        "record-unqualified all-metrics samples "
        "shard " SLURM_OPTIONS " shards format config store",
    .examples = "  bstore run --machine host-gpu\n"
                "  bstore run --dry-run\n"
                "  bstore run --count --profile\n"
                "  bstore run v2.0..main --steps 20 --skip-existing\n"
                "  bstore run --tags 'v2.*' main\n"
                "  bstore run v2.0..main --paired\n"
                "  bstore run v2.0..main --slurm --machine a100 --gpus 1 --wait\n"
                "  bstore run --device cuda:1 --stages exact\n"
                "  bstore run --quick --bench '^fft' --param precision=single\n"
                "  bstore run --commit v2.1 --no-build\n",
    .run = cmd_run,
};
