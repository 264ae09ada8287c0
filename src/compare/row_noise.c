#include "compare/row_noise.h"

#include "compare/baseline_file.h"
#include "compare/like_with_like.h"
#include "compare/noise_history.h"
#include "stats/descriptive.h"
#include "stats/run_shift.h"

#include <math.h>
#include <string.h>

/* The old side's level is the median of up to so many runs that end with its own, if there are
 * enough of those, and if its own value is within so many standard deviations of that. */
enum { MIN_LEVEL_RUNS = 3, MAX_LEVEL_RUNS = 8 };
static const double MAX_LEVEL_DEVIATIONS = 3;

/* A row whose two sides are both among the recent values of its series, which are all positive. */
typedef struct {
    Row *row;
    GArray *recent;         /* RecentValue, oldest first */
    const char *under_test; /* the new side's revision */
} RowHistory;

static void row_history_clear(void *history) {
    g_array_unref(((RowHistory *)history)->recent);
}

static RecentValue *value_at(const GArray *recent, guint index) {
    return &g_array_index(recent, RecentValue, index);
}

/* Returns the index of the run's value, or -1. */
static int find_value(const GArray *recent, const Run *run) {
    const char *revision = noise_history_revision(run);
    for (guint i = 0; i < recent->len; i++)
        if (value_at(recent, i)->started == run->started &&
            value_at(recent, i)->revision == revision)
            return (int)i;
    return -1;
}

/* ---- The shift of whole runs ---- */

/* Stands for a run. Imported runs of different commits may have started at the same time. */
typedef struct {
    bool is_under_test;
    gint64 started;
    const char *revision;
} RunKey;

static RunKey run_key_of(const RowHistory *history, guint index) {
    const RecentValue *value = value_at(history->recent, index);
    return (RunKey){.is_under_test = value->revision == history->under_test,
                    .started = value->started,
                    .revision = value->revision};
}

static int order_run_keys(gconstpointer first, gconstpointer second) {
    const RunKey *a = first, *b = second;
    int order = a->is_under_test - b->is_under_test;
    if (order == 0)
        order = order_numbers((double)a->started, (double)b->started);
    return order || a->revision == b->revision ? order : strcmp(a->revision, b->revision);
}

/* Returns the runs that any of the histories has, in the order of a RunTable. */
static GArray *list_runs(const GArray *histories) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(RunKey));
    for (guint i = 0; i < histories->len; i++) {
        const RowHistory *history = &g_array_index(histories, RowHistory, i);
        for (guint k = 0; k < history->recent->len; k++) {
            const RunKey key = run_key_of(history, k);
            if (g_array_binary_search(runs, &key, order_run_keys, NULL))
                continue;
            g_array_append_val(runs, key);
            g_array_sort(runs, order_run_keys);
        }
    }
    return runs;
}

static double *find_in_table(const RunTable *table, GArray *runs, const GArray *histories,
                             guint series, guint index) {
    const RunKey key = run_key_of(&g_array_index(histories, RowHistory, series), index);
    guint run = 0;
    g_array_binary_search(runs, &key, order_run_keys, &run);
    return &run_table_series(table, series)[run];
}

/* Takes the shifts out of the histories' values. Returns what run_shift_remove() does. */
static double remove_shifts(const GArray *histories) {
    g_autoptr(GArray) runs = list_runs(histories);
    gsize size = (gsize)histories->len * runs->len;
    g_autofree double *values = g_new(double, size);
    for (gsize i = 0; i < size; i++)
        values[i] = NAN;
    RunTable table = {.series_count = histories->len, .run_count = runs->len, .values = values};
    for (guint run = 0; run < runs->len; run++)
        table.earlier_count += !g_array_index(runs, RunKey, run).is_under_test;

    for (guint series = 0; series < histories->len; series++) {
        const GArray *recent = g_array_index(histories, RowHistory, series).recent;
        for (guint i = 0; i < recent->len; i++)
            *find_in_table(&table, runs, histories, series, i) =
                log(value_at(recent, i)->summary.value);
    }
    double deviation = run_shift_remove(&table);
    for (guint series = 0; !isnan(deviation) && series < histories->len; series++) {
        const GArray *recent = g_array_index(histories, RowHistory, series).recent;
        for (guint i = 0; i < recent->len; i++)
            value_at(recent, i)->summary.value =
                exp(*find_in_table(&table, runs, histories, series, i));
    }
    return deviation;
}

/* ---- The level of the old side ---- */

static HistoryEstimate estimate_change(const RowHistory *history, double deviation) {
    const GArray *recent = history->recent;
    int old_index = find_value(recent, history->row->old->run);
    double old = log(value_at(recent, old_index)->summary.value);
    double new = log(value_at(recent, find_value(recent, history->row->new->run))->summary.value);

    double values[MAX_LEVEL_RUNS];
    guint count = 0;
    for (int i = old_index; i >= 0 && count < MAX_LEVEL_RUNS; i--)
        if (value_at(recent, i)->revision != history->under_test)
            values[count++] = log(value_at(recent, i)->summary.value);
    double level = stats_select_median(values, count);
    if (count >= MIN_LEVEL_RUNS && fabs(level - old) < MAX_LEVEL_DEVIATIONS * deviation)
        return (HistoryEstimate){.is_known = true, .change = new - level, .old_runs = count};
    return (HistoryEstimate){.is_known = true, .change = new - old, .old_runs = 1};
}

/* The histories are of one metric in one context. The machine does not shift undisturbed values, so
 * what those have in common is the code's. */
