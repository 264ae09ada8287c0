#include "model/benchmark.h"

#include "base/json.h"
#include "base/text.h"
#include "model/axis_numbers.h"

#include <string.h>

static void axis_free(void *data) {
    Axis *axis = data;
    g_free(axis->name);
    g_strfreev(axis->values);
    g_free(axis->default_value);
    g_hash_table_unref(axis->positions);
    g_free(axis);
}

static Axis *axis_at(const Benchmark *benchmark, guint index) {
    return g_ptr_array_index(benchmark->axes, index);
}

int axis_find_value(const Axis *axis, const char *value) {
    return value ? GPOINTER_TO_INT(g_hash_table_lookup(axis->positions, value)) - 1 : -1;
}

bool axis_has_match(const Axis *axis, const char *pattern) {
    for (char **value = axis->values; *value; value++)
        if (axis_value_matches(*value, pattern))
            return true;
    return false;
}

int benchmark_find_axis(const Benchmark *benchmark, const char *name) {
    for (guint i = 0; i < benchmark->axes->len; i++)
        if (g_str_equal(axis_at(benchmark, i)->name, name))
            return (int)i;
    return -1;
}

const char **benchmark_axis_names(const Benchmark *benchmark) {
    const char **names = g_new0(const char *, benchmark->axes->len + 1);
    for (guint i = 0; i < benchmark->axes->len; i++)
        names[i] = axis_at(benchmark, i)->name;
    return names;
}

guint benchmark_cell_count(const Benchmark *benchmark) {
    guint count = 1;
    EACH(const Axis, axis, benchmark->axes)
        count *= axis->count;
    return count;
}

bool benchmark_has_size_axes(const Benchmark *benchmark) {
    EACH(const Axis, axis, benchmark->axes)
        if (axis->is_size)
            return true;
    return false;
}

static bool read_axis(const Reader *reader, const cJSON *values, Axis *axis) {
    FieldRead *read = reader->is_strict && cJSON_IsObject(values) ? read_axis_numbers : read_texts;
    if (!read(reader, values, &axis->values))
        return false;
    for (char **value = axis->values; *value; value++) {
        if (strlen(*value) > LIMIT_NAME_BYTES)
            return reader_fail(reader, values, "a value of %zu bytes is over the limit of %d",
                               strlen(*value), LIMIT_NAME_BYTES);
        axis->count++;
        if (!g_hash_table_insert(axis->positions, *value, GUINT_TO_POINTER(axis->count)))
            return reader_fail(reader, values, "axis \"%s\" has \"%s\" twice; keep one", axis->name,
                               *value);
    }
    if (axis->count == 0)
        return reader_expect(reader, values, "a list of at least one value");
    return true;
}

static bool read_params(const Reader *reader, const cJSON *params, void *target) {
    Benchmark *benchmark = target;
    if (!reader_check_object(reader, params))
        return false;
    if (cJSON_GetArraySize(params) > LIMIT_AXES)
        return reader_fail(reader, params, "\"%s\" has %d axes, over the limit of %d; drop some",
                           benchmark->name, cJSON_GetArraySize(params), LIMIT_AXES);
    double cells = 1;
    EACH_JSON(values, params) {
        Axis *axis = g_new0(Axis, 1);
        axis->name = g_strdup(values->string);
        axis->positions = g_hash_table_new(g_str_hash, g_str_equal);
        g_ptr_array_add(benchmark->axes, axis);
        if (!read_axis(reader, values, axis))
            return false;
        cells *= axis->count;
    }
    if (cells <= LIMIT_CELLS)
        return true;
    return reader_fail(reader, params, "\"%s\" has %.0f cells, over the limit of %d; drop values",
                       benchmark->name, cells, LIMIT_CELLS);
}

static bool read_size_axes(const Reader *reader, const cJSON *value, void *target) {
    Benchmark *benchmark = target;
    g_auto(GStrv) names = NULL;
    g_autofree const char **known = benchmark_axis_names(benchmark);
    if (!read_texts(reader, value, &names) || !reader_choices(reader, value, "axis", names, known))
        return false;
    EACH(Axis, axis, benchmark->axes)
        axis->is_size = g_strv_contains((const char *const *)names, axis->name);
    return true;
}

