#include "history/series.h"

#include <math.h>

#include "base/json.h"
#include "history/clock_rate.h"
#include "history/scan_plan.h"
#include "model/record.h"
#include "model/results.h"
#include "store/parallel.h"

bool series_is_smoke(const Series *series) {
    return series_last_point(series)->state->smoke;
}

bool series_is_gating(const Series *series) {
    return series->key->metric.role == ROLE_PRIMARY && !series_is_smoke(series);
}

GArray *series_branches(const Series *series, const Timeline *timeline) {
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree bool *is_listed = g_new0(bool, timeline->branches->len);
    for (guint i = 0; i < series->points->len; i++) {
        guint branch = timeline_commit(timeline, series_point(series, i)->commit_index)->branch;
        if (!is_listed[branch])
            g_array_append_val(branches, branch);
        is_listed[branch] = true;
    }
    return branches;
}

/* The table of one batch's series */

/* Where the results of one series key go in a SeriesTable. */
typedef struct {
    bool is_in_batch; /* the ranges that are read also cover some keys of other batches */
    guint column;     /* keys that a rename has joined share one */
    guint cell;
} KeyPlace;

/* The newest result of a cell in one context, at the commit that is being read. */
typedef struct {
    const Run *run; /* NULL until the cell has had a result */
    guint commit_index;
    Status status;
} NewestResult;

/* It has a column for each metric of each cell, and in each column a Series for every context. A
 * Series whose `points` is NULL has had no result. */
typedef struct {
    const SeriesScan *scan;
    const ScanBatch *batch;
    guint column_count, context_count;
    KeyPlace *places;     /* see place_of() */
    Series *series;       /* see series_at() */
    NewestResult *newest; /* see newest_at() */
} SeriesTable;

static KeyPlace *place_of(const SeriesTable *table, const SeriesKey *key) {
    return &table->places[key->id - table->batch->span.first];
}

static Series *series_at(const SeriesTable *table, guint column, guint context) {
    return &table->series[(gsize)column * table->context_count + context];
}

static NewestResult *newest_at(const SeriesTable *table, guint cell, guint context) {
    return &table->newest[(gsize)cell * table->context_count + context];
}

static SeriesTable table_new(const SeriesScan *scan, const ScanBatch *batch) {
    SeriesTable table = {.scan = scan,
                         .batch = batch,
                         .context_count = scan->timeline->contexts->len,
                         .places = g_new0(KeyPlace, batch->span.last - batch->span.first + 1)};
    guint cell_count = 0;
    const SeriesKey *previous = NULL;
    EACH(const KeyChunk, chunk, batch->chunks) {
        for (guint i = 0; i < chunk->count; i++) {
            const SeriesKey *key = chunk->keys[i];
            if (!previous || !series_keys_share_cell(previous, key))
                cell_count++;
            if (!previous || series_key_order(previous, key) != 0)
                table.column_count++;
            *place_of(&table, key) = (KeyPlace){
                .is_in_batch = true, .column = table.column_count - 1, .cell = cell_count - 1};
            previous = key;
        }
    }
    table.series = g_new0(Series, (gsize)table.column_count * table.context_count);
    table.newest = g_new0(NewestResult, (gsize)cell_count * table.context_count);
    return table;
}

