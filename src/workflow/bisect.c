#include "workflow/bisect.h"

#include "base/text.h"
#include "host/interrupt.h"

#include <math.h>
#include <string.h>

enum { BRIEF_PAIRS = 12 };

typedef struct {
    Project *project;
    MeasureRequest request; /* whose scope is narrowed once there is a series to follow */
    BisectResult *outcome;
    GPtrArray *commits; /* hashes along first parents, from the commit before the range */
    char *machine;
    const Row *tracked_row; /* between the ends */
} Bisection;

typedef enum { BISECT_GOOD, BISECT_BAD, BISECT_UNTESTED } BisectVerdict;

static Comparison *compare_stored(const Bisection *bisection, guint old, guint new) {
    Filter filter = bisection->request.selection->filter;
    filter.machine = bisection->machine;
    return compare_recorded(bisection->project, bisection->commits->pdata[old],
                            bisection->commits->pdata[new], &(View){.filter = &filter}, NULL);
}

static Comparison *measure_pair(const Bisection *bisection, guint old, guint new, GError **error) {
    g_autoptr(Invocation) invocation =
        invocation_new(bisection->project, &bisection->request, PURPOSE_FIND, error);
    const Sides sides = {
        .revisions = {bisection->commits->pdata[old], bisection->commits->pdata[new]}};
    Comparison *comparison = invocation ? continuous_compare(invocation, &sides, false,
                                                             &(View){.filter = &(Filter){0}}, error)
                                        : NULL;
    bisection->outcome->measured += comparison != NULL;
    if (comparison && interrupt_requested()) {
        g_clear_pointer(&comparison, comparison_free);
        error_set(error, "interrupted; the same command goes on from what is stored");
    }
    return comparison;
}

/* Before there is a quarry, the worst regression; from then on the row of its series, if that has a
 * ratio. */
static const Row *row_of(const Bisection *bisection, const Comparison *comparison) {
    const Row *found = NULL;
    for (guint i = 0; comparison && i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        const Result *result = row_result(row);
        GStrv metrics = bisection->request.selection->filter.metrics;
        if (bisection->tracked_row && series_equal(result, bisection->tracked_row->new))
            return row->judgement.ratio > 0 || row->judgement.verdict == VERDICT_REGRESSED ? row
                                                                                           : NULL;
        bool is_asked_for = metrics
                                ? g_strv_contains((const char *const *)metrics, result->metric.name)
                                : result_is_gating(result);
        if (!bisection->tracked_row && is_asked_for &&
            row->judgement.verdict == VERDICT_REGRESSED &&
            (!found || row_worsening(row) > row_worsening(found)))
            found = row;
    }
    return found;
}

/* A commit is bad when it has more than half of the whole change. */
static bool is_bad(const Bisection *bisection, const Row *row) {
    return row_worsening(row) >= row_worsening(bisection->tracked_row) / 2;
}

/* Whether its interval is on one side of that half. */
static bool is_decisive(const Bisection *bisection, const Row *row) {
    double half = sqrt(bisection->tracked_row->judgement.ratio);
    return isnan(half) || row->judgement.low > half || row->judgement.high < half;
}

static bool is_known_unbuilt(const Bisection *bisection, guint position) {
    g_autoptr(RevisionResults) recorded =
        revision_results_load(bisection->project, bisection->commits->pdata[position], NULL);
    for (guint i = 0; recorded && i < recorded->failures->len; i++) {
        const Context *context = &((const Run *)recorded->failures->pdata[i])->context;
        if (g_str_equal(context->machine, bisection->machine) &&
            g_str_equal(context->environment,
                        bisection->tracked_row->new->run->context.environment))
            return true;
    }
    return false;
}

/* A few pairs mostly tell on which side a commit is, long before the cell's verdicts are settled.
 */
static Comparison *measure_step(const Bisection *bisection, guint position, GError **error) {
    MeasureSettings brief = *bisection->request.settings;
    brief.pairs = brief.pairs > 0 ? MIN(brief.pairs, BRIEF_PAIRS) : BRIEF_PAIRS;
    Bisection brief_bisection = *bisection;
    brief_bisection.request.settings = &brief;
    g_autoptr(Comparison) first = measure_pair(&brief_bisection, 0, position, error);
    const Row *row = row_of(bisection, first);
    return !row || is_decisive(bisection, row) || brief.pairs == bisection->request.settings->pairs
               ? g_steal_pointer(&first)
               : measure_pair(bisection, 0, position, error);
}

