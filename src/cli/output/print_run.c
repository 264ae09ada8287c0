#include "cli/output/print_run.h"

#include "base/exit_status.h"
#include "base/text.h"
#include "cli/output/print_comparison.h"
#include "cli/output/print_data.h"
#include "cli/output/print_results.h"
#include "cli/output/terminal.h"
#include "manage/edit.h"
#include "model/results.h"

typedef struct {
    guint of[STATUS_COUNT];
} CellCounts;

static bool repeats_run(const GPtrArray *runs, const Run *run) {
    EACH(const Run, earlier, runs)
        if (run->partner && run_same_revision(earlier, run) &&
            context_order(&earlier->context, &run->context) == 0)
            return true;
    return false;
}

/* Lends the results of what the user asked for. With --paired, that leaves out the references, and
 * all but the first pairing of each revision. */
static GPtrArray *results_of_own_runs(const Invocation *invocation) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH(Run, run, invocation->runs)
        if (!run_is_side(run, SIDE_OLD) && !repeats_run(own, run))
            g_ptr_array_add(own, run);
    return results_of_runs(own, &(Filter){0});
}

static CellCounts count_cells(const GPtrArray *results) {
    CellCounts counts = {0};
    const Result *previous = NULL;
    EACH(const Result, result, results) {
        bool starts_cell =
            !previous || previous->run != result->run || !result_cell_equal(previous, result);
        if (starts_cell)
            counts.of[result->status]++;
        previous = result;
    }
    return counts;
}

static const Run *run_at(const GPtrArray *results, guint index) {
    return ((const Result *)results->pdata[index])->run;
}

static char *name_revisions(const GPtrArray *results) {
    const Run *first = run_at(results, 0), *last = first;
    guint count = 1;
    EACH(const Result, result, results) {
        if (g_strcmp0(result->run->commit, last->commit) != 0)
            count++;
        last = result->run;
    }
    if (count > 1)
        return g_strdup_printf("%u commits", count);
    g_autofree char *from = revision_label(first->commit, first->diff);
    g_autofree char *to = revision_label(last->commit, last->diff);
    return g_strjoin(" and ", from, g_str_equal(from, to) ? NULL : to, NULL);
}

static void say_outcome(const Invocation *invocation, const GPtrArray *results,
                        const CellCounts *counts, const char *path) {
    const Run *last = run_at(results, results->len - 1);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (int status = 0; status < STATUS_COUNT; status++)
        if (counts->of[status] > 0)
            g_string_append_printf(cells, "%s%u %s", cells->len > 0 ? ", " : "", counts->of[status],
                                   STATUS_NAMES[status]);
    if (!last->commit) {
        TERMINAL.say("Cells: %s. %s", cells->str,
                     invocation->request.settings->quick
                         ? "With --quick, nothing was recorded."
                         : "Nothing was recorded: without \"build\" lines, bstore cannot know "
                           "which commit Python has installed. Name it with --commit REV.");
        return;
    }
    g_autofree char *revisions = name_revisions(results);
    TERMINAL.say("Cells: %s. Recorded %sas %s in %s.", cells->str, last->partial ? "in part " : "",
                 revisions, path);
    if (last->diff && !run_same_revision(run_at(results, 0), last))
        TERMINAL.say("Tracked files changed during the run, so its later results do not stand for "
                     "the commit. `git status` names the files; if a build writes them, have git "
                     "ignore them.");
    else if (last->diff)
        TERMINAL.say("Tracked files have changed, so these results do not stand for the commit. "
                     "Name them as HEAD" DIRTY_SUFFIX ".");
}

/* Such a job has done its part, even if that was nothing. */
static bool is_one_of_many_jobs(const Options *options) {
    return options->selection.filter.shard.count > 1 || options->receipts;
}

static const Run *find_partner(const GPtrArray *runs, const Run *run) {
    EACH(const Run, other, runs)
        if (run_is_partner(run, other))
            return other;
    return NULL;
}

/* Prints how each revision compares with its first reference. Returns the runs that this leaves
 * unshown: those that had no partner, or nothing in common with it. */