static bool read_defaults(const Reader *reader, const cJSON *defaults, void *target) {
    Benchmark *benchmark = target;
    g_autofree const char **known = benchmark_axis_names(benchmark);
    if (!reader_check_object(reader, defaults))
        return false;
    EACH_JSON(value, defaults) {
        int position = benchmark_find_axis(benchmark, value->string);
        if (position < 0)
            return reader_unknown(reader, value, "axis", value->string, known);
        Axis *axis = axis_at(benchmark, (guint)position);
        if (!read_text(reader, value, &axis->default_value) ||
            !reader_choices(reader, value, "value", (char *[]){axis->default_value, NULL},
                            (const char *const *)axis->values))
            return false;
    }
    return true;
}

const Field BENCHMARK_FIELDS[] = {
    {.key = "name", .read = read_name, .offset = offsetof(Benchmark, name), .required = true},
    {.key = "params", .read = read_params},
    {.key = "size_axes", .read = read_size_axes},
    {.key = "defaults", .read = read_defaults},
    {.key = "version", .read = read_name, .offset = offsetof(Benchmark, version)},
    {.key = "boundary", .read = read_text, .offset = offsetof(Benchmark, boundary)},
    {.key = "cache", .read = read_text, .offset = offsetof(Benchmark, cache)},
    {.key = "reference", .read = read_text, .offset = offsetof(Benchmark, reference)},
    {.key = "pretty_name",
     .read = read_text,
     .offset = offsetof(Benchmark, pretty_name),
     .is_later = true},
    {.key = "source", .read = read_text, .offset = offsetof(Benchmark, source), .is_later = true},
    {0},
};

Benchmark *benchmark_new(const char *name) {
    Benchmark *benchmark = g_atomic_rc_box_new0(Benchmark);
    benchmark->name = g_strdup(name);
    benchmark->axes = g_ptr_array_new_with_free_func(axis_free);
    return benchmark;
}

Benchmark *benchmark_with_one_cell(const Reader *reader, const char *name, const cJSON *params) {
    g_autoptr(Benchmark) benchmark = benchmark_new(name);
    if (!read_params(reader, params, benchmark))
        return NULL;
    if (benchmark_cell_count(benchmark) == 1)
        return g_steal_pointer(&benchmark);
    reader_expect(reader, params, "one value for each axis");
    return NULL;
}

Benchmark *benchmark_ref(Benchmark *benchmark) {
    return g_atomic_rc_box_acquire(benchmark);
}

static void benchmark_clear(void *data) {
    Benchmark *benchmark = data;
    g_free(benchmark->name);
    g_ptr_array_unref(benchmark->axes);
    g_free(benchmark->version);
    g_free(benchmark->boundary);
    g_free(benchmark->cache);
    g_free(benchmark->reference);
    g_free(benchmark->pretty_name);
    g_free(benchmark->source);
}

void benchmark_unref(Benchmark *benchmark) {
    g_atomic_rc_box_release_full(benchmark, benchmark_clear);
}

Benchmark *benchmark_from_json(const cJSON *object, const char *origin, GError **error) {
    g_autoptr(Benchmark) benchmark = benchmark_new(NULL);
    Reader reader = {.origin = origin, .error = error};
    if (!fields_read(&reader, object, BENCHMARK_FIELDS, benchmark))
        return NULL;
    return g_steal_pointer(&benchmark);
}

cJSON *benchmark_to_json(const Benchmark *benchmark) {
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "name", benchmark->name);
    cJSON *params = cJSON_AddObjectToObject(object, "params");
    cJSON *size_axes = cJSON_AddArrayToObject(object, "size_axes");
    cJSON *defaults = cJSON_AddObjectToObject(object, "defaults");
    EACH(const Axis, axis, benchmark->axes) {
        json_put_texts(params, axis->name, (const char *const *)axis->values);
        if (axis->is_size)
            cJSON_AddItemToArray(size_axes, cJSON_CreateString(axis->name));
        if (axis->default_value)
            json_put_text(defaults, axis->name, axis->default_value);
    }
    json_put_text(object, "version", benchmark->version);
    json_put_text(object, "boundary", benchmark->boundary);
    json_put_text(object, "cache", benchmark->cache);
    json_put_text(object, "reference", benchmark->reference);
    /* Format 1 has neither of these. */
    if (benchmark->pretty_name)
        json_put_text(object, "pretty_name", benchmark->pretty_name);
    if (benchmark->source)
        json_put_text(object, "source", benchmark->source);
    return object;
}

