#include "history/scan_plan.h"

#include "base/units.h"

#include <string.h>

enum {
    CHUNK_KEYS = 256,
    BATCH_POINTS = 500000, /* of 32 bytes, on each core */
    BATCHES_PER_CORE = 2,
    LONGEST_SKIP = 8 /* reading so many rows in vain costs less than seeking again */
};

bool series_keys_share_cell(const SeriesKey *a, const SeriesKey *b) {
    return g_str_equal(a->benchmark, b->benchmark) && g_str_equal(a->params, b->params);
}

bool series_key_holds_statuses(const SeriesKey *series_key) {
    const Metric *metric = &series_key->metric;
    return g_str_equal(metric->name, METRIC_TIME) && g_str_equal(metric->unit, UNIT_SECONDS) &&
           metric->role == ROLE_PRIMARY && metric->better == BETTER_LOWER;
}

int series_key_order(const SeriesKey *a, const SeriesKey *b) {
    const int orders[] = {strcmp(a->benchmark, b->benchmark),
                          strverscmp(a->params, b->params),
                          series_key_holds_statuses(b) - series_key_holds_statuses(a),
                          metric_order(&a->metric, &b->metric),
                          strcmp(a->metric.unit, b->metric.unit),
                          (int)a->metric.better - (int)b->metric.better};
    gsize first = 0;
    while (first + 1 < G_N_ELEMENTS(orders) && orders[first] == 0)
        first++;
    return orders[first];
}

static int order_series_keys(gconstpointer a, gconstpointer b) {
    return series_key_order(*(const SeriesKey *const *)a, *(const SeriesKey *const *)b);
}

static int order_chunks(gconstpointer a, gconstpointer b) {
    return (int)(*(const KeyChunk *const *)a)->least - (int)(*(const KeyChunk *const *)b)->least;
}

static int order_ids(gconstpointer a, gconstpointer b) {
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

static GPtrArray *cut_chunks(const GPtrArray *sorted) {
    GPtrArray *chunks = g_ptr_array_new();
    KeyChunk *chunk = NULL;
    for (const SeriesKey **at = (const SeriesKey **)sorted->pdata;
         at && at < (const SeriesKey **)sorted->pdata + sorted->len; at++) {
        if (!chunk || !g_str_equal(at[-1]->benchmark, (*at)->benchmark) ||
            (chunk->count >= CHUNK_KEYS && !series_keys_share_cell(at[-1], *at))) {
            chunk = g_memdup2(
                &(KeyChunk){
                    .number = chunks->len, .series_keys = at, .count = 0, .least = (*at)->id},
                sizeof *chunk);
            g_ptr_array_add(chunks, chunk);
        }
        chunk->count++;
        chunk->least = MIN(chunk->least, (*at)->id);
    }
    g_ptr_array_sort(chunks, order_chunks);
    return chunks;
}

static void plan_id_ranges(ScanBatch *batch) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH(const KeyChunk, chunk, batch->chunks)
        for (guint i = 0; i < chunk->count; i++)
            g_array_append_val(ids, chunk->series_keys[i]->id);
    g_array_sort(ids, order_ids);
    batch->first = g_array_index(ids, guint, 0);
    for (guint i = 0; i < ids->len; i++) {
        guint id = g_array_index(ids, guint, i);
        if (i == 0 || id > batch->last + LONGEST_SKIP)
            g_array_append_vals(batch->id_ranges, &(IdRange){.first = id}, 1);
        batch->last = g_array_index(batch->id_ranges, IdRange, batch->id_ranges->len - 1).last = id;
    }
}

static void batch_free(ScanBatch *batch) {
    g_ptr_array_unref(batch->chunks);
    g_array_unref(batch->id_ranges);
    g_free(batch);
}

ScanPlan scan_plan_make(const Dictionary *dictionary, const Filter *filter, guint runs) {
    ScanPlan plan = {.batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
                     .series_keys = g_ptr_array_new()};
    for (guint id = 1; id < dictionary->series_keys->len; id++) {
        SeriesKey *series_key = dictionary->series_keys->pdata[id];
        if (filter_benchmark(filter, &(Benchmark){.name = series_key->benchmark}))
            g_ptr_array_add(plan.series_keys, series_key);
    }
    g_ptr_array_sort(plan.series_keys, order_series_keys);

    guint most = MIN(BATCH_POINTS / MAX(runs, 1),
                     plan.series_keys->len / (BATCHES_PER_CORE * g_get_num_processors())),
          size = 0;
    g_autoptr(GPtrArray) chunks = cut_chunks(plan.series_keys);
    ScanBatch *batch = NULL;
    EACH(KeyChunk, chunk, chunks) {
        if (!batch || size >= most) {
            batch = g_memdup2(&(ScanBatch){.chunks = g_ptr_array_new_with_free_func(g_free),
                                           .id_ranges = g_array_new(FALSE, FALSE, sizeof(IdRange))},
                              sizeof *batch);
            g_ptr_array_add(plan.batches, batch);
            size = 0;
        }
        g_ptr_array_add(batch->chunks, chunk);
        size += chunk->count;
    }
    EACH(ScanBatch, each, plan.batches)
        plan_id_ranges(each);
    return plan;
}

void scan_plan_clear(ScanPlan *batches) {
    g_ptr_array_unref(batches->batches);
    g_ptr_array_unref(batches->series_keys);
}