static GPtrArray *print_pairings(const Invocation *invocation, const Options *options) {
    GPtrArray *unshown = g_ptr_array_new();
    const Run *previous = NULL;
    EACH(Run, run, invocation->runs) {
        const Run *partner = find_partner(invocation->runs, run);
        bool is_shown = previous && run_same_revision(previous, run) &&
                        g_str_equal(previous->context.environment, run->context.environment);
        if (partner && (run_is_side(run, SIDE_OLD) || is_shown))
            continue;
        const Filter filter = {.machine = run->context.machine,
                               .environments = (char *[]){run->context.environment, NULL}};
        const ComparisonView view = {
            .filter = &filter, .all_metrics = options->view.all_metrics, .sort = SORT_UNCHOSEN};
        g_autofree char *name = revision_name(run->commit, run->diff);
        g_autoptr(Comparison) comparison =
            partner ? compare_recorded(invocation->project, partner->commit, name, &view, NULL)
                    : NULL;
        if (!comparison) {
            g_ptr_array_add(unshown, run);
            continue;
        }
        terminal_clear();
        if (previous)
            putchar('\n');
        print_comparison(comparison, options->format);
        previous = run;
    }
    return unshown;
}

static bool has_unknown_device(const GPtrArray *runs) {
    EACH(const Run, run, runs)
        if (!run->failure && g_str_equal(run->context.device, UNKNOWN_DEVICE))
            return true;
    return false;
}

void print_run(const Invocation *invocation, const SkipCounts *skip_counts, bool is_whole,
               const Options *options) {
    g_autoptr(GPtrArray) results = results_of_own_runs(invocation);
    g_autoptr(GPtrArray) failures = failures_of_runs(invocation->runs, &(Filter){0});
    guint failed_builds = failures->len;
    /* Their logs have gone to the terminal already. */
    if (!format_is_data(options->format) || options->settings.quick)
        g_ptr_array_set_size(failures, 0);
    bool shows_pairings = options->paired && !format_is_data(options->format);
    g_autoptr(GPtrArray) listed_runs =
        shows_pairings ? print_pairings(invocation, options) : g_ptr_array_ref(invocation->runs);
    g_autoptr(GPtrArray) listed = results_of_runs(listed_runs, &(Filter){0});
    if (listed->len + failures->len > 0 || (skip_counts->skipped > 0 && is_whole))
        print_results(&(ResultListing){.results = listed,
                                       .failures = failures,
                                       .store = invocation->project->store,
                                       .by_run = options_name_commits(options) || options->paired},
                      options);

    const CellCounts counts = count_cells(results);
    if (results->len > 0)
        say_outcome(invocation, results, &counts,
                    options->receipts ? options->receipts : invocation->project->store_path);
    EACH(const Run, run, invocation->runs)
        if (is_whole && run->commit && run_same_revision(run, invocation->runs->pdata[0]))
            suggest_renames_for_run(invocation->project->store, run,
                                    invocation->project->config->python_specs != NULL, &TERMINAL);
    if (!options->selection.filter.devices && has_unknown_device(invocation->runs))
        TERMINAL.say(
            "Benchmarks that declare no device could use this host's GPUs, so their device is "
            "\"" UNKNOWN_DEVICE
            "\". To keep them to one, use --device cpu or --device cuda:0, or set "
            "bstore_backends in the suite.");
    if (failed_builds > 0)
        TERMINAL.say("%u build%s failed.%s", failed_builds, text_plural(failed_builds),
                     options->settings.quick ? "" : " `bstore show REV` has the log.");
    if (skip_counts->skipped > 0)
        TERMINAL.say("Left out %u build%s that the store has already.", skip_counts->skipped,
                     text_plural(skip_counts->skipped));
    if (is_whole && is_one_of_many_jobs(options) &&
        invocation->runs->len + skip_counts->skipped + skip_counts->failed == 0)
        TERMINAL.say("This shard has no cells.");
}

int run_exit_status(const Invocation *invocation, const SkipCounts *skip_counts,
                    const Options *options, GError **error) {
    g_autoptr(GPtrArray) results = results_of_own_runs(invocation);
    g_autoptr(GPtrArray) failures = failures_of_runs(invocation->runs, &(Filter){0});
    const CellCounts counts = count_cells(results);
    guint broken_cells =
        counts.of[STATUS_FAILED] + counts.of[STATUS_TIMEOUT] + counts.of[STATUS_INCORRECT];
    bool has_results = broken_cells + counts.of[STATUS_OK] + skip_counts->skipped > 0;
    if (!has_results && !is_one_of_many_jobs(options)) {
        error_set(error, "nothing was measured%s, for the reasons shown",
                  results->len > 0 ? ": every cell was skipped" : "");
        return EXIT_CANNOT;
    }
    return broken_cells + failures->len + skip_counts->failed > 0 ? EXIT_BROKEN : EXIT_SUCCESS;
}
