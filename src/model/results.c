#include "model/results.h"

#include "model/benchmark.h"

static int order_results(gconstpointer a, gconstpointer b) {
    return result_order(*(const Result *const *)a, *(const Result *const *)b);
}

void results_sort(GPtrArray *results) {
    g_ptr_array_sort(results, order_results);
}

guint result_cell_hash(gconstpointer result) {
    return cell_hash(((const Result *)result)->cell);
}

gboolean result_cell_equal(gconstpointer a, gconstpointer b) {
    const Result *first = a, *second = b;
    return cell_equal(first->cell, second->cell) &&
           context_order(&first->run->context, &second->run->context) == 0;
}

GHashTable *run_results_by_cell(const Run *run) {
    GHashTable *by_cell =
        g_hash_table_new_full(cell_hash, cell_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH(Result, result, run->results) {
        GPtrArray *own = g_hash_table_lookup(by_cell, result->cell);
        if (!own) {
            own = g_ptr_array_new();
            g_hash_table_insert(by_cell, result->cell, own);
        }
        g_ptr_array_add(own, result);
    }
    return by_cell;
}

bool run_is_auxiliary(const Run *run) {
    return g_str_equal(run->purpose, PURPOSE_CALIBRATE) ||
           g_str_equal(run->purpose, PURPOSE_FIND) || g_str_equal(run->purpose, PURPOSE_SETTLE);
}

int run_precedence(const Run *run) {
    if (run->partial)
        return 0;
    return run_is_auxiliary(run) ? 1 : 2;
}

static int order_by_precedence(gconstpointer a, gconstpointer b) {
    return run_precedence(*(const Run *const *)a) - run_precedence(*(const Run *const *)b);
}

void runs_sort_by_precedence(GPtrArray *runs) {
    g_ptr_array_sort(runs, order_by_precedence);
}

static int paired_first(gconstpointer a, gconstpointer b) {
    const Run *first = *(const Run *const *)a, *second = *(const Run *const *)b;
    return (second->partner != NULL) - (first->partner != NULL);
}

void runs_put_paired_first(GPtrArray *runs) {
    g_ptr_array_sort(runs, paired_first);
}

static bool was_tried_again(const GPtrArray *runs, guint index) {
    const Context *context = &((const Run *)runs->pdata[index])->context;
    for (guint i = index + 1; i < runs->len; i++) {
        const Context *later = &((const Run *)runs->pdata[i])->context;
        if (g_str_equal(later->machine, context->machine) &&
            g_str_equal(later->environment, context->environment))
            return true;
    }
    return false;
}

bool runs_have_environment(const GPtrArray *runs, const char *machine, const char *environment) {
    EACH(const Run, run, runs)
        if (g_str_equal(run->context.machine, machine) &&
            g_str_equal(run->context.environment, environment))
            return true;
    return false;
}

GPtrArray *runs_with_failed_build(const GPtrArray *runs) {
    GPtrArray *unbuilt = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++)
        if (((const Run *)runs->pdata[i])->failure && !was_tried_again(runs, i))
            g_ptr_array_add(unbuilt, runs->pdata[i]);
    return unbuilt;
}

GPtrArray *results_current(const GPtrArray *results) {
    GPtrArray *current = g_ptr_array_new();
    g_autoptr(GHashTable) series = g_hash_table_new(series_hash, series_equal);
    g_autoptr(GHashTable) newest = g_hash_table_new(result_cell_hash, result_cell_equal);
    for (guint i = results->len; i-- > 0;) {
        Result *result = results->pdata[i];
        const Result *later = g_hash_table_lookup(newest, result);
        if (!later)
            g_hash_table_add(newest, result);
        bool is_hidden = later && later->run != result->run &&
                         status_hides_earlier(later->status, result->status);
        if (!is_hidden && !g_hash_table_contains(series, result)) {
            g_hash_table_add(series, result);
            g_ptr_array_add(current, result);
        }
    }
    return current;
}
