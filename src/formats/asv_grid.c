#include "formats/asv_grid.h"

#include "base/json.h"
#include "base/units.h"
#include "model/benchmark.h"
#include "model/record.h"

#include <string.h>

/* A benchmarks.json, in which asv describes the benchmarks of the latest suite. */
typedef struct {
    cJSON *json;         /* NULL if the file is absent or malformed */
    GHashTable *by_name; /* a benchmark's name -> its description in `json` */
    GError *error;       /* why it could not be read, or NULL */
} BenchmarksFile;

static void benchmarks_file_free(BenchmarksFile *file) {
    cJSON_Delete(file->json);
    g_hash_table_unref(file->by_name);
    g_clear_error(&file->error);
    g_free(file);
}

static void grid_free(AsvGrid *grid) {
    g_ptr_array_unref(grid->cells);
    metric_clear(&grid->metric);
    g_free(grid);
}

static const BenchmarksFile *load_benchmarks_file(ImportCache *cache, const char *results_file) {
    g_autofree char *whole = g_canonicalize_filename(results_file, NULL);
    g_autofree char *path = g_canonicalize_filename("../../benchmarks.json", whole);
    GHashTable *files =
        import_cache_table(cache, "asv benchmarks.json", (GDestroyNotify)benchmarks_file_free);
    BenchmarksFile *file = g_hash_table_lookup(files, path);
    if (file)
        return file;
    file = g_new0(BenchmarksFile, 1);
    file->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        file->json = json_read_file(path, path, &file->error);
    EACH_JSON(description, file->json)
        if (description->string)
            g_hash_table_insert(file->by_name, description->string, (void *)description);
    g_hash_table_insert(files, g_steal_pointer(&path), file);
    return file;
}

/* asv decides the kind of a benchmark by how its function's name starts. The metrics must get the
 * same names as in src/worker/bstore_asv_worker.py. */
static void name_metric(AsvGrid *grid, const char *benchmark, const cJSON *description) {
    static const struct {
        const char *prefixes[2], *metric, *unit;
    } KINDS[] = {
        {.prefixes = {"time", "Time"}, .metric = METRIC_TIME, .unit = UNIT_SECONDS},
        {.prefixes = {"peakmem_", "PeakMem"}, .metric = "peak_memory", .unit = UNIT_BYTES},
        {.prefixes = {"mem_", "Mem"}, .metric = "memory", .unit = UNIT_BYTES},
        {.prefixes = {"", ""}, .metric = "value", .unit = "unit"},
    };
    const char *dot = strrchr(benchmark, '.'), *function = dot ? dot + 1 : benchmark;
    gsize kind = 0;
    while (!g_str_has_prefix(function, KINDS[kind].prefixes[0]) &&
           !g_str_has_prefix(function, KINDS[kind].prefixes[1]))
        kind++;
    const char *written = json_text(description, "unit");
    grid->factor = 1;
    char *unit = units_normalise(written ? written : KINDS[kind].unit, &grid->factor);
    grid->metric = (Metric){.name = g_strdup(KINDS[kind].metric),
                            .unit = unit,
                            .better = units_is_rate(unit) ? BETTER_HIGHER : BETTER_LOWER};
}

/* Turns Python's repr() of a value into an axis value. It drops an object's address, so that
 * "<function f at 0x7f00>" becomes "<function f>". With `unquotes`, "'f32'" becomes "f32". */
static char *plain_value(const char *repr, bool unquotes) {
    const char *quoted = repr[0] == 'u' ? repr + 1 : repr; /* Python 2 writes u'text' */
    gsize length = strlen(quoted);
    if (unquotes && length >= 2 && strchr("'\"", *quoted) && quoted[length - 1] == *quoted)
        return g_strndup(quoted + 1, length - 2);

    const char *address = *repr == '<' ? g_strrstr(repr, " at 0x") : NULL;
    if (address) {
        const char *digits = address + strlen(" at 0x");
        if (g_str_equal(digits + strspn(digits, "0123456789abcdefABCDEF"), ">"))
            return g_strdup_printf("%.*s>", (int)(address - repr), repr);
    }
    return g_strdup(repr);
}

/* How often one value occurs on an axis, and how many of those have been numbered so far. */
typedef struct {
    guint total, numbered;
} Occurrences;

/* Returns an array of the plain values of one axis. With `unquotes`, returns NULL if two would be
 * equal, as 1 and '1' would. Without it, equal values are numbered, as asv does. */
static cJSON *plain_values(const cJSON *reprs, bool unquotes) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    EACH_JSON(repr, reprs) {
        char *value = plain_value(repr->valuestring ? repr->valuestring : "None", unquotes);
        g_ptr_array_add(values, value);
        if (!g_hash_table_contains(counts, value))
            g_hash_table_insert(counts, g_strdup(value), g_new0(Occurrences, 1));
        Occurrences *count = g_hash_table_lookup(counts, value);
        count->total++;
    }
    if (unquotes && g_hash_table_size(counts) < values->len)
        return NULL;
    cJSON *array = cJSON_CreateArray();
    EACH(const char, value, values) {
        Occurrences *count = g_hash_table_lookup(counts, value);
        g_autofree char *numbered =
            count->total > 1 ? g_strdup_printf("%s (%u)", value, count->numbered++) : NULL;
        cJSON_AddItemToArray(array, cJSON_CreateString(numbered ? numbered : value));
    }
    return array;
}

