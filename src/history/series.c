#include "history/series.h"

#include "history/scan_plan.h"
#include "store/parallel.h"

/* Where a measure's results go. Those that a rename has joined share a column. */
typedef struct {
    guint column, cell; /* from 1; 0 for a measure of another band */
} ColumnIndex;

/* The newest result of a cell, among those of one commit and context. */
typedef struct {
    const Run *run;
    guint commit_index; /* from 1 */
    bool is_ok;
} NewestResult;

typedef struct {
    const SeriesScan *scan;
    const ScanBatch *batch;
    guint contexts;
    ColumnIndex *column_indices; /* by measure, from the band's first */
    Series *series;              /* by column and context */
    NewestResult *newest;        /* by cell and context */
    guint columns;
} SeriesTable;

static void table_clear(SeriesTable *table) {
    for (gsize i = 0; i < (gsize)table->columns * table->contexts; i++) {
        g_clear_pointer(&table->series[i].points, g_array_unref);
        g_clear_pointer(&table->series[i].cell, cell_unref);
    }
    g_free(table->column_indices);
    g_free(table->series);
    g_free(table->newest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeriesTable, table_clear)

static ColumnIndex *column_index_of(const SeriesTable *table, const SeriesKey *series_key) {
    return &table->column_indices[series_key->id - table->batch->first];
}

static Series *series_at(const SeriesTable *table, guint column, guint context) {
    return &table->series[(gsize)(column - 1) * table->contexts + context];
}

static SeriesTable table_new(const SeriesScan *scan, const ScanBatch *batch) {
    SeriesTable table = {.scan = scan,
                         .batch = batch,
                         .contexts = scan->timeline->contexts->len,
                         .column_indices = g_new0(ColumnIndex, batch->last - batch->first + 1)};
    guint cells = 0;
    const SeriesKey *previous = NULL;
    EACH(const KeyChunk, chunk, batch->chunks) {
        for (guint i = 0; i < chunk->count; previous = chunk->series_keys[i++]) {
            cells += !previous || !series_keys_share_cell(previous, chunk->series_keys[i]);
            table.columns += !previous || series_key_order(previous, chunk->series_keys[i]) != 0;
            *column_index_of(&table, chunk->series_keys[i]) =
                (ColumnIndex){.column = table.columns, .cell = cells};
        }
    }
    table.series = g_new0(Series, (gsize)table.columns * table.contexts);
    table.newest = g_new0(NewestResult, (gsize)cells * table.contexts);
    return table;
}

/* The rule of results_current(), for readings that come newest first. */
static void add_row(SeriesTable *table, guint commit_index, const TimelineRun *visit,
                    const ResultRow *row) {
    const ColumnIndex *index = column_index_of(table, row->series_key);
    if (index->column == 0)
        return;
    NewestResult *newest =
        &table->newest[(gsize)(index->cell - 1) * table->contexts + visit->context];
    bool is_ok = row->state->status == STATUS_OK;
    if (newest->commit_index != commit_index + 1)
        *newest =
            (NewestResult){.run = visit->run, .commit_index = commit_index + 1, .is_ok = is_ok};
    else if (newest->run != visit->run && !(newest->is_ok && is_ok))
        return;

    Series *series = series_at(table, index->column, visit->context);
    if (!series->points)
        *series = (Series){.series_key = row->series_key,
                           .context = visit->context,
                           .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    else if (series_point(series, series->points->len - 1)->commit_index == commit_index)
        return;
    const Summary *summary = &row->summary;
    const Point point = {.value = summary->value,
                         .state = row->state,
                         .low = (float)summary->low,
                         .high = (float)summary->high,
                         .commit_index = commit_index};
    g_array_append_val(series->points, point);
}

static bool fill(SeriesTable *table, Store *store, GError **error) {
    const SeriesScan *scan = table->scan;
    const GArray *id_ranges = table->batch->id_ranges;
    STORE_HOLD(store);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    for (guint commit_index = 0; commit_index < scan->timeline->commits->len; commit_index++) {
        const GArray *runs = timeline_commit(scan->timeline, commit_index)->runs;
        for (guint i = runs->len; i-- > 0;) {
            const TimelineRun *visit = &g_array_index(runs, TimelineRun, i);
            g_array_set_size(rows, 0);
            for (guint k = 0;
                 k < id_ranges->len && filter_context(scan->filter, &visit->run->context); k++)
                if (!store_scan(store, scan->dictionary, visit->run,
                                g_array_index(id_ranges, IdRange, k), rows, error))
                    return false;
            for (guint k = rows->len; k-- > 0;)
                add_row(table, commit_index, visit, &g_array_index(rows, ResultRow, k));
        }
    }
    return true;
}

static int display_order(gconstpointer first, gconstpointer second) {
    const Series *a = *(const Series *const *)first, *b = *(const Series *const *)second;
    return cell_order(a->cell, b->cell);
}

static GPtrArray *gather_benchmark(const SeriesTable *table, const KeyChunk *chunk) {
    GPtrArray *all = g_ptr_array_new();
    g_autofree const Series **times = g_new0(const Series *, table->contexts);
    guint last = column_index_of(table, chunk->series_keys[chunk->count - 1])->column;
    for (guint column = column_index_of(table, chunk->series_keys[0])->column; column <= last;
         column++) {
        for (guint context = 0; context < table->contexts; context++) {
            Series *series = series_at(table, column, context);
            if (!series->points)
                continue;
            const SeriesKey *series_key = series->series_key;
            g_autoptr(cJSON) params = cJSON_Parse(series_key->params);
            series->cell = cell_from_params(
                series_point(series, series->points->len - 1)->state->benchmark, params);
            if (series_key_holds_statuses(series_key))
                times[context] = series;
            if (times[context] && series_keys_share_cell(times[context]->series_key, series_key))
                series->status_series = times[context];
            if (series->cell)
                g_ptr_array_add(all, series);
        }
    }
    g_ptr_array_sort(all, display_order);
    return all;
}

typedef struct {
    const SeriesScan *scan;
    const ScanPlan *batches;
} ScanArgs;

static bool scan_batch(Store *store, guint piece, void *data, GError **error) {
    const ScanArgs *args = data;
    const ScanBatch *batch = args->batches->batches->pdata[piece];
    g_auto(SeriesTable) table = table_new(args->scan, batch);
    if (!fill(&table, store, error))
        return false;
    EACH(const KeyChunk, chunk, batch->chunks) {
        g_autoptr(GPtrArray) series = gather_benchmark(&table, chunk);
        const BenchmarkSeries benchmark_series = {.number = chunk->number,
                                                  .benchmark = chunk->series_keys[0]->benchmark,
                                                  .series = series};
        if (series->len > 0 && !args->scan->visit(&benchmark_series, args->scan->data, error))
            return false;
    }
    return true;
}

bool series_for_each(const Store *store, const SeriesScan *scan, GError **error) {
    g_auto(ScanPlan) batches =
        scan_plan_make(scan->dictionary, scan->filter, scan->timeline->runs->len);
    return store_parallel_for(store, batches.batches->len, scan_batch,
                              &(ScanArgs){.scan = scan, .batches = &batches}, error);
}
