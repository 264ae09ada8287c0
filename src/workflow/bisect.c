#include "workflow/bisect.h"

#include "base/text.h"
#include "host/interrupt.h"
#include "model/profile.h"

#include <math.h>
#include <string.h>

/* So few pairs mostly tell whether a commit is good or bad, long before they give a verdict. */
enum { BRIEF_PAIRS = 12 };

typedef enum { BISECT_GOOD, BISECT_BAD, BISECT_UNTESTED } BisectVerdict;

/* Commits are named by their index in the request's list. */
typedef struct {
    const BisectRequest *request;
    BisectResult *result;
    const Row *tracked_row; /* in the comparison of the ends; NULL until that has been made */
} Bisection;

/* ---- Comparisons ---- */

static const char *hash_at(const Bisection *bisection, guint index) {
    return bisection->request->commits->pdata[index];
}

static BisectQuery query_for(const Bisection *bisection, guint old, guint new) {
    return (BisectQuery){
        .old = hash_at(bisection, old),
        .new = hash_at(bisection, new),
        .tracked = bisection->tracked_row ? bisection->tracked_row->new : NULL,
    };
}

static bool check_interrupt(GError **error) {
    return !interrupt_requested() ||
           error_set(error, "interrupted; the same command goes on from what is stored");
}

static Comparison *compare_stored(const Bisection *bisection, guint old, guint new) {
    const BisectSource *source = &bisection->request->source;
    const BisectQuery query = query_for(bisection, old, new);
    return source->compare_stored(&query, source->data);
}

static Comparison *measure(const Bisection *bisection, guint old, guint new, guint max_pairs,
                           GError **error) {
    const BisectSource *source = &bisection->request->source;
    const BisectQuery query = query_for(bisection, old, new);
    g_autoptr(Comparison) comparison = source->measure(&query, max_pairs, source->data, error);
    if (!comparison)
        return NULL;
    bisection->result->measured++;
    return check_interrupt(error) ? g_steal_pointer(&comparison) : NULL;
}

static bool has_regressed(const Row *row) {
    return row && row->judgement.verdict == VERDICT_REGRESSED;
}

/* Lends the tracked metric's row, if the comparison, which may be NULL, has a change for it. A
 * change from zero has no ratio, but is a regression all the same. */
static const Row *find_tracked_row(const Bisection *bisection, const Comparison *comparison) {
    if (!comparison)
        return NULL;
    EACH(const Row, row, comparison->rows)
        if (series_equal(row_result(row), bisection->tracked_row->new))
            return row->judgement.ratio > 0 || has_regressed(row) ? row : NULL;
    return NULL;
}

/* ---- One commit ---- */

static bool is_bad(const Bisection *bisection, const Row *row) {
    return row_worsening(row) >= row_worsening(bisection->tracked_row) / 2;
}

/* Whether the row's whole interval lies on one side of half the change. */
static bool is_decisive(const Bisection *bisection, const Row *row) {
    double half = sqrt(bisection->tracked_row->judgement.ratio);
    return isnan(half) || row->judgement.low > half || row->judgement.high < half;
}

/* Compares a commit with the start: briefly, and in full only if that leaves it in doubt. */
static Comparison *measure_against_start(const Bisection *bisection, guint index, GError **error) {
    const BisectSource *source = &bisection->request->source;
    const BisectQuery query = query_for(bisection, 0, index);
    if (source->failed_to_build(&query, source->data)) {
        error_set(error, "it did not build before");
        return NULL;
    }

    guint max_pairs = bisection->request->max_pairs;
    guint brief_pairs = max_pairs > 0 ? MIN(max_pairs, BRIEF_PAIRS) : BRIEF_PAIRS;
    g_autoptr(Comparison) brief = measure(bisection, 0, index, brief_pairs, error);
    const Row *row = find_tracked_row(bisection, brief);
    if (!row || is_decisive(bisection, row) || brief_pairs == max_pairs)
        return g_steal_pointer(&brief);
    return measure(bisection, 0, index, max_pairs, error);
}

static BisectVerdict try_commit(const Bisection *bisection, guint index) {
    g_autoptr(Comparison) stored = compare_stored(bisection, 0, index);
    g_autoptr(Comparison) fresh = NULL;
    g_autoptr(GError) cause = NULL;
    const Row *row = find_tracked_row(bisection, stored);
    bool is_reused = row && (is_decisive(bisection, row) || row->pairs > BRIEF_PAIRS);
    if (is_reused) {
        bisection->result->reused++;
    } else {
        fresh = measure_against_start(bisection, index, &cause);
        row = find_tracked_row(bisection, fresh);
    }

    const Observer *observer = bisection->request->observer;
    g_autofree char *label = commit_abbreviate(hash_at(bisection, index));
    if (!row) {
        const char *why = cause ? cause->message : "the cell has no comparable value there";
        observer->say("%s: stepped over: %.*s", label, (int)strcspn(why, "\n"), why);
        return BISECT_UNTESTED;
    }
    bool bad = is_bad(bisection, row);
    observer->say("%s: %s, at %.2f times the start%s", label, bad ? "bad" : "good",
                  row->judgement.ratio, is_reused ? " (stored)" : "");
    return bad ? BISECT_BAD : BISECT_GOOD;
}

/* ---- The search ---- */

