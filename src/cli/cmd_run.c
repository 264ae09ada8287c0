#include "base/results.h"
#include "base/text.h"
#include "cli/asv_habits.h"
#include "cli/command.h"
#include "cli/print_data.h"
#include "cli/print_matrix.h"
#include "cli/print_results.h"
#include "cli/remote.h"
#include "cli/terminal.h"
#include "host/interrupt.h"
#include "work/measure.h"
#include "work/tend.h"

static bool add_plan(const Stop *stop, void *matrix, G_GNUC_UNUSED GError **error) {
    matrix_add_plan(matrix, stop);
    return true;
}

/* The plan of a range is that of its newest commit. */
static int dry_run(Project *project, const Options *options, GStrv commits, GError **error) {
    guint count = commits ? g_strv_length(commits) : 0;
    for (guint i = 0; count > 1 && i < count; i++)
        TERMINAL.say("Commit %u of %u: %.7s", i + 1, count, commits[i]);
    const Target target =
        commits ? (Target){TARGET_COMMIT, commits[count - 1]} : (Target){TARGET_CHECKOUT};
    g_autoptr(cJSON) matrix = matrix_new();
    const Visitor visitor = {.visit = add_plan, .data = matrix};
    if (!survey(project, &options->scope, NULL, &target, &TERMINAL, &visitor, error))
        return EXIT_CANNOT;
    print_matrix(matrix, options->format);
    return EXIT_SUCCESS;
}

typedef struct {
    guint of[STATUS_COUNT];
} Counts;

static Counts count_cells(const GPtrArray *results) {
    Counts counts = {0};
    const Result *previous = NULL;
    EACH(const Result, result, results) {
        counts.of[result->status] +=
            !previous || previous->run != result->run || !result_cell_equal(previous, result);
        previous = result;
    }
    return counts;
}

static char *name_revisions(const GPtrArray *results) {
    const Run *first = ((const Result *)results->pdata[0])->run, *last = first;
    guint count = 1;
    EACH(const Result, result, results) {
        count += !run_same_revision(result->run, last);
        last = result->run;
    }
    g_autofree char *commit = commit_abbreviate(last->commit);
    return count > 1 ? g_strdup_printf("%u commits", count)
                     : g_strconcat(commit, last->diff ? DIRTY_SUFFIX : "", NULL);
}

static void say_outcome(const Invocation *invocation, const GPtrArray *results,
                        const Counts *counts, const char *path) {
    const Run *last = ((const Result *)results->pdata[results->len - 1])->run;
    g_autoptr(GString) cells = g_string_new(NULL);
    for (int status = 0; status < STATUS_COUNT; status++)
        if (counts->of[status] > 0)
            g_string_append_printf(cells, "%s%u %s", cells->len > 0 ? ", " : "", counts->of[status],
                                   STATUS_NAMES[status]);
    if (!last->commit) {
        TERMINAL.say("Cells: %s. %s", cells->str,
                     invocation->request.protocol->quick
                         ? "With --quick, nothing was recorded."
                         : "Nothing was recorded: without \"build\" lines, bstore cannot know "
                           "which commit Python has installed. Name it with --commit REV.");
        return;
    }
    g_autofree char *revisions = name_revisions(results);
    TERMINAL.say("Cells: %s. Recorded %sas %s in %s.", cells->str, last->partial ? "in part " : "",
                 revisions, path);
    if (last->diff)
        TERMINAL.say("Tracked files have changed, so these results do not stand for the commit. "
                     "Name them as HEAD" DIRTY_SUFFIX ".");
}

static int conclude(const Invocation *invocation, const Options *options,
                    const Omissions *omissions, GError **error) {
    g_autoptr(GPtrArray) results = results_of_runs(invocation->runs, &(Filter){0});
    g_autoptr(GPtrArray) failures = failures_of_runs(invocation->runs, &(Filter){0});
    guint unbuilt = failures->len;
    /* Their logs have gone to the terminal already. */
    if (!format_is_data(options->format) || options->protocol.quick)
        g_ptr_array_set_size(failures, 0);
    Counts counts = count_cells(results);
    if (results->len + failures->len > 0 || (omissions->skipped > 0 && !*error))
        print_results(&(Listing){NULL, results, failures, options->arguments[0] != NULL}, options);
    if (results->len > 0)
        say_outcome(invocation, results, &counts,
                    options->receipts ? options->receipts : invocation->project->store_path);
    EACH(const Run, run, invocation->runs)
        if (run->commit && run_same_revision(run, invocation->runs->pdata[0]) && !*error)
            tend_suggest_joins(invocation->project->store, run, &TERMINAL);
    if (unbuilt > 0)
        TERMINAL.say("%u build%s failed.%s", unbuilt, text_plural(unbuilt),
                     options->protocol.quick ? "" : " `bstore show REV` has the log.");
    if (omissions->skipped > 0)
        TERMINAL.say("Left out %u build%s that the store has already.", omissions->skipped,
                     text_plural(omissions->skipped));
    if (*error)
        return EXIT_CANNOT;

    guint bad = counts.of[STATUS_FAILED] + counts.of[STATUS_TIMEOUT] + counts.of[STATUS_INCORRECT];
    /* One job among many has done its part, though that may be nothing. */
    bool is_part = options->scope.filter.shard.count > 1 || options->receipts;
    if (is_part && invocation->runs->len + omissions->skipped + omissions->troubled == 0)
        TERMINAL.say("This shard has no cells.");
    if (is_part || bad + counts.of[STATUS_OK] + omissions->skipped > 0)
        return bad + unbuilt + omissions->troubled > 0 ? EXIT_BROKEN : EXIT_SUCCESS;
    error_set(error, "nothing was measured%s, for the reasons shown",
              results->len > 0 ? ": every cell was skipped" : "");
    return EXIT_CANNOT;
}

