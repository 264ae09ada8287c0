#include "publish/series_file.h"

#include "history/change_points.h"
#include "publish/data_file.h"
#include "publish/regression_data.h"
#include "publish/rounding.h"

/* What the series of one file share. */
typedef struct {
    const Redaction *redaction;
    cJSON *states;                 /* PointState: each is listed once, when it is first met */
    GHashTable *state_indices;     /* see state_key() -> its index in `states` */
    GArray *values, *lows, *highs; /* float: of every point of one series after another */
} SeriesFile;

static void series_file_clear(SeriesFile *file) {
    g_hash_table_unref(file->state_indices);
    g_array_unref(file->values);
    g_array_unref(file->lows);
    g_array_unref(file->highs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeriesFile, series_file_clear)

static void *state_key(const Point *point) {
    gsize key = (gsize)point->state->id * (G_MAXUINT16 + 1) + point->run;
    return GSIZE_TO_POINTER((key * EVIDENCE_COUNT + point->evidence) * EVIDENCE_COUNT +
                            point->basis);
}

static int find_or_add_state(SeriesFile *file, const Point *point) {
    const ResultState *state = point->state;
    void *known_index = NULL;
    if (g_hash_table_lookup_extended(file->state_indices, state_key(point), NULL, &known_index))
        return GPOINTER_TO_INT(known_index);

    cJSON *object = json_append_object(file->states);
    json_put_text(object, "status", STATUS_NAMES[state->status]);
    json_put_text(object, "reason", redaction_reason(file->redaction, state));
    json_put_text(object, "qualification", QUALIFICATION_NAMES[state->qualification]);
    json_put_text(object, "version", state->benchmark->version);
    json_put_text(object, "method", EVIDENCE_NAMES[point->evidence]);
    json_put_text(object, "basis", EVIDENCE_NAMES[point->basis]);
    json_put_number(object, "run", point->run);
    int index = (int)g_hash_table_size(file->state_indices);
    g_hash_table_insert(file->state_indices, state_key(point), GINT_TO_POINTER(index));
    return index;
}

static void add_numbers(SeriesFile *file, const Series *series) {
    const Rounding rounding = rounding_of_unit(series->key->metric.unit);
    bool is_primary = series->key->metric.role == ROLE_PRIMARY;
    guint start = file->values->len, count = series->points->len;
    float *values = &g_array_index(g_array_set_size(file->values, start + count), float, start);
    float *lows = &g_array_index(g_array_set_size(file->lows, start + count), float, start);
    float *highs = &g_array_index(g_array_set_size(file->highs, start + count), float, start);
    for (guint i = 0; i < count; i++) {
        const Point *point = series_point(series, i);
        values[i] = (is_primary ? rounding_fine : rounding_coarse)(&rounding, point->value);
        lows[i] = rounding_coarse(&rounding, point->low);
        highs[i] = rounding_coarse(&rounding, point->high);
    }
}

static void put_points(cJSON *object, const Series *series, SeriesFile *file) {
    g_auto(RunLengths) commit_indices = run_lengths_new(1);
    g_auto(RunLengths) state_indices = run_lengths_new(0);
    int state_index = 0;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (i == 0 || state_key(point) != state_key(point - 1))
            state_index = find_or_add_state(file, point);
        run_lengths_add(&commit_indices, (int)point->commit_index);
        run_lengths_add(&state_indices, state_index);
    }
    cJSON_AddItemToObject(object, "moments", run_lengths_to_json(&commit_indices));
    cJSON_AddItemToObject(object, "states", run_lengths_to_json(&state_indices));
    add_numbers(file, series);
}

/* Adds, for each branch on which the series is retired, its index. */
static void put_retirements(cJSON *object, const Series *series, const History *history) {
    cJSON *retired = cJSON_AddArrayToObject(object, "retired");
    g_autoptr(GArray) branches = series_branches(series, history->timeline);
    for (guint i = 0; i < branches->len; i++) {
        guint branch = g_array_index(branches, guint, i);
        if (retirement_find_end(history->retirement, series, branch).is_retired)
            append_number(retired, branch);
    }
}

/* Fills in a PackedSeries, but for its points. */
static void describe_series(cJSON *object, const Series *series, const GArray *change_points) {
    const Metric *metric = &series->key->metric;
    cJSON_AddItemToObject(object, "params", cell_params_json(series->cell));
    json_put_text(object, "identity", series->key->params);
    json_put_number(object, "context", series->context);
    json_put_text(object, "metric", metric->name);
    json_put_text(object, "unit", metric->unit);
    json_put_text(object, "better", BETTER_NAMES[metric->better]);
    json_put_text(object, "role", ROLE_NAMES[metric->role]);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < change_points->len; i++)
        regression_data_append_step(steps, &g_array_index(change_points, ChangePoint, i));
}

const Benchmark *series_file_declaration(const BenchmarkSeries *benchmark_series) {
    const Point *latest = series_last_point(benchmark_series->series->pdata[0]);
    EACH(const Series, series, benchmark_series->series) {
        const Point *last = series_last_point(series);
        if (last->commit_index > latest->commit_index)
            latest = last;
    }
    return latest->state->benchmark;
}

char *series_file_write(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                        const GPtrArray *change_points, GError **error) {
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON_AddItemToObject(
        document, "benchmark",
        redaction_declaration(writer->redaction, series_file_declaration(benchmark_series)));
    cJSON *all = cJSON_AddArrayToObject(document, "series");
    g_auto(SeriesFile) file = {.redaction = writer->redaction,
                               .states = cJSON_AddArrayToObject(document, "states"),
                               .state_indices = g_hash_table_new(NULL, NULL),
                               .values = g_array_new(FALSE, FALSE, sizeof(float)),
                               .lows = g_array_new(FALSE, FALSE, sizeof(float)),
                               .highs = g_array_new(FALSE, FALSE, sizeof(float))};
    for (guint i = 0; i < benchmark_series->series->len; i++) {
        const Series *series = benchmark_series->series->pdata[i];
        cJSON *object = json_append_object(all);
        describe_series(object, series, change_points->pdata[i]);
        put_retirements(object, series, writer->history);
        put_points(object, series, &file);
    }
    g_array_append_vals(file.values, file.lows->data, file.lows->len);
    g_array_append_vals(file.values, file.highs->data, file.highs->len);
    cJSON_AddItemToObject(document, "numbers", numbers_to_json(file.values));
    return data_file_add(writer, "series", document, error);
}