static Cell *cell_allocate(Benchmark *benchmark) {
    Cell *cell = g_atomic_rc_box_alloc0(sizeof(Cell) + benchmark->axes->len * sizeof(guint));
    cell->benchmark = benchmark_ref(benchmark);
    return cell;
}

static int order_axes(const void *a, const void *b, void *benchmark) {
    return strcmp(axis_at(benchmark, *(const guint *)a)->name,
                  axis_at(benchmark, *(const guint *)b)->name);
}

/* Sets `params` from the positions, and returns the cell. Default values are left out, so that
 * adding an axis with a default does not change the identity of earlier results. */
static Cell *cell_set_params(Cell *cell) {
    guint count = cell->benchmark->axes->len;
    g_autofree guint *sorted = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        sorted[i] = i;
    g_qsort_with_data(sorted, (int)count, sizeof *sorted, order_axes, cell->benchmark);

    g_autoptr(cJSON) params = cJSON_CreateObject();
    for (guint i = 0; i < count; i++) {
        const Axis *axis = axis_at(cell->benchmark, sorted[i]);
        if (g_strcmp0(axis->default_value, cell_value(cell, sorted[i])) != 0)
            cJSON_AddStringToObject(params, axis->name, cell_value(cell, sorted[i]));
    }
    cell->params = json_print(params);
    cell->hash = g_str_hash(cell->benchmark->name) * 31 + g_str_hash(cell->params);
    return cell;
}

Cell *cell_new(Benchmark *benchmark, guint index) {
    Cell *cell = cell_allocate(benchmark);
    for (guint i = benchmark->axes->len; i-- > 0;) {
        cell->positions[i] = index % axis_at(benchmark, i)->count;
        index /= axis_at(benchmark, i)->count;
    }
    return cell_set_params(cell);
}

Cell *cell_from_params(Benchmark *benchmark, const cJSON *params) {
    g_autoptr(Cell) cell = cell_allocate(benchmark);
    for (guint i = 0; i < benchmark->axes->len; i++) {
        const Axis *axis = axis_at(benchmark, i);
        const char *value = json_text(params, axis->name);
        int position = axis_find_value(axis, value ? value : axis->default_value);
        if (position < 0)
            return NULL;
        cell->positions[i] = (guint)position;
    }
    return cell_set_params(g_steal_pointer(&cell));
}

Cell *cell_ref(Cell *cell) {
    return g_atomic_rc_box_acquire(cell);
}

static void cell_clear(void *data) {
    Cell *cell = data;
    benchmark_unref(cell->benchmark);
    g_free(cell->params);
}

void cell_unref(Cell *cell) {
    g_atomic_rc_box_release_full(cell, cell_clear);
}

const char *cell_value(const Cell *cell, guint axis) {
    return axis_at(cell->benchmark, axis)->values[cell->positions[axis]];
}

cJSON *cell_params_json(const Cell *cell) {
    cJSON *params = cJSON_CreateObject();
    for (guint i = 0; i < cell->benchmark->axes->len; i++)
        json_put_text(params, axis_at(cell->benchmark, i)->name, cell_value(cell, i));
    return params;
}

char *cell_label(const Cell *cell) {
    return cell_label_without(cell, NULL);
}

char *cell_label_without(const Cell *cell, const char *axis) {
    GString *label = g_string_new(cell->benchmark->name);
    for (guint i = 0; i < cell->benchmark->axes->len; i++)
        if (g_strcmp0(axis_at(cell->benchmark, i)->name, axis) != 0)
            g_string_append_printf(label, " %s=%s", axis_at(cell->benchmark, i)->name,
                                   cell_value(cell, i));
    return g_string_free(label, FALSE);
}

guint cell_hash(gconstpointer cell) {
    return ((const Cell *)cell)->hash;
}

gboolean cell_equal(gconstpointer a, gconstpointer b) {
    const Cell *left = a;
    const Cell *right = b;
    return g_str_equal(left->benchmark->name, right->benchmark->name) &&
           g_str_equal(left->params, right->params);
}

int cell_order(const Cell *a, const Cell *b) {
    int order = strcmp(a->benchmark->name, b->benchmark->name);
    if (order == 0)
        order = (int)a->benchmark->axes->len - (int)b->benchmark->axes->len;
    for (guint i = 0; order == 0 && i < a->benchmark->axes->len; i++)
        order = (int)a->positions[i] - (int)b->positions[i];
    return order ? order : strverscmp(a->params, b->params);
}