static bool share_a_value(const cJSON *reprs, const cJSON *others) {
    EACH_JSON(repr, reprs)
        EACH_JSON(other, others)
            if (cJSON_Compare(repr, other, true))
                return true;
    return false;
}

/* Returns the index that the result file's axis at `position` has in the latest suite, whose axes
 * may have changed order since. An axis is recognised by sharing a value. */
static int latest_position(const cJSON *params, const cJSON *latest, int position) {
    const cJSON *reprs = cJSON_GetArrayItem(params, position);
    if (share_a_value(reprs, cJSON_GetArrayItem(latest, position)))
        return position;
    int count = cJSON_GetArraySize(params), found = position;
    for (int other = 0; other < count; other++) {
        const cJSON *candidate = cJSON_GetArrayItem(latest, other);
        if (share_a_value(reprs, candidate) &&
            !share_a_value(cJSON_GetArrayItem(params, other), candidate))
            found = other;
    }
    return found;
}

/* Lends the axis's name from benchmarks.json. Returns NULL if the benchmark has more or fewer axes
 * there, since the names then cannot be matched. */
static const char *name_axis(const cJSON *description, const cJSON *params, int position) {
    const cJSON *names = json_get(description, "param_names");
    if (cJSON_GetArraySize(names) != cJSON_GetArraySize(params))
        return NULL;
    int index = latest_position(params, json_get(description, "params"), position);
    return cJSON_GetStringValue(cJSON_GetArrayItem(names, index));
}

static cJSON *make_declaration(const char *name, const char *version, const cJSON *params,
                               const cJSON *description) {
    cJSON *declaration = cJSON_CreateObject();
    json_put_text(declaration, "name", name);
    json_put_text(declaration, "version", version && *version ? version : NULL);
    cJSON *axes = cJSON_AddObjectToObject(declaration, "params");
    int number = 0;
    EACH_JSON(reprs, params) {
        const char *own = name_axis(description, params, number++);
        g_autofree char *numbered = g_strdup_printf("param%d", number);
        cJSON *values = plain_values(reprs, true);
        cJSON_AddItemToObject(axes, own && *own && !json_get(axes, own) ? own : numbered,
                              values ? values : plain_values(reprs, false));
    }
    return declaration;
}

/* benchmarks.json has the code of only the benchmark's latest version. */
static void describe_benchmark(Benchmark *benchmark, const cJSON *description) {
    const char *pretty_name = json_text(description, "pretty_name");
    const char *code = json_text(description, "code");
    if (pretty_name && *pretty_name)
        benchmark->pretty_name = g_strdup(pretty_name);
    if (code && *code && g_strcmp0(benchmark->version, json_text(description, "version")) == 0)
        benchmark->source = g_strdup(code);
}

static AsvGrid *make_grid(ImportCache *cache, ImportBuilder *builder, const cJSON *entry,
                          const char *version, const cJSON *params) {
    const BenchmarksFile *file = load_benchmarks_file(cache, builder->path);
    if (file->error) {
        import_fail(builder, 0, "its axes and units are told by a file that is damaged: %s",
                    file->error->message);
        return NULL;
    }
    const cJSON *description = g_hash_table_lookup(file->by_name, entry->string);
    g_autoptr(cJSON) declaration = make_declaration(entry->string, version, params, description);
    g_autofree char *position = g_strdup_printf("%s:%d", builder->path, json_line(entry));
    g_autoptr(Benchmark) benchmark = benchmark_from_json(declaration, position, &builder->failure);
    if (!benchmark)
        return NULL;
    describe_benchmark(benchmark, description);
    AsvGrid *grid = g_new(AsvGrid, 1);
    grid->cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_unref);
    for (guint i = 0; i < benchmark_cell_count(benchmark); i++)
        g_ptr_array_add(grid->cells, cell_new(benchmark, i));
    name_metric(grid, entry->string, description);
    grid->is_guessed =
        !file->json && (json_first(params) || g_str_equal(grid->metric.unit, "unit"));
    return grid;
}

/* Returns a text that holds all that a grid is made from: the folder of the result file, and the
 * benchmark's name, version and values. Control characters separate the parts. */
static char *grid_key(const char *path, const char *name, const char *version,
                      const cJSON *params) {
    const char *slash = strrchr(path, '/');
    GString *key = g_string_new_len(path, slash ? slash - path : 0);
    g_string_append(g_string_append_c(key, '\1'), name);
    g_string_append(g_string_append_c(key, '\1'), version ? version : "");
    EACH_JSON(reprs, params) {
        g_string_append_c(key, '\1');
        EACH_JSON(repr, reprs)
            g_string_append(g_string_append_c(key, '\2'),
                            repr->valuestring ? repr->valuestring : "");
    }
    return g_string_free(key, FALSE);
}

const AsvGrid *asv_grid(ImportCache *cache, ImportBuilder *builder, const cJSON *entry,
                        const char *version, const cJSON *params) {
    g_autofree char *key = grid_key(builder->path, entry->string, version, params);
    LOCK(&cache->lock);
    GHashTable *grids = import_cache_table(cache, "asv grids", (GDestroyNotify)grid_free);
    AsvGrid *grid = g_hash_table_lookup(grids, key);
    if (grid)
        return grid;
    grid = make_grid(cache, builder, entry, version, params);
    if (grid)
        g_hash_table_insert(grids, g_steal_pointer(&key), grid);
    return grid;
}
