#include "publish/series_data.h"

#include "base/json.h"
#include "history/change_points.h"
#include "history/series.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "project/filter.h"
#include "publish/data_file.h"
#include "publish/overview_data.h"
#include "publish/redact.h"
#include "publish/regression_data.h"

/* The content of one file */

/* The states that the points of one file have. Each is listed once, when it is first met. */
typedef struct {
    const Redaction *redaction;
    cJSON *array;        /* of PointState */
    GHashTable *indices; /* see state_key() -> its index in the array */
} StateList;

static void *state_key(const Point *point) {
    return GSIZE_TO_POINTER(((gsize)point->state->id * EVIDENCE_COUNT + point->evidence) *
                                EVIDENCE_COUNT +
                            point->basis);
}

static int find_or_add_state(StateList *states, const Point *point) {
    const ResultState *state = point->state;
    void *known_index = NULL;
    if (g_hash_table_lookup_extended(states->indices, state_key(point), NULL, &known_index))
        return GPOINTER_TO_INT(known_index);

    cJSON *object = json_append_object(states->array);
    json_put_text(object, "status", STATUS_NAMES[state->status]);
    json_put_text(object, "reason", redaction_reason(states->redaction, state));
    json_put_text(object, "qualification", QUALIFICATION_NAMES[state->qualification]);
    json_put_text(object, "version", state->benchmark->version);
    json_put_text(object, "method", EVIDENCE_NAMES[point->evidence]);
    json_put_text(object, "basis", EVIDENCE_NAMES[point->basis]);
    int index = (int)g_hash_table_size(states->indices);
    g_hash_table_insert(states->indices, state_key(point), GINT_TO_POINTER(index));
    return index;
}

/* The numbers of a point, as the page reads them from a Float32Array. */
typedef struct {
    float value, low, high;
} PackedPoint;
G_STATIC_ASSERT(sizeof(PackedPoint) == 3 * sizeof(float));

static void put_points(cJSON *object, const Series *series, StateList *states) {
    g_auto(RunLengths) commit_indices = run_lengths_new(1);
    g_auto(RunLengths) state_indices = run_lengths_new(0);
    guint count = series->points->len;
    g_autofree PackedPoint *packed = g_new(PackedPoint, count);
    for (guint i = 0; i < count; i++) {
        const Point *point = series_point(series, i);
        run_lengths_add(&commit_indices, (int)point->commit_index);
        run_lengths_add(&state_indices, find_or_add_state(states, point));
        packed[i] =
            (PackedPoint){.value = (float)point->value, .low = point->low, .high = point->high};
    }
    cJSON_AddItemToObject(object, "moments", run_lengths_to_json(&commit_indices));
    cJSON_AddItemToObject(object, "states", run_lengths_to_json(&state_indices));
    cJSON_AddItemToObject(object, "numbers", bytes_to_json(packed, count * sizeof *packed));
}

/* Appends a PackedSeries. */
static void append_series(cJSON *array, const Series *series, const GArray *change_points,
                          StateList *states) {
    const Metric *metric = &series->key->metric;
    cJSON *object = json_append_object(array);
    cJSON_AddItemToObject(object, "params", cell_params_json(series->cell));
    json_put_number(object, "context", series->context);
    json_put_text(object, "metric", metric->name);
    json_put_text(object, "unit", metric->unit);
    json_put_text(object, "better", BETTER_NAMES[metric->better]);
    json_put_text(object, "role", ROLE_NAMES[metric->role]);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < change_points->len; i++)
        regression_data_append_step(steps, &g_array_index(change_points, ChangePoint, i));
    put_points(object, series, states);
}

/* Lends the benchmark as it was declared at the last commit that has a result of it. */
static const Benchmark *latest_declaration(const BenchmarkSeries *benchmark_series) {
    const Point *latest = series_last_point(benchmark_series->series->pdata[0]);
    EACH(const Series, series, benchmark_series->series) {
        const Point *last = series_last_point(series);
        if (last->commit_index > latest->commit_index)
            latest = last;
    }
    return latest->state->benchmark;
}

/* Returns the name of the file. `change_points` is as search_all_series() gives it. */
static char *write_series_file(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                               const GPtrArray *change_points, GError **error) {
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON *series_array = cJSON_AddArrayToObject(document, "series");
    cJSON_AddItemToObject(document, "benchmark",
                          benchmark_to_json(latest_declaration(benchmark_series)));
    g_autoptr(GHashTable) state_indices = g_hash_table_new(NULL, NULL);
    StateList states = {.redaction = writer->redaction,
                        .array = cJSON_AddArrayToObject(document, "states"),
                        .indices = state_indices};
    for (guint i = 0; i < benchmark_series->series->len; i++)
        append_series(series_array, benchmark_series->series->pdata[i], change_points->pdata[i],
                      &states);
    return data_file_add(writer, "series", document, error);
}

/* The pass over all series */

/* What is kept of a BenchmarkSeries once its file is written. */
typedef struct {
    guint number;
    const char *benchmark;
    char *name;           /* of the file */
    GPtrArray *overviews; /* for each branch, the cJSON array of its rows of the overview */
} SeriesFile;

