#include "history/common_shifts.h"

#include "base/text.h"
#include "base/units.h"
#include "stats/run_shift.h"
#include "stats/shifted_steps.h"

#include <math.h>

/* The sample has about this many series in each context. A shorter history is not worth reading. */
enum { SAMPLE_SERIES = 100, MIN_COMMITS = 8 };

/* What the threads of the scan share. */
typedef struct {
    guint commit_count;
    GMutex mutex;
    GPtrArray *tables; /* for each context, a GArray with the values of a RunTable */
} ShiftScan;

bool series_may_shift(const Series *series) {
    return series->key->metric.role == ROLE_PRIMARY &&
           g_str_equal(series->key->metric.unit, UNIT_SECONDS);
}

/* Returns a GRegex for each of some benchmarks, which are evenly spread over their names. */
static GPtrArray *choose_benchmarks(const Dictionary *dictionary) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *unsorted = g_ptr_array_new();
    guint series_count = 0;
    for (guint id = 1; id < dictionary->series_keys->len; id++) {
        const SeriesKey *key = dictionary->series_keys->pdata[id];
        if (!series_may_shift(&(Series){.key = key}))
            continue;
        series_count++;
        if (g_hash_table_add(seen, key->benchmark))
            g_ptr_array_add(unsorted, g_strdup(key->benchmark));
    }

    enum { MIN_BENCHMARKS = 10 };
    guint count = unsorted->len,
          stride = MAX(MIN(series_count / SAMPLE_SERIES, count / MIN_BENCHMARKS), 1);
    g_auto(GStrv) names = text_sort(unsorted);
    GPtrArray *chosen = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (guint i = 0; i < count; i += stride) {
        g_autofree char *pattern = text_exact_pattern(names[i]);
        g_ptr_array_add(chosen, g_regex_new(pattern, 0, 0, NULL));
    }
    return chosen;
}

static void add_series(ShiftScan *scan, const Series *series) {
    const GArray *points = series->by_evidence.of[EVIDENCE_PLAIN];
    g_autofree double *values = g_new(double, scan->commit_count);
    for (guint i = 0; i < scan->commit_count; i++)
        values[i] = NAN;
    for (guint i = 0; i < points->len; i++)
        if (point_is_ok(point_at(points, i)) && point_at(points, i)->value > 0)
            values[point_at(points, i)->commit_index] = log(point_at(points, i)->value);
    LOCK(&scan->mutex);
    g_array_append_vals(scan->tables->pdata[series->context], values, scan->commit_count);
}

/* A SeriesCallback. No benchmark may outweigh the others with its many cells. */
static bool add_benchmark(const BenchmarkSeries *benchmark_series, void *data,
                          G_GNUC_UNUSED GError **error) {
    enum { MAX_SERIES_PER_CONTEXT = 20 };
    ShiftScan *scan = data;
    g_autofree guint *taken = g_new0(guint, scan->tables->len);
    EACH(const Series, series, benchmark_series->series)
        if (series_may_shift(series) && series->by_evidence.of[EVIDENCE_PLAIN] &&
            taken[series->context]++ < MAX_SERIES_PER_CONTEXT)
            add_series(scan, series);
    return true;
}

static double *estimate_shifts(const GArray *values, guint commit_count) {
    const RunTable table = {.series_count = values->len / commit_count,
                            .run_count = commit_count,
                            .earlier_count = commit_count,
                            .values = (double *)values->data};
    return shifts_estimate_noise(&table);
}

GPtrArray *common_shifts_load(const Store *store, const SeriesScan *scan, GError **error) {
    const Timeline *timeline = scan->timeline;
    g_autoptr(GPtrArray) shifts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(shifts, (int)timeline->contexts->len);
    if (timeline->commits->len < MIN_COMMITS)
        return g_steal_pointer(&shifts);

    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint context = 0; context < shifts->len; context++)
        g_ptr_array_add(tables, g_array_new(FALSE, FALSE, sizeof(double)));
    g_autoptr(GPtrArray) benches = choose_benchmarks(scan->dictionary);
    ShiftScan shift_scan = {.commit_count = timeline->commits->len, .tables = tables};
    SeriesScan sample = *scan;
    sample.filter = &(Filter){.benches = benches};
    sample.callback = add_benchmark;
    sample.data = &shift_scan;
    g_mutex_init(&shift_scan.mutex);
    bool is_read = series_for_each(store, &sample, error);
    g_mutex_clear(&shift_scan.mutex);
    if (!is_read)
        return NULL;

    for (guint context = 0; context < shifts->len; context++)
        shifts->pdata[context] = estimate_shifts(tables->pdata[context], timeline->commits->len);
    return g_steal_pointer(&shifts);
}
