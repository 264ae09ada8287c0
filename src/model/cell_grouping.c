#include "model/cell_grouping.h"

#include "base/json.h"

/* Returns a text that holds the names of the benchmark and of its axes. */
static char *group_key(const Benchmark *benchmark) {
    g_autofree const char **axes = benchmark_axis_names(benchmark);
    g_autoptr(cJSON) key = cJSON_CreateObject();
    json_put_texts(key, benchmark->name, axes);
    return json_print(key);
}

/* A group is an array of `Cell **`, which point into the caller's array. Returns NULL where the
 * benchmark would have too many cells. */
static Benchmark *benchmark_of_group(const GPtrArray *group) {
    const Cell *first = *(Cell **)group->pdata[0];
    g_autoptr(cJSON) declaration = benchmark_to_json(first->benchmark);
    cJSON *values = json_get(declaration, "params")->child;
    for (guint axis = 0; values; axis++, values = values->next) {
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_add(seen, (void *)cell_value(first, axis));
        for (guint i = 0; i < group->len; i++) {
            Cell **cell = group->pdata[i];
            const char *value = cell_value(*cell, axis);
            if (g_hash_table_add(seen, (void *)value))
                cJSON_AddItemToArray(values, cJSON_CreateString(value));
        }
    }
    return benchmark_from_json(declaration, "", NULL);
}

static void share_one_benchmark(const GPtrArray *group) {
    g_autoptr(Benchmark) benchmark = benchmark_of_group(group);
    if (!benchmark)
        return;
    for (guint i = 0; i < group->len; i++) {
        Cell **cell = group->pdata[i];
        g_autoptr(cJSON) params = cell_params_json(*cell);
        cell_unref(*cell);
        *cell = cell_from_params(benchmark, params);
    }
}

void cells_group_into_benchmarks(GPtrArray *cells) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        g_autofree char *key = group_key(cell->benchmark);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, &cells->pdata[i]);
    }
    EACH(const GPtrArray, group, groups)
        share_one_benchmark(group);
}
