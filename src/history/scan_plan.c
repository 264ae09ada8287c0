#include "history/scan_plan.h"

#include "base/units.h"
#include "model/benchmark.h"
#include "model/record.h"

#include <string.h>

enum {
    CHUNK_KEYS = 256,      /* a chunk that has this many ends with its current cell */
    BATCH_POINTS = 500000, /* each takes 32 bytes, and each core holds one batch */
    BATCHES_PER_CORE = 2,  /* the least number, so that the cores share the work evenly */
    LONGEST_ID_GAP = 8     /* reading this many unwanted rows costs less than seeking again */
};

bool series_keys_share_cell(const SeriesKey *a, const SeriesKey *b) {
    return g_str_equal(a->benchmark, b->benchmark) && g_str_equal(a->params, b->params);
}

bool series_key_holds_statuses(const SeriesKey *key) {
    const Metric *metric = &key->metric;
    return g_str_equal(metric->name, METRIC_TIME) && g_str_equal(metric->unit, UNIT_SECONDS) &&
           metric->role == ROLE_PRIMARY && metric->better == BETTER_LOWER;
}

int series_key_order(const SeriesKey *a, const SeriesKey *b) {
    int order = strcmp(a->benchmark, b->benchmark);
    if (order == 0)
        order = strverscmp(a->params, b->params);
    if (order == 0)
        order = order_numbers(series_key_holds_statuses(b), series_key_holds_statuses(a));
    if (order == 0)
        order = metric_order(&a->metric, &b->metric);
    if (order == 0)
        order = strcmp(a->metric.unit, b->metric.unit);
    if (order == 0)
        order = order_numbers(a->metric.better, b->metric.better);
    return order;
}

static int order_keys(gconstpointer a, gconstpointer b) {
    return series_key_order(*(const SeriesKey *const *)a, *(const SeriesKey *const *)b);
}

static int order_by_least_id(gconstpointer first, gconstpointer second) {
    const KeyChunk *a = *(const KeyChunk *const *)first;
    const KeyChunk *b = *(const KeyChunk *const *)second;
    return order_numbers(a->least_id, b->least_id);
}

static int order_ids(gconstpointer a, gconstpointer b) {
    return order_numbers(*(const guint *)a, *(const guint *)b);
}

/* Returns the keys of the benchmarks that pass the filter, in series_key_order(). */
static GPtrArray *select_keys(const Dictionary *dictionary, const Filter *filter) {
    GPtrArray *keys = g_ptr_array_new();
    for (guint id = 1; id < dictionary->series_keys->len; id++) {
        SeriesKey *key = dictionary->series_keys->pdata[id];
        if (filter_benchmark(filter, &(Benchmark){.name = key->benchmark}))
            g_ptr_array_add(keys, key);
    }
    g_ptr_array_sort(keys, order_keys);
    return keys;
}

/* Whether the key that follows a chunk's last one belongs in that chunk too. */
static bool continues_chunk(const KeyChunk *chunk, const SeriesKey *key) {
    const SeriesKey *last = chunk->keys[chunk->count - 1];
    if (chunk->count >= CHUNK_KEYS)
        return series_keys_share_cell(last, key);
    return g_str_equal(last->benchmark, key->benchmark);
}

/* Returns the chunks in the order in which they lie in a run. The array does not free them. */
static GPtrArray *cut_into_chunks(const GPtrArray *sorted_keys) {
    const SeriesKey **keys = (const SeriesKey **)sorted_keys->pdata;
    GPtrArray *chunks = g_ptr_array_new();
    KeyChunk *chunk = NULL;
    for (guint i = 0; i < sorted_keys->len; i++) {
        if (!chunk || !continues_chunk(chunk, keys[i])) {
            chunk = g_new(KeyChunk, 1);
            *chunk = (KeyChunk){.number = chunks->len, .keys = &keys[i], .least_id = keys[i]->id};
            g_ptr_array_add(chunks, chunk);
        }
        chunk->count++;
        chunk->least_id = MIN(chunk->least_id, keys[i]->id);
    }
    g_ptr_array_sort(chunks, order_by_least_id);
    return chunks;
}

static void plan_id_ranges(ScanBatch *batch) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH(const KeyChunk, chunk, batch->chunks)
        for (guint i = 0; i < chunk->count; i++)
            g_array_append_val(ids, chunk->keys[i]->id);
    g_array_sort(ids, order_ids);

    guint first_id = g_array_index(ids, guint, 0);
    IdRange range = {.first = first_id, .last = first_id};
    for (guint i = 1; i < ids->len; i++) {
        guint id = g_array_index(ids, guint, i);
        if (id > range.last + LONGEST_ID_GAP) {
            g_array_append_val(batch->id_ranges, range);
            range.first = id;
        }
        range.last = id;
    }
    g_array_append_val(batch->id_ranges, range);
    batch->span = (IdRange){.first = first_id, .last = range.last};
}

static ScanBatch *scan_batch_new(void) {
    ScanBatch *batch = g_new(ScanBatch, 1);
    *batch = (ScanBatch){.chunks = g_ptr_array_new_with_free_func(g_free),
                         .id_ranges = g_array_new(FALSE, FALSE, sizeof(IdRange))};
    return batch;
}

static void scan_batch_free(ScanBatch *batch) {
    g_ptr_array_unref(batch->chunks);
    g_array_unref(batch->id_ranges);
    g_free(batch);
}

/* Returns the number of keys at which a batch is full. A key has at most one point for each run. */
static guint keys_per_batch(guint key_count, guint run_count) {
    guint within_memory = BATCH_POINTS / MAX(run_count, 1);
    guint even_share = key_count / (BATCHES_PER_CORE * g_get_num_processors());
    return MIN(within_memory, even_share);
}

ScanPlan scan_plan_make(const Dictionary *dictionary, const Filter *filter, guint run_count) {
    ScanPlan plan = {.batches = g_ptr_array_new_with_free_func((GDestroyNotify)scan_batch_free),
                     .sorted_keys = select_keys(dictionary, filter)};
    guint full_size = keys_per_batch(plan.sorted_keys->len, run_count);
    g_autoptr(GPtrArray) chunks = cut_into_chunks(plan.sorted_keys);
    ScanBatch *filling = NULL;
    guint size = 0;
    EACH(KeyChunk, chunk, chunks) {
        if (!filling || size >= full_size) {
            filling = scan_batch_new();
            g_ptr_array_add(plan.batches, filling);
            size = 0;
        }
        g_ptr_array_add(filling->chunks, chunk);
        size += chunk->count;
    }
    EACH(ScanBatch, batch, plan.batches)
        plan_id_ranges(batch);
    return plan;
}

void scan_plan_clear(ScanPlan *plan) {
    g_ptr_array_unref(plan->batches);
    g_ptr_array_unref(plan->sorted_keys);
}