static void series_file_free(SeriesFile *file) {
    g_free(file->name);
    g_ptr_array_unref(file->overviews);
    g_free(file);
}

/* What the threads of the pass share. */
typedef struct {
    const SiteWriter *writer;
    const ChangeDetector *detector;

    GMutex mutex;          /* guards the two arrays */
    GPtrArray *files;      /* SeriesFile */
    GArray *change_points; /* ChangePoint */
} SeriesPass;

/* Returns a GArray of ChangePoint for each series. It is empty for one that is not gating. */
static GPtrArray *search_all_series(const ChangeDetector *detector,
                                    const BenchmarkSeries *benchmark_series) {
    GPtrArray *change_points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    EACH(const Series, series, benchmark_series->series) {
        if (series_is_gating(series))
            g_ptr_array_add(change_points, change_detector_search(detector, series));
        else
            g_ptr_array_add(change_points, change_point_array_new());
    }
    return change_points;
}

/* A SeriesCallback. */
static bool publish_benchmark(const BenchmarkSeries *benchmark_series, void *data, GError **error) {
    SeriesPass *pass = data;
    const SiteWriter *writer = pass->writer;
    g_autoptr(GPtrArray) change_points = search_all_series(pass->detector, benchmark_series);
    char *name = write_series_file(writer, benchmark_series, change_points, error);
    if (!name)
        return false;

    SeriesFile *file = g_new(SeriesFile, 1);
    *file = (SeriesFile){.number = benchmark_series->number,
                         .benchmark = benchmark_series->benchmark,
                         .name = name,
                         .overviews = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete)};
    for (guint branch = 0; branch < writer->timeline->branches->len; branch++)
        g_ptr_array_add(file->overviews,
                        overview_rows(writer, benchmark_series, change_points, branch));

    LOCK(&pass->mutex);
    g_ptr_array_add(pass->files, file);
    EACH(GArray, of_series, change_points)
        change_point_array_move(pass->change_points, of_series);
    return true;
}

static int order_by_number(gconstpointer first, gconstpointer second) {
    const SeriesFile *a = *(const SeriesFile *const *)first;
    const SeriesFile *b = *(const SeriesFile *const *)second;
    return order_numbers(a->number, b->number);
}

/* Returns a SeriesFile for each file written, in the order of the benchmarks' names. */
static GPtrArray *write_series_files(const SiteWriter *writer, GArray *change_points,
                                     GError **error) {
    g_autoptr(ChangeDetector) detector = change_detector_new(writer->history, writer->config);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)series_file_free);
    SeriesPass pass = {
        .writer = writer, .detector = detector, .files = files, .change_points = change_points};
    const Filter everything = {0};
    const SeriesScan scan = {.timeline = writer->timeline,
                             .dictionary = writer->dictionary,
                             .pairings = writer->history->pairings,
                             .filter = &everything,
                             .callback = publish_benchmark,
                             .data = &pass};
    g_mutex_init(&pass.mutex);
    bool is_done = series_for_each(writer->store, &scan, error);
    g_mutex_clear(&pass.mutex);
    if (!is_done)
        return NULL;
    g_ptr_array_sort(files, order_by_number);
    return g_steal_pointer(&files);
}

/* The index and the overviews */

/* Adds a row for each benchmark, which has its name and then the names of its files. */
static void put_benchmarks(cJSON *index, const GPtrArray *files) {
    cJSON *rows = cJSON_AddArrayToObject(index, "benchmarks");
    cJSON *row = NULL;
    const char *benchmark = NULL;
    EACH(const SeriesFile, file, files) {
        if (g_strcmp0(file->benchmark, benchmark) != 0) {
            benchmark = file->benchmark;
            row = append_array(rows);
            append_text(row, benchmark);
        }
        append_text(row, file->name);
    }
}

/* Writes a branch's overview, for which it takes the branch's rows out of the files. Returns the
 * name of the overview's file. */
static char *write_overview(const SiteWriter *writer, GPtrArray *files, guint branch,
                            GError **error) {
    g_autoptr(cJSON) overview = cJSON_CreateArray();
    EACH(SeriesFile, file, files) {
        cJSON *pair = append_array(overview);
        append_text(pair, file->benchmark);
        cJSON_AddItemToArray(pair, g_steal_pointer(&file->overviews->pdata[branch]));
    }
    return data_file_add(writer, "overview", overview, error);
}

bool series_data_write(const SiteWriter *writer, GArray *change_points, GError **error) {
    g_autoptr(GPtrArray) files = write_series_files(writer, change_points, error);
    if (!files)
        return false;
    put_benchmarks(writer->index, files);

    cJSON *branches = cJSON_AddArrayToObject(writer->index, "branches");
    for (guint i = 0; i < writer->timeline->branches->len; i++) {
        g_autofree char *overview_name = write_overview(writer, files, i, error);
        if (!overview_name)
            return false;
        const Branch *branch = timeline_branch(writer->timeline, i);
        cJSON *object = json_append_object(branches);
        json_put_text(object, "name", branch->name);
        json_put_number(object, "fork", branch->fork);
        json_put_text(object, "overview", overview_name);
    }
    return true;
}