/* Returns the commit nearest the middle that has not been stepped over, or 0 when there is none. */
static guint choose_next(guint good, guint bad, const bool *untested) {
    guint middle = (good + bad) / 2;
    for (guint distance = 0; distance < bad - good; distance++) {
        guint later = middle + distance;
        if (later > good && later < bad && !untested[later])
            return later;
        if (middle > good + distance && !untested[middle - distance])
            return middle - distance;
    }
    return 0;
}

/* Both commits were judged against the start. Only a pairing of the two shows that the step between
 * them is a regression by itself, unless it is one of counts. */
static bool confirm(const Bisection *bisection, guint good, guint bad, GError **error) {
    BisectResult *result = bisection->result;
    result->confirmation = compare_stored(bisection, good, bad);
    result->row = find_tracked_row(bisection, result->confirmation);
    if (has_regressed(result->row) &&
        (row_is_paired(result->row) || metric_is_instruction_count(&result->row->new->metric))) {
        result->reused++;
        return true;
    }

    g_clear_pointer(&result->confirmation, comparison_free);
    result->confirmation = measure(bisection, good, bad, bisection->request->max_pairs, error);
    if (!result->confirmation)
        return false;
    result->row = find_tracked_row(bisection, result->confirmation);
    if (has_regressed(result->row))
        return true;
    g_autofree char *label = commit_abbreviate(hash_at(bisection, bad));
    return error_set(error,
                     "the search ended at %s, but paired with the commit before it that is no "
                     "clear regression. The change may be gradual or the machine noisy; try a "
                     "lower --threshold or a larger --budget",
                     label);
}

static bool search(const Bisection *bisection, GError **error) {
    guint count = bisection->request->commits->len;
    g_autofree bool *untested = g_new0(bool, count);
    guint good = 0, bad = count - 1;
    for (guint next = choose_next(good, bad, untested); next != 0;
         next = choose_next(good, bad, untested)) {
        BisectVerdict verdict = try_commit(bisection, next);
        if (!check_interrupt(error))
            return false;
        if (verdict == BISECT_GOOD)
            good = next;
        else if (verdict == BISECT_BAD)
            bad = next;
        else
            untested[next] = true;
    }

    g_autoptr(GStrvBuilder) between = g_strv_builder_new();
    for (guint index = good + 1; index < bad; index++)
        g_strv_builder_add(between, hash_at(bisection, index));
    bisection->result->untested = g_strv_builder_end(between);
    return confirm(bisection, good, bad, error);
}

/* ---- The ends ---- */

/* Lends the row that regressed most among the metrics asked for, or gives NULL. */
static const Row *find_worst_regression(const Comparison *comparison, GStrv metrics) {
    if (!comparison)
        return NULL;
    const Row *worst = NULL;
    EACH(const Row, row, comparison->rows) {
        const Result *result = row_result(row);
        bool is_asked_for = metrics
                                ? g_strv_contains((const char *const *)metrics, result->metric.name)
                                : result_is_gating(result);
        if (is_asked_for && has_regressed(row) &&
            (!worst || row_worsening(row) > row_worsening(worst)))
            worst = row;
    }
    return worst;
}

static void explain_no_regression(const Comparison *ends, const char *range, GError **error) {
    EACH(const Row, row, ends->rows) {
        if (row->judgement.verdict == VERDICT_BROKEN) {
            g_autofree char *cell = cell_label(row_result(row)->cell);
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

/* Returns the comparison of the ends, and sets the tracked row, which lies in it. */
static Comparison *compare_ends(Bisection *bisection, GError **error) {
    const BisectRequest *request = bisection->request;
    guint last = request->commits->len - 1;
    g_autoptr(Comparison) stored = compare_stored(bisection, 0, last);
    bisection->tracked_row = find_worst_regression(stored, request->metrics);
    if (bisection->tracked_row) {
        bisection->result->reused++;
        return g_steal_pointer(&stored);
    }

    g_autoptr(Comparison) fresh = measure(bisection, 0, last, request->max_pairs, error);
    if (!fresh)
        return NULL;
    bisection->tracked_row = find_worst_regression(fresh, request->metrics);
    if (bisection->tracked_row)
        return g_steal_pointer(&fresh);
    explain_no_regression(fresh, request->range, error);
    return NULL;
}

static void announce_tracked_row(const Bisection *bisection) {
    const Row *row = bisection->tracked_row;
    guint commits = bisection->result->commits;
    g_autofree char *cell = cell_label(row->new->cell);
    g_autofree char *context = context_label(&row->new->run->context);
    bisection->request->observer->say(
        "Following %s, %s, with %s: %.2f times as much over %u commit%s", cell,
        row->new->metric.name, context, row->judgement.ratio, commits, text_plural(commits));
}

BisectResult *bisect(const BisectRequest *request, GError **error) {
    g_autoptr(BisectResult) result = g_new0(BisectResult, 1);
    result->commits = request->commits->len - 1;
    Bisection bisection = {.request = request, .result = result};
    g_autoptr(Comparison) ends = compare_ends(&bisection, error);
    if (!ends)
        return NULL;
    announce_tracked_row(&bisection);
    return search(&bisection, error) ? g_steal_pointer(&result) : NULL;
}

void bisect_result_free(BisectResult *result) {
    g_clear_pointer(&result->confirmation, comparison_free);
    g_strfreev(result->untested);
    g_free(result);
}