static BisectVerdict try_commit(const Bisection *bisection, guint position) {
    const Observer *observer = bisection->request.observer;
    g_autofree char *name = commit_abbreviate(bisection->commits->pdata[position]);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Comparison) stored = compare_stored(bisection, 0, position), fresh = NULL;
    const Row *row = row_of(bisection, stored);
    bool reuses = row && (is_decisive(bisection, row) || row->pairs > BRIEF_PAIRS);
    bisection->outcome->reused += reuses;
    if (!reuses && is_known_unbuilt(bisection, position))
        error_set(&cause, "it did not build before");
    else if (!reuses)
        fresh = measure_step(bisection, position, &cause);
    row = reuses ? row : row_of(bisection, fresh);
    if (!row) {
        g_autofree char *why =
            g_strdup(cause ? cause->message : "the cell has no comparable value there");
        observer->say("%s: stepped over: %.*s", name, (int)strcspn(why, "\n"), why);
        return BISECT_UNTESTED;
    }
    observer->say("%s: %s, at %.2f times the start%s", name,
                  is_bad(bisection, row) ? "bad" : "good", row->judgement.ratio,
                  reuses ? " (stored)" : "");
    return is_bad(bisection, row) ? BISECT_BAD : BISECT_GOOD;
}

/* The untried commit nearest the middle; 0 when there is none. */
static guint choose_next(guint good, guint bad, const bool *untested) {
    guint middle = (good + bad) / 2;
    for (guint away = 0; away < bad - good; away++) {
        if (middle + away > good && middle + away < bad && !untested[middle + away])
            return middle + away;
        if (middle > good + away && !untested[middle - away])
            return middle - away;
    }
    return 0;
}

static bool confirm(const Bisection *bisection, guint good, guint bad, GError **error) {
    BisectResult *outcome = bisection->outcome;
    outcome->confirmation = compare_stored(bisection, good, bad);
    outcome->row = row_of(bisection, outcome->confirmation);
    if (outcome->row && row_is_paired(outcome->row) &&
        outcome->row->judgement.verdict == VERDICT_REGRESSED) {
        outcome->reused++;
        return true;
    }
    g_clear_pointer(&outcome->confirmation, comparison_free);
    outcome->confirmation = measure_pair(bisection, good, bad, error);
    outcome->row = row_of(bisection, outcome->confirmation);
    if (!outcome->confirmation ||
        (outcome->row && outcome->row->judgement.verdict == VERDICT_REGRESSED))
        return outcome->confirmation != NULL;
    g_autofree char *name = commit_abbreviate(bisection->commits->pdata[bad]);
    return error_set(error,
                     "the search ended at %s, but paired with the commit before it that is no "
                     "clear regression. The change may be gradual or the machine noisy; try a "
                     "lower --threshold or a larger --budget",
                     name);
}

static bool bisect(const Bisection *bisection, GError **error) {
    g_autofree bool *untested = g_new0(bool, bisection->commits->len);
    guint good = 0, bad = bisection->commits->len - 1;
    for (guint next = 0; (next = choose_next(good, bad, untested));) {
        BisectVerdict verdict = try_commit(bisection, next);
        if (interrupt_requested())
            return error_set(error, "interrupted; the same command goes on from what is stored");
        good = verdict == BISECT_GOOD ? next : good;
        bad = verdict == BISECT_BAD ? next : bad;
        untested[next] = verdict == BISECT_UNTESTED;
    }
    bisection->outcome->untested = g_new0(char *, bad - good);
    for (guint position = good + 1; position < bad; position++)
        bisection->outcome->untested[position - good - 1] =
            g_strdup(bisection->commits->pdata[position]);
    return confirm(bisection, good, bad, error);
}