static void table_clear(SeriesTable *table) {
    for (gsize i = 0; i < (gsize)table->column_count * table->context_count; i++) {
        g_clear_pointer(&table->series[i].points, g_array_unref);
        g_clear_pointer(&table->series[i].chains, g_array_unref);
        points_by_evidence_clear(&table->series[i].by_evidence);
        g_clear_pointer(&table->series[i].cell, cell_unref);
    }
    g_free(table->places);
    g_free(table->series);
    g_free(table->newest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeriesTable, table_clear)

/* Filling the table */

static bool is_at_other_level(const TimelineRun *run, const SeriesKey *key) {
    Evidence evidence = evidence_of_metric(&key->metric);
    return (evidence == EVIDENCE_UNDISTURBED && run->has_other_floor) ||
           (evidence == EVIDENCE_SHARED_CORE && run->has_other_shared_level);
}

static Point point_of(const Timeline *timeline, guint commit_index, const TimelineRun *run,
                      const ResultRow *row) {
    const TimelineRun *runs =
        (const TimelineRun *)timeline_commit(timeline, commit_index)->runs->data;
    Evidence evidence = run->run->partner ? EVIDENCE_SHORT : EVIDENCE_PLAIN;
    double disturbed = run->readings.disturbed;
    return (Point){.value = row->summary.value,
                   .state = row->state,
                   .low = (float)row->summary.low,
                   .high = (float)row->summary.high,
                   .commit_index = commit_index,
                   .run = (guint16)(run - runs),
                   .evidence = evidence,
                   .basis = evidence,
                   .disturbed_pct =
                       isnan(disturbed) ? UNKNOWN_SHARE : (guint8)lround(100 * disturbed)};
}

/* Adds a result as a point of its series, if it is current. The results of one commit must come
 * newest first, so that the first one met of each cell, and of each series, is the newest. */
static void add_result(SeriesTable *table, guint commit_index, const TimelineRun *run,
                       const ResultRow *row) {
    const KeyPlace *place = place_of(table, row->series_key);
    if (!place->is_in_batch)
        return;

    NewestResult *newest = newest_at(table, place->cell, run->context);
    Status status = row->state->status;
    bool is_newest_of_cell = !newest->run || newest->commit_index != commit_index;
    if (is_newest_of_cell)
        *newest = (NewestResult){.run = run->run, .commit_index = commit_index, .status = status};
    else if (newest->run != run->run && status_hides_earlier(newest->status, status))
        return;

    if (is_at_other_level(run, row->series_key))
        return;

    const Point point = point_of(table->scan->timeline, commit_index, run, row);
    Series *series = series_at(table, place->column, run->context);
    if (!series->points) {
        *series = (Series){.key = row->series_key,
                           .context = run->context,
                           .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    } else if (series_last_point(series)->commit_index == commit_index) {
        /* As in a comparison, a whole ordinary run goes before a pairing, even a newer one. */
        if (series_last_point(series)->evidence <= point.evidence || run->run->partial)
            return;
        g_array_set_size(series->points, series->points->len - 1);
    }
    g_array_append_val(series->points, point);

    if (metric_is_picked_by_controls(&row->series_key->metric)) {
        if (!series->chains)
            series->chains = g_array_new(FALSE, FALSE, sizeof(double));
        g_array_set_size(series->chains, series->points->len - 1);
        g_array_append_val(series->chains, run->readings.chain);
    }
}

/* Replaces the contents of `rows` with the run's results in the batch's ranges of ids. */
static bool read_run(const SeriesTable *table, Store *store, const Run *run, GArray *rows,
                     GError **error) {
    const GArray *id_ranges = table->batch->id_ranges;
    g_array_set_size(rows, 0);
    for (guint i = 0; i < id_ranges->len; i++) {
        IdRange range = g_array_index(id_ranges, IdRange, i);
        if (!store_scan_values(store, table->scan->dictionary, run, range, rows, error))
            return false;
    }
    return true;
}

static bool table_fill(SeriesTable *table, Store *store, GError **error) {
    const Timeline *timeline = table->scan->timeline;
    STORE_HOLD(store);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    for (guint commit_index = 0; commit_index < timeline->commits->len; commit_index++) {
        const GArray *runs = timeline_commit(timeline, commit_index)->runs;
        for (guint i = runs->len; i-- > 0;) {
            const TimelineRun *run = &g_array_index(runs, TimelineRun, i);
            if (!filter_context(table->scan->filter, &run->run->context))
                continue;
            if (!read_run(table, store, run->run, rows, error))
                return false;
            for (guint k = rows->len; k-- > 0;)
                add_result(table, commit_index, run, &g_array_index(rows, ResultRow, k));
        }
    }
    return true;
}

/* Handing the series to the callback */

/* Returns NULL if the key's parameters do not fit the benchmark of the series' last point. */
static Cell *make_cell(const Series *series) {
    const SeriesKey *key = series->key;
    g_autoptr(cJSON) params = json_parse_valid(key->params, key->benchmark, 1, NULL);
    return cell_from_params(series_last_point(series)->state->benchmark, params);
}

static int order_by_cell(gconstpointer first, gconstpointer second) {
    const Series *a = *(const Series *const *)first;
    const Series *b = *(const Series *const *)second;
    return cell_order(a->cell, b->cell);
}

/* The companions of a time come after it, so the series are gone through from the last. */
static void sort_points(const SeriesTable *table, const GPtrArray *finished) {
    /* For each context and Evidence, the last companion met. */
    g_autofree const Series **met =
        g_new0(const Series *, (gsize)table->context_count *EVIDENCE_COUNT);
    for (guint i = finished->len; i-- > 0;) {
        Series *series = finished->pdata[i];
        const Series **own = &met[(gsize)series->context * EVIDENCE_COUNT];
        GArray *companions[EVIDENCE_COUNT] = {0};
        for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++)
            if (own[evidence] && own[evidence]->status_series == series)
                companions[evidence] =
                    points_at_one_clock_rate(own[evidence]->points, own[evidence]->chains);
        if (evidence_of_metric(&series->key->metric) != EVIDENCE_PLAIN)
            own[evidence_of_metric(&series->key->metric)] = series;

        g_autoptr(GArray) current = series->points;
        const GArray *paired =
            pairings_of_series(table->scan->pairings, series->key, series->context);
        series->points = points_sort(current, companions, paired, &series->by_evidence);
        for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++)
            g_clear_pointer(&companions[evidence], g_array_unref);
    }
}