static void estimate_together(const GArray *histories) {
    bool is_undisturbed = g_array_index(histories, RowHistory, 0).row->recorded.is_undisturbed;
    double shift_deviation = is_undisturbed ? NAN : remove_shifts(histories);
    for (guint i = 0; i < histories->len; i++) {
        const RowHistory *history = &g_array_index(histories, RowHistory, i);
        RecordedPair *recorded = &history->row->recorded;
        const RunVariance variance = noise_history_variance(
            history->recent, &history->row->values[1]->metric, history->under_test);
        recorded->run_variances[0] = recorded->run_variances[1] = variance;
        recorded->history = estimate_change(history, sqrt(variance.variance));
        history->row->shift_deviation = shift_deviation;
    }
}

/* ---- Loading ---- */

static gint64 latest_start(const Row *row) {
    return MAX(row->old->run->started, row->new->run->started);
}

static bool load_across(Store *store, const GPtrArray *rows, GError **error) {
    EACH(Row, row, rows) {
        for (int side = 0; side < 2; side++) {
            g_autoptr(GArray) recent =
                noise_history_load(store, row->values[side], latest_start(row), error);
            if (!recent)
                return false;
            row->recorded.run_variances[side] =
                noise_history_variance(recent, &row->values[side]->metric, NULL);
        }
    }
    return true;
}

/* Lends the side whose history stands for both. That is the new one, unless only the old one is of
 * an ordinary run, or the new one alone would have the history corrected for the clock. */
static const Result *side_with_history(const Row *row) {
    const Result *old = row->values[0], *new = row->values[1];
    bool is_from_store = old->run->id != NULL;
    bool is_plain_companion = new != row->new && !row->recorded.is_undisturbed;
    bool only_new_follows = result_follows_clock(new) && !result_follows_clock(old);
    return is_from_store && (is_plain_companion || only_new_follows) ? old : new;
}

static bool holds_both_sides(const GArray *recent, const Row *row) {
    for (guint i = 0; i < recent->len; i++)
        if (!(value_at(recent, i)->summary.value > 0))
            return false;
    const Run *old = row->old->run, *new = row->new->run;
    return !run_same_revision(old, new) && find_value(recent, old) >= 0 &&
           find_value(recent, new) >= 0;
}

/* A CI job's own store often has only this run, and a baseline may rest on only one. The estimate
 * that rests on more runs is used. */
static void estimate_alone(Row *row, const GArray *recent, const char *under_test) {
    const RunVariance from_store =
        noise_history_variance(recent, &row->values[1]->metric, under_test);
    const RunVariance from_baseline = baseline_run_variance(row->values[0]);
    row->recorded.run_variances[0] = from_baseline.df >= from_store.df ? from_baseline : from_store;
    row->recorded.run_variances[1] = row->recorded.run_variances[0];
}

/* `groups` maps a context and a metric to an array of RowHistory. `recent` is of `subject`. */
static void add_row(Row *row, const Result *subject, GArray *recent, GHashTable *groups) {
    const char *under_test = noise_history_revision(row->new->run);
    if (row->new->metric.role != ROLE_PRIMARY || !holds_both_sides(recent, row)) {
        estimate_alone(row, recent, under_test);
        return;
    }

    g_autofree char *context = context_label(&subject->run->context);
    g_autofree char *key = g_strjoin("\n", context, subject->metric.name, NULL);
    GArray *histories = g_hash_table_lookup(groups, key);
    if (!histories) {
        histories = g_array_new(FALSE, FALSE, sizeof(RowHistory));
        g_array_set_clear_func(histories, row_history_clear);
        g_hash_table_insert(groups, g_steal_pointer(&key), histories);
    }
    const RowHistory history = {
        .row = row, .recent = g_array_ref(recent), .under_test = under_test};
    g_array_append_val(histories, history);
}

/* The histories of neighbouring rows of the same two runs are read together. */
static bool load_rows(Store *store, const GPtrArray *rows, GHashTable *groups, GError **error) {
    for (guint first = 0, end = 0; first < rows->len; first = end) {
        g_autoptr(GPtrArray) subjects = g_ptr_array_new();
        for (; end < rows->len && rows_are_of_same_runs(rows->pdata[first], rows->pdata[end]);
             end++)
            g_ptr_array_add(subjects, (void *)side_with_history(rows->pdata[end]));
        g_autoptr(GPtrArray) recents =
            noise_history_load_each(store, subjects, latest_start(rows->pdata[first]), error);
        if (!recents)
            return false;
        for (guint i = 0; i < subjects->len; i++)
            add_row(rows->pdata[first + i], subjects->pdata[i], recents->pdata[i], groups);
    }
    return true;
}

static bool is_recorded(const Row *row) {
    return row_is_ok_on_both_sides(row) && !row_is_paired(row);
}

bool rows_estimate_noise(Store *store, const GPtrArray *rows, bool is_across, GError **error) {
    STORE_HOLD(store);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    /* Two results of one run met the machine in the same state. */
    g_autoptr(GPtrArray) recorded = g_ptr_array_new();
    EACH(Row, row, rows)
        if (is_recorded(row) && row->old->run != row->new->run)
            g_ptr_array_add(recorded, row);
    if (!(is_across ? load_across(store, recorded, error)
                    : load_rows(store, recorded, groups, error)))
        return false;

    GHashTableIter each;
    void *histories = NULL;
    g_hash_table_iter_init(&each, groups);
    while (g_hash_table_iter_next(&each, NULL, &histories))
        estimate_together(histories);

    EACH(Row, row, recorded)
        row->recorded.doubt = row_doubt(row);
    return true;
}