static bool check_usage(const Options *options, GError **error) {
    const Sampling *sampling = &options->sampling;
    if (options->arguments[0] && (options->commit || options->scope.no_build))
        return error_set(error, "a revision is built by bstore and filed under its own commit; "
                                "leave out either it, or --commit and --no-build");
    if (!options->arguments[0] &&
        (sampling->steps || sampling->first_parent || sampling->skip_existing))
        return error_set(error, "--steps, --first-parent and --skip-existing choose among commits; "
                                "name some, as in: bstore run v1.0..main");
    return remote_check(options, error);
}

static int submit(Project *project, const Options *options, GStrv commits, GError **error) {
    const Request request = options_request(options);
    g_autofree char *diff = NULL;
    if (!options->arguments[0] && subject_diff(project, project->repository, &diff, NULL) && diff)
        TERMINAL.warn("the tasks measure the commit HEAD, without your uncommitted changes");
    g_autoptr(Batch) batch = batch_of_run(project, &request, options->python, commits, error);
    if (!batch || !remote_submit(batch, options, error))
        return EXIT_CANNOT;
    return options->wait && !options->dry_run
               ? remote_collect(project, batch->keys, options, false, error)
               : EXIT_SUCCESS;
}

static int cmd_run(const Options *options, GError **error) {
    g_autoptr(Project) project =
        check_usage(options, error) ? options_project(options, error) : NULL;
    if (!project || !project_require_benchmarks(project, error))
        return EXIT_CANNOT;
    const char *revision =
        !options->arguments[0] && options->slurm ? "HEAD" : options->arguments[0];
    g_auto(GStrv) commits =
        revision ? target_commits(project, revision, &options->sampling, error) : NULL;
    if (revision && !commits) {
        if (g_ascii_isupper(*revision) && asv_advice(revision)) {
            g_clear_error(error);
            error_set(error, "%s is asv's; %s", revision, asv_advice(revision));
        }
        return EXIT_CANNOT;
    }
    if (options->slurm)
        return submit(project, options, commits, error);
    if (options->dry_run)
        return dry_run(project, options, commits, error);

    interrupt_catch();
    Request request = options_request(options);
    Protocol protocol = options->protocol;
    protocol.is_unrecorded = !options->commit && !revision && config_lacks_install(project->config);
    request.protocol = &protocol;
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_RUN, error);
    if (!invocation)
        return EXIT_CANNOT;
    Omissions omissions = {0};
    if (commits)
        measure_commits(invocation, commits, options->sampling.skip_existing, &omissions, error);
    else
        measure_checkout(invocation, options->commit, error);
    if (!remote_hand_over(project, options, *error ? NULL : error))
        return EXIT_CANNOT;
    return conclude(invocation, options, &omissions, error);
}

const Command RUN_COMMAND = {
    .name = "run",
    .summary = "measure this checkout, or commits, on each device, and record the results",
    .arguments = "[REV or A..B]",
    .most_arguments = 1,
    .description =
        "Builds each environment, measures every cell that each device can hold, and adds the\n"
        "results to the store. A revision, or each commit of a range, is built in a worktree\n"
        "of its own. Ctrl-C keeps the rounds already measured. Exit 3 means that a cell\n"
        "failed, timed out or was incorrect, or that some commits did not build; the others\n"
        "are recorded. Exit 2 means that nothing was measured.",
    .options = "machine bench param smoke python set-commit-hash launch-method show-stderr "
               "backend device environment dry-run quick steps first-parent skip-existing commit "
               "no-build rounds repeat budget stages record-unqualified all-metrics samples "
               "shard " REMOTE_OPTIONS " shards format config store",
    .examples = "  bstore run --machine host-gpu\n"
                "  bstore run --dry-run\n"
                "  bstore run v2.0..main --steps 20 --skip-existing\n"
                "  bstore run v2.0..main --slurm --machine a100 --gpus 1 --wait\n"
                "  bstore run --device cuda:1 --stages exact\n"
                "  bstore run --quick --bench '^fft' --param precision=single\n"
                "  bstore run --commit v2.1 --no-build\n",
    .run = cmd_run,
};