/* Gives each series of a chunk its cell and its status series, and lists them in display order. The
 * list borrows them from the table. */
static GPtrArray *finish_chunk(SeriesTable *table, const KeyChunk *chunk) {
    GPtrArray *finished = g_ptr_array_new();
    /* For each context, the last series met that holds statuses. It is the first of its cell. */
    g_autofree const Series **status_series = g_new0(const Series *, table->context_count);
    guint first_column = place_of(table, chunk->keys[0])->column;
    guint last_column = place_of(table, chunk->keys[chunk->count - 1])->column;
    for (guint column = first_column; column <= last_column; column++) {
        for (guint context = 0; context < table->context_count; context++) {
            Series *series = series_at(table, column, context);
            if (!series->points)
                continue;
            if (series_key_holds_statuses(series->key))
                status_series[context] = series;
            const Series *candidate = status_series[context];
            if (candidate && series_keys_share_cell(candidate->key, series->key))
                series->status_series = candidate;
            series->cell = make_cell(series);
            if (series->cell)
                g_ptr_array_add(finished, series);
        }
    }
    sort_points(table, finished);
    /* The sort is stable, so the series of a cell stay ordered by metric and context. */
    g_ptr_array_sort(finished, order_by_cell);
    return finished;
}

typedef struct {
    const SeriesScan *scan;
    const ScanPlan *plan;
} PlannedScan;

/* A ParallelFn. */
static bool scan_batch(Store *store, guint index, void *data, GError **error) {
    const PlannedScan *planned = data;
    const SeriesScan *scan = planned->scan;
    const ScanBatch *batch = planned->plan->batches->pdata[index];
    g_auto(SeriesTable) table = table_new(scan, batch);
    if (!table_fill(&table, store, error))
        return false;
    EACH(const KeyChunk, chunk, batch->chunks) {
        g_autoptr(GPtrArray) series = finish_chunk(&table, chunk);
        if (series->len == 0)
            continue;
        const BenchmarkSeries benchmark_series = {
            .number = chunk->number, .benchmark = chunk->keys[0]->benchmark, .series = series};
        if (!scan->callback(&benchmark_series, scan->data, error))
            return false;
    }
    return true;
}

bool series_for_each(const Store *store, const SeriesScan *scan, GError **error) {
    g_auto(ScanPlan) plan =
        scan_plan_make(scan->dictionary, scan->filter, scan->timeline->runs->len);
    PlannedScan planned = {.scan = scan, .plan = &plan};
    return store_parallel_for(store, plan.batches->len, scan_batch, &planned, error);
}