static bool track_row(Bisection *bisection, GError **error) {
    const Result *result = bisection->tracked_row->new;
    const Benchmark *benchmark = result->cell->benchmark;
    const Context *context = &result->run->context;
    g_autofree char *pattern = text_exact_pattern(benchmark->name);
    g_autoptr(GPtrArray) benches = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    g_ptr_array_add(benches, config_regex(pattern, NULL));
    g_auto(GStrv) params = g_new0(char *, benchmark->axes->len + 1);
    for (guint axis = 0; axis < benchmark->axes->len; axis++)
        params[axis] = g_strconcat(((const Axis *)benchmark->axes->pdata[axis])->name, "=",
                                   cell_value(result->cell, axis), NULL);
    const Selection selection = {.filter = {.machine = bisection->machine,
                                            .devices = (char *[]){context->device, NULL},
                                            .environments = (char *[]){context->environment, NULL},
                                            .benches = benches,
                                            .params = params}};

    g_autofree char *cell = cell_label(result->cell), *where = context_label(context);
    bisection->request.observer->say(
        "Following %s, %s, with %s: %.2f times as much over %u commit%s", cell, result->metric.name,
        where, bisection->tracked_row->judgement.ratio, bisection->outcome->commits,
        text_plural(bisection->outcome->commits));
    Bisection narrowed = *bisection;
    narrowed.request.selection = &selection;
    return bisect(&narrowed, error);
}

static void refuse_ends(const Comparison *ends, const char *range, GError **error) {
    EACH(const Row, row, ends->rows) {
        g_autofree char *cell = cell_label(row_result(row)->cell);
        if (row->judgement.verdict == VERDICT_BROKEN) {
            error_set(
                error,
                "%s has no value at the end of %s (%s); end the range at a commit where it runs",
                cell, range, row->note);
            return;
        }
    }
    error_set(error,
              "no cell chosen is clearly worse at the end of %s than at its start. Try a wider "
              "range, a lower --threshold or a larger --budget",
              range);
}

static GPtrArray *list_commits(Project *project, const char *range, GError **error) {
    if (!strstr(range, "..") || strstr(range, "...")) {
        error_set(error, "'%s' is no range; give a good and a bad revision, as in v2.0..main",
                  range);
        return NULL;
    }
    g_auto(GStrv) hashes =
        target_commits(project, range, &(CommitSampling){.first_parent = true}, error);
    g_autofree char *parent = hashes ? g_strconcat(*hashes, "^", NULL) : NULL;
    char *start = parent ? repository_resolve(project->repository, parent) : NULL;
    if (hashes && !start)
        error_set(error,
                  "the ends of %s have no common ancestor here; fetch more history, or choose a "
                  "later start",
                  range);
    if (!start)
        return NULL;
    GPtrArray *commits = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(commits, start);
    for (char **hash = hashes; *hash; hash++)
        g_ptr_array_add(commits, g_strdup(*hash));
    return commits;
}

BisectResult *bisect_regression(Project *project, const MeasureRequest *request, const char *range,
                                GError **error) {
    g_autoptr(GPtrArray) commits = list_commits(project, range, error);
    if (!commits || !project_open_store(project, STORE_WRITE, error))
        return NULL;
    g_autofree char *machine = project_machine(project, request->selection->filter.machine);
    g_autoptr(BisectResult) outcome = g_new(BisectResult, 1);
    *outcome = (BisectResult){.commits = commits->len - 1};
    Bisection bisection = {.project = project,
                           .request = *request,
                           .outcome = outcome,
                           .commits = commits,
                           .machine = machine};

    g_autoptr(Comparison) stored = compare_stored(&bisection, 0, commits->len - 1), fresh = NULL;
    bisection.tracked_row = row_of(&bisection, stored);
    outcome->reused += bisection.tracked_row != NULL;
    if (!bisection.tracked_row && (fresh = measure_pair(&bisection, 0, commits->len - 1, error)) &&
        !(bisection.tracked_row = row_of(&bisection, fresh)))
        refuse_ends(fresh, range, error);
    return bisection.tracked_row && track_row(&bisection, error) ? g_steal_pointer(&outcome) : NULL;
}

void bisect_result_free(BisectResult *outcome) {
    g_clear_pointer(&outcome->confirmation, comparison_free);
    g_strfreev(outcome->untested);
    g_free(outcome);
}
