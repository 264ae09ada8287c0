#include "publish/series_data.h"

#include "publish/overview_data.h"
#include "publish/redact.h"

/* What is left of a sheet once its file is written. */
typedef struct {
    guint number;
    const char *benchmark;
    char *file;
    cJSON *rows; /* of the overview: an array for each branch */
} SeriesFileEntry;

static void stub_clear(void *file_entry) {
    g_free(((SeriesFileEntry *)file_entry)->file);
    cJSON_Delete(((SeriesFileEntry *)file_entry)->rows);
}

static int order_stubs(gconstpointer a, gconstpointer b) {
    return (int)((const SeriesFileEntry *)a)->number - (int)((const SeriesFileEntry *)b)->number;
}

typedef struct {
    const SiteWriter *writer;
    GArray *file_entries;
    GMutex mutex;
} SeriesFiles;

/* The states of one sheet, numbered as they come. */
typedef struct {
    const SiteWriter *writer;
    cJSON *objects;
    GHashTable *positions; /* State -> its place + 1 */
} States;

static int place_of(const States *states, const ResultState *state) {
    int position = GPOINTER_TO_INT(g_hash_table_lookup(states->positions, state));
    if (position > 0)
        return position - 1;
    cJSON *object = json_append_object(states->objects);
    json_put_text(object, "status", STATUS_NAMES[state->status]);
    json_put_text(object, "reason", states->writer->redacts ? redact_reason(state) : state->reason);
    json_put_text(object, "qualification", QUALIFICATION_NAMES[state->qualification]);
    json_put_text(object, "version", state->benchmark->version);
    position = (int)g_hash_table_size(states->positions);
    g_hash_table_insert(states->positions, (void *)state, GINT_TO_POINTER(position + 1));
    return position;
}

static void put_points(cJSON *object, const Series *series, const States *states) {
    g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(int)),
                      positions = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree float *numbers = g_new(float, (gsize)3 * series->points->len);
    float *next = numbers;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        rle_add(measured, (int)point->commit_index, 1);
        rle_add(positions, place_of(states, point->state), 0);
        *next++ = (float)point->value;
        *next++ = point->low;
        *next++ = point->high;
    }
    cJSON_AddItemToObject(object, "moments", rle_to_json(measured));
    cJSON_AddItemToObject(object, "states", rle_to_json(positions));
    cJSON_AddItemToObject(object, "numbers",
                          bytes_to_json(numbers, (gsize)(next - numbers) * sizeof(float)));
}

static void put_series(cJSON *object, const Series *series, const GArray *change_points) {
    const Metric *metric = &series->series_key->metric;
    cJSON_AddItemToObject(object, "params", cell_params_json(series->cell));
    json_put_number(object, "context", series->context);
    json_put_text(object, "metric", metric->name);
    json_put_text(object, "unit", metric->unit);
    json_put_text(object, "better", BETTER_NAMES[metric->better]);
    json_put_text(object, "role", ROLE_NAMES[metric->role]);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < change_points->len; i++)
        overview_put_step(put_array(steps), &g_array_index(change_points, ChangePoint, i));
}

/* As its latest commit declares it. */
static cJSON *describe(const BenchmarkSeries *benchmark_series) {
    const Point *latest = NULL;
    EACH(const Series, series, benchmark_series->series) {
        const Point *last = series_point(series, series->points->len - 1);
        latest = latest && latest->commit_index >= last->commit_index ? latest : last;
    }
    return latest ? benchmark_to_json(latest->state->benchmark) : NULL;
}

static bool write_sheet(const BenchmarkSeries *benchmark_series, void *data, GError **error) {
    SeriesFiles *series_files = data;
    const SiteWriter *writer = series_files->writer;
    cJSON *document = cJSON_CreateObject(), *objects = cJSON_AddArrayToObject(document, "series");
    cJSON_AddItemToObject(document, "benchmark", describe(benchmark_series));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    const States states = {.writer = writer,
                           .objects = cJSON_AddArrayToObject(document, "states"),
                           .positions = positions};
    g_autoptr(GPtrArray) all_shifts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    EACH(const Series, series, benchmark_series->series) {
        GArray *change_points = change_point_array_new();
        if (regressions_watch(series))
            change_detector_search(writer->regressions->detector, series, change_points);
        cJSON *object = json_append_object(objects);
        put_series(object, series, change_points);
        put_points(object, series, &states);
        g_ptr_array_add(all_shifts, change_points);
    }
    const SeriesFileEntry file_entry = {.number = benchmark_series->number,
                                        .benchmark = benchmark_series->benchmark,
                                        .file = data_file_add(writer, "series", document, error),
                                        .rows =
                                            overview_rows(writer, benchmark_series, all_shifts)};
    EACH(GArray, change_points, all_shifts)
        regressions_add(writer->regressions, change_points);
    LOCK(&series_files->mutex);
    g_array_append_val(series_files->file_entries, file_entry);
    return file_entry.file != NULL;
}

static void list_benchmarks(const GArray *file_entries, cJSON *benchmarks) {
    cJSON *files = NULL;
    for (const SeriesFileEntry *first = (const SeriesFileEntry *)file_entries->data,
                               *file_entry = first;
         file_entry && file_entry < first + file_entries->len; file_entry++) {
        if (file_entry == first || !g_str_equal(file_entry->benchmark, file_entry[-1].benchmark)) {
            files = put_array(benchmarks);
            put_text(files, file_entry->benchmark);
        }
        put_text(files, file_entry->file);
    }
}

/* Takes the first array of each stub's rows. */
static bool write_overview(const SiteWriter *writer, GArray *file_entries, const Branch *branch,
                           cJSON *object, GError **error) {
    cJSON *overview = cJSON_CreateArray();
    for (guint i = 0; i < file_entries->len; i++) {
        const SeriesFileEntry *file_entry = &g_array_index(file_entries, SeriesFileEntry, i);
        cJSON *pair = put_array(overview);
        put_text(pair, file_entry->benchmark);
        cJSON_AddItemToArray(pair, cJSON_DetachItemFromArray(file_entry->rows, 0));
    }
    g_autofree char *file = data_file_add(writer, "overview", overview, error);
    json_put_text(object, "name", branch->name);
    json_put_number(object, "fork", branch->fork);
    json_put_text(object, "overview", file);
    return file != NULL;
}

bool series_data_write(const SiteWriter *writer, cJSON *index, GError **error) {
    g_autoptr(GArray) file_entries = g_array_new(FALSE, FALSE, sizeof(SeriesFileEntry));
    g_array_set_clear_func(file_entries, stub_clear);
    const SeriesScan scan = {.timeline = writer->timeline,
                             .dictionary = writer->regressions->dictionary,
                             .filter = &(Filter){0},
                             .visit = write_sheet,
                             .data =
                                 &(SeriesFiles){.writer = writer, .file_entries = file_entries}};
    if (!series_for_each(writer->store, &scan, error))
        return false;
    g_array_sort(file_entries, order_stubs);
    list_benchmarks(file_entries, cJSON_AddArrayToObject(index, "benchmarks"));
    cJSON *branches = cJSON_AddArrayToObject(index, "branches");
    EACH(const Branch, branch, writer->timeline->branches)
        if (!write_overview(writer, file_entries, branch, json_append_object(branches), error))
            return false;
    return true;
}
