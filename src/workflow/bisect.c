#include "workflow/bisect.h"

#include "base/text.h"
#include "host/interrupt.h"

#include <math.h>
#include <string.h>

enum { BRIEF_PAIRS = 12 };

typedef struct {
    Project *project;
    Request request; /* whose scope is narrowed once there is a series to follow */
    Finding *finding;
    GPtrArray *line; /* hashes along first parents, from the commit before the range */
    char *machine;
    const Row *quarry; /* between the ends */
} Hunt;

typedef enum { TRIAL_GOOD, TRIAL_BAD, TRIAL_UNTESTED } Trial;

static Comparison *recall_pair(const Hunt *hunt, guint old, guint new) {
    Filter filter = hunt->request.scope->filter;
    filter.machine = hunt->machine;
    return compare_recorded(hunt->project, hunt->line->pdata[old], hunt->line->pdata[new],
                            &(View){&filter}, NULL);
}

static Comparison *measure_pair(const Hunt *hunt, guint old, guint new, GError **error) {
    g_autoptr(Invocation) invocation =
        invocation_new(hunt->project, &hunt->request, PURPOSE_FIND, error);
    const Sides sides = {{hunt->line->pdata[old], hunt->line->pdata[new]}};
    Comparison *comparison =
        invocation ? continuous_compare(invocation, &sides, false, &(View){&(Filter){0}}, error)
                   : NULL;
    hunt->finding->measured += comparison != NULL;
    if (comparison && interrupt_requested()) {
        g_clear_pointer(&comparison, comparison_free);
        error_set(error, "interrupted; the same command goes on from what is stored");
    }
    return comparison;
}

/* Before there is a quarry, the worst regression; from then on the row of its series, if that has a
 * ratio. */
static const Row *row_of(const Hunt *hunt, const Comparison *comparison) {
    const Row *found = NULL;
    for (guint i = 0; comparison && i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        const Result *subject = row_subject(row);
        GStrv metrics = hunt->request.scope->filter.metrics;
        if (hunt->quarry && series_equal(subject, hunt->quarry->new))
            return row->judgement.ratio > 0 || row->judgement.verdict == VERDICT_REGRESSED ? row
                                                                                           : NULL;
        bool is_asked_for =
            metrics ? g_strv_contains((const char *const *)metrics, subject->metric.name)
                    : result_is_gating(subject);
        if (!hunt->quarry && is_asked_for && row->judgement.verdict == VERDICT_REGRESSED &&
            (!found || row_worsening(row) > row_worsening(found)))
            found = row;
    }
    return found;
}

/* A commit is bad when it has more than half of the whole change. */
static bool is_bad(const Hunt *hunt, const Row *row) {
    return row_worsening(row) >= row_worsening(hunt->quarry) / 2;
}

/* Whether its interval is on one side of that half. */
static bool is_decisive(const Hunt *hunt, const Row *row) {
    double half = sqrt(hunt->quarry->judgement.ratio);
    return isnan(half) || row->judgement.low > half || row->judgement.high < half;
}

static bool is_known_unbuilt(const Hunt *hunt, guint place) {
    g_autoptr(Snapshot) snapshot = snapshot_load(hunt->project, hunt->line->pdata[place], NULL);
    for (guint i = 0; snapshot && i < snapshot->failures->len; i++) {
        const Context *context = &((const Run *)snapshot->failures->pdata[i])->context;
        if (g_str_equal(context->machine, hunt->machine) &&
            g_str_equal(context->environment, hunt->quarry->new->run->context.environment))
            return true;
    }
    return false;
}

/* A few pairs mostly tell on which side a commit is, long before the cell's verdicts are settled.
 */
static Comparison *measure_step(const Hunt *hunt, guint place, GError **error) {
    Protocol brief = *hunt->request.protocol;
    brief.pairs = brief.pairs > 0 ? MIN(brief.pairs, BRIEF_PAIRS) : BRIEF_PAIRS;
    Hunt hasty = *hunt;
    hasty.request.protocol = &brief;
    g_autoptr(Comparison) first = measure_pair(&hasty, 0, place, error);
    const Row *row = row_of(hunt, first);
    return !row || is_decisive(hunt, row) || brief.pairs == hunt->request.protocol->pairs
               ? g_steal_pointer(&first)
               : measure_pair(hunt, 0, place, error);
}

static Trial try_commit(const Hunt *hunt, guint place) {
    const Observer *observer = hunt->request.observer;
    g_autofree char *name = commit_abbreviate(hunt->line->pdata[place]);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Comparison) stored = recall_pair(hunt, 0, place), fresh = NULL;
    const Row *row = row_of(hunt, stored);
    bool reuses = row && (is_decisive(hunt, row) || row->pairs > BRIEF_PAIRS);
    hunt->finding->reused += reuses;
    if (!reuses && is_known_unbuilt(hunt, place))
        error_set(&cause, "it did not build before");
    else if (!reuses)
        fresh = measure_step(hunt, place, &cause);
    row = reuses ? row : row_of(hunt, fresh);
    if (!row) {
        g_autofree char *why =
            g_strdup(cause ? cause->message : "the cell has no comparable value there");
        observer->say("%s: stepped over: %.*s", name, (int)strcspn(why, "\n"), why);
        return TRIAL_UNTESTED;
    }
    observer->say("%s: %s, at %.2f times the start%s", name, is_bad(hunt, row) ? "bad" : "good",
                  row->judgement.ratio, reuses ? " (stored)" : "");
    return is_bad(hunt, row) ? TRIAL_BAD : TRIAL_GOOD;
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

