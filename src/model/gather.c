/* Makes benchmarks of cells that were met one by one. */
#include "model/benchmark.h"

static char *shape_of(const Benchmark *benchmark) {
    g_autofree const char **axes = benchmark_axis_names(benchmark);
    g_autoptr(cJSON) shape = cJSON_CreateObject();
    json_put_texts(shape, benchmark->name, axes);
    return json_print(shape);
}

/* NULL when so many values would span too many cells. */
static Benchmark *span(const GPtrArray *cells, const GArray *positions) {
    const Benchmark *first =
        ((const Cell *)cells->pdata[g_array_index(positions, guint, 0)])->benchmark;
    g_autoptr(cJSON) declaration = benchmark_to_json(first);
    guint axis = 0;
    for (cJSON *values = json_get(declaration, "params")->child; values;
         values = values->next, axis++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < positions->len; i++) {
            const char *value = cell_value(cells->pdata[g_array_index(positions, guint, i)], axis);
            if (g_hash_table_add(seen, (void *)value) && i > 0)
                cJSON_AddItemToArray(values, cJSON_CreateString(value));
        }
    }
    return benchmark_from_json(declaration, "", NULL);
}

void cells_gather(GPtrArray *cells) {
    g_autoptr(GHashTable) shapes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < cells->len; i++) {
        g_autofree char *shape = shape_of(((const Cell *)cells->pdata[i])->benchmark);
        if (!g_hash_table_contains(shapes, shape))
            g_hash_table_insert(shapes, g_strdup(shape), g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(g_hash_table_lookup(shapes, shape), i);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, shapes);
    for (GArray *positions = NULL; g_hash_table_iter_next(&each, NULL, (void **)&positions);) {
        g_autoptr(Benchmark) benchmark = span(cells, positions);
        for (guint i = 0; benchmark && i < positions->len; i++) {
            Cell **cell = (Cell **)&cells->pdata[g_array_index(positions, guint, i)];
            g_autoptr(cJSON) params = cell_params_json(*cell);
            cell_unref(*cell);
            *cell = cell_from_params(benchmark, params);
        }
    }
}