static bool prove(const Hunt *hunt, guint good, guint bad, GError **error) {
    Finding *finding = hunt->finding;
    finding->proof = recall_pair(hunt, good, bad);
    finding->row = row_of(hunt, finding->proof);
    if (finding->row && row_is_paired(finding->row) &&
        finding->row->judgement.verdict == VERDICT_REGRESSED) {
        finding->reused++;
        return true;
    }
    g_clear_pointer(&finding->proof, comparison_free);
    finding->proof = measure_pair(hunt, good, bad, error);
    finding->row = row_of(hunt, finding->proof);
    if (!finding->proof || (finding->row && finding->row->judgement.verdict == VERDICT_REGRESSED))
        return finding->proof != NULL;
    g_autofree char *name = commit_abbreviate(hunt->line->pdata[bad]);
    return error_set(error,
                     "the search ended at %s, but paired with the commit before it that is no "
                     "clear regression. The change may be gradual or the machine noisy; try a "
                     "lower --threshold or a larger --budget",
                     name);
}

static bool bisect(const Hunt *hunt, GError **error) {
    g_autofree bool *untested = g_new0(bool, hunt->line->len);
    guint good = 0, bad = hunt->line->len - 1;
    for (guint next = 0; (next = choose_next(good, bad, untested));) {
        Trial trial = try_commit(hunt, next);
        if (interrupt_requested())
            return error_set(error, "interrupted; the same command goes on from what is stored");
        good = trial == TRIAL_GOOD ? next : good;
        bad = trial == TRIAL_BAD ? next : bad;
        untested[next] = trial == TRIAL_UNTESTED;
    }
    hunt->finding->untested = g_new0(char *, bad - good);
    for (guint place = good + 1; place < bad; place++)
        hunt->finding->untested[place - good - 1] = g_strdup(hunt->line->pdata[place]);
    return prove(hunt, good, bad, error);
}

static bool follow(Hunt *hunt, GError **error) {
    const Result *subject = hunt->quarry->new;
    const Benchmark *benchmark = subject->cell->benchmark;
    const Context *context = &subject->run->context;
    g_autofree char *pattern = text_exact_pattern(benchmark->name);
    g_autoptr(GPtrArray) benches = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    g_ptr_array_add(benches, config_regex(pattern, NULL));
    g_auto(GStrv) params = g_new0(char *, benchmark->axes->len + 1);
    for (guint axis = 0; axis < benchmark->axes->len; axis++)
        params[axis] = g_strconcat(((const Axis *)benchmark->axes->pdata[axis])->name, "=",
                                   cell_value(subject->cell, axis), NULL);
    const Scope scope = {{hunt->machine, (char *[]){context->device, NULL},
                          (char *[]){context->environment, NULL}, benches, params}};

    g_autofree char *cell = cell_label(subject->cell), *where = context_label(context);
    hunt->request.observer->say("Following %s, %s, with %s: %.2f times as much over %u commit%s",
                                cell, subject->metric.name, where, hunt->quarry->judgement.ratio,
                                hunt->finding->commits, text_plural(hunt->finding->commits));
    Hunt narrowed = *hunt;
    narrowed.request.scope = &scope;
    return bisect(&narrowed, error);
}

static void refuse_ends(const Comparison *ends, const char *range, GError **error) {
    EACH(const Row, row, ends->rows) {
        g_autofree char *cell = cell_label(row_subject(row)->cell);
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

static GPtrArray *list_line(Project *project, const char *range, GError **error) {
    if (!strstr(range, "..") || strstr(range, "...")) {
        error_set(error, "'%s' is no range; give a good and a bad revision, as in v2.0..main",
                  range);
        return NULL;
    }
    g_auto(GStrv) hashes = target_commits(project, range, &(Sampling){.first_parent = true}, error);
    g_autofree char *parent = hashes ? g_strconcat(*hashes, "^", NULL) : NULL;
    char *start = parent ? repository_resolve(project->repository, parent) : NULL;
    if (hashes && !start)
        error_set(error,
                  "the ends of %s have no common ancestor here; fetch more history, or choose a "
                  "later start",
                  range);
    if (!start)
        return NULL;
    GPtrArray *line = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(line, start);
    for (char **hash = hashes; *hash; hash++)
        g_ptr_array_add(line, g_strdup(*hash));
    return line;
}

Finding *find_regression(Project *project, const Request *request, const char *range,
                         GError **error) {
    g_autoptr(GPtrArray) line = list_line(project, range, error);
    if (!line || !project_open_store(project, STORE_WRITE, error))
        return NULL;
    g_autofree char *machine = project_machine(project, request->scope->filter.machine);
    g_autoptr(Finding) finding = g_new(Finding, 1);
    *finding = (Finding){.commits = line->len - 1};
    Hunt hunt = {project, *request, finding, line, machine};

    g_autoptr(Comparison) stored = recall_pair(&hunt, 0, line->len - 1), fresh = NULL;
    hunt.quarry = row_of(&hunt, stored);
    finding->reused += hunt.quarry != NULL;
    if (!hunt.quarry && (fresh = measure_pair(&hunt, 0, line->len - 1, error)) &&
        !(hunt.quarry = row_of(&hunt, fresh)))
        refuse_ends(fresh, range, error);
    return hunt.quarry && follow(&hunt, error) ? g_steal_pointer(&finding) : NULL;
}

void finding_free(Finding *finding) {
    g_clear_pointer(&finding->proof, comparison_free);
    g_strfreev(finding->untested);
    g_free(finding);
}
