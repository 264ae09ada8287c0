#include "publish/series_data.h"

#include "history/change_points.h"
#include "project/filter.h"
#include "publish/branch_series.h"
#include "publish/data_file.h"
#include "publish/heat_map.h"
#include "publish/overview_data.h"
#include "publish/roofline_data.h"
#include "publish/series_file.h"
#include "publish/suite_index.h"

/* What is kept of a BenchmarkSeries once its file is written. */
typedef struct {
    guint number;
    const char *benchmark, *pretty_name;
    char *file;
    GHashTable *overviews; /* the index of a branch -> the benchmark's entry in its overview */
    bool is_failing, has_rates;
} BenchmarkPart;

static void benchmark_part_free(BenchmarkPart *part) {
    g_free(part->file);
    g_hash_table_unref(part->overviews);
    g_free(part);
}

/* What the threads of the pass share. */
typedef struct {
    const SiteWriter *writer;
    const ChangeDetector *detector;
    const GPtrArray *heat_columns; /* for each branch, its GArray of HeatColumn */
    SuiteIndex *suite_index;

    GMutex mutex;          /* guards the two arrays */
    GPtrArray *parts;      /* BenchmarkPart */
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

/* Sums up a benchmark's BranchSeries for the overview of their branch. */
static void sum_up(SeriesPass *pass, BenchmarkPart *part, const BenchmarkSeries *benchmark_series,
                   const GPtrArray *branch_series) {
    guint branch = ((const BranchSeries *)branch_series->pdata[0])->branch;
    bool has_failure = false;
    cJSON *entry = cJSON_CreateArray();
    append_text(entry, part->benchmark);
    cJSON_AddItemToArray(entry, overview_rows(pass->writer, branch_series, &has_failure));
    cJSON_AddItemToArray(entry, heat_map_rows(pass->heat_columns->pdata[branch], branch_series));
    cJSON *rates = roofline_rows(pass->writer, benchmark_series, branch_series);
    part->has_rates |= rates->child != NULL;
    cJSON_AddItemToArray(entry, rates);
    g_hash_table_insert(part->overviews, GUINT_TO_POINTER(branch), entry);
    part->is_failing |= has_failure && branch == MAIN_BRANCH;
    EACH(const BranchSeries, seen, branch_series)
        suite_index_add(pass->suite_index, seen);
}

/* A SeriesCallback. */
static bool publish_benchmark(const BenchmarkSeries *benchmark_series, void *data, GError **error) {
    SeriesPass *pass = data;
    g_autoptr(GPtrArray) change_points = search_all_series(pass->detector, benchmark_series);
    char *file = series_file_write(pass->writer, benchmark_series, change_points, error);
    if (!file)
        return false;

    BenchmarkPart *part = g_new(BenchmarkPart, 1);
    *part = (BenchmarkPart){
        .number = benchmark_series->number,
        .benchmark = benchmark_series->benchmark,
        .pretty_name = series_file_declaration(benchmark_series)->pretty_name,
        .file = file,
        .overviews = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete)};
    g_autoptr(GHashTable) by_branch =
        branch_series_by_branch(pass->writer->history, benchmark_series, change_points);
    EACH_ENTRY(const Branch, branch, const GPtrArray, branch_series, by_branch)
        sum_up(pass, part, benchmark_series, branch_series);

    LOCK(&pass->mutex);
    g_ptr_array_add(pass->parts, part);
    EACH(GArray, of_series, change_points)
        change_point_array_move(pass->change_points, of_series);
    return true;
}

static int order_by_number(gconstpointer first, gconstpointer second) {
    const BenchmarkPart *a = *(const BenchmarkPart *const *)first;
    const BenchmarkPart *b = *(const BenchmarkPart *const *)second;
    return order_numbers(a->number, b->number);
}

/* Leaves the parts in the order of the benchmarks' names. */
static bool run_pass(SeriesPass *pass, GError **error) {
    const History *history = pass->writer->history;
    const SeriesScan scan = {.timeline = history->timeline,
                             .dictionary = history->dictionary,
                             .pairings = history->pairings,
                             .filter = &(Filter){0},
                             .callback = publish_benchmark,
                             .data = pass};
    g_mutex_init(&pass->mutex);
    bool is_done = series_for_each(pass->writer->store, &scan, error);
    g_mutex_clear(&pass->mutex);
    g_ptr_array_sort(pass->parts, order_by_number);
    return is_done;
}

/* A benchmark with very many cells has several files. */
static void put_benchmarks(cJSON *index, const GPtrArray *parts) {
    cJSON *benchmarks = cJSON_AddArrayToObject(index, "benchmarks"), *files = NULL;
    const char *previous = NULL;
    EACH(const BenchmarkPart, part, parts) {
        if (g_strcmp0(part->benchmark, previous) != 0) {
            cJSON *entry = append_array(benchmarks);
            append_text(entry, part->benchmark);
            append_text(entry, part->pretty_name);
            files = append_array(entry);
        }
        append_text(files, part->file);
        previous = part->benchmark;
    }
}

/* Returns the name of the file. */
static char *write_overview(const SeriesPass *pass, guint branch, GError **error) {
    const Timeline *timeline = pass->writer->timeline;
    g_autoptr(cJSON) overview = cJSON_CreateObject();
    cJSON_AddItemToObject(overview, "columns",
                          heat_map_columns_to_json(pass->heat_columns->pdata[branch]));
    cJSON *failed_builds = cJSON_AddArrayToObject(overview, "failed_builds");
    for (guint context = 0; context < timeline->contexts->len; context++)
        append_number(failed_builds, overview_failed_build(timeline, branch, context));
    cJSON *benchmarks = cJSON_AddArrayToObject(overview, "benchmarks");
    EACH(const BenchmarkPart, part, pass->parts) {
        void *entry = NULL;
        if (g_hash_table_steal_extended(part->overviews, GUINT_TO_POINTER(branch), NULL, &entry))
            cJSON_AddItemToArray(benchmarks, entry);
    }
    return data_file_add(pass->writer, "overview", overview, error);
}

static bool write_branches(const SeriesPass *pass, GError **error) {
    const Timeline *timeline = pass->writer->timeline;
    cJSON *branches = cJSON_AddArrayToObject(pass->writer->index, "branches");
    for (guint i = 0; i < timeline->branches->len; i++) {
        g_autofree char *overview = write_overview(pass, i, error);
        if (!overview)
            return false;
        cJSON *object = json_append_object(branches);
        json_put_text(object, "name", timeline_branch(timeline, i)->name);
        json_put_number(object, "fork", timeline_branch(timeline, i)->fork);
        json_put_text(object, "overview", overview);
    }
    return true;
}

static bool is_failing(const SeriesPass *pass) {
    const Timeline *timeline = pass->writer->timeline;
    EACH(const BenchmarkPart, part, pass->parts)
        if (part->is_failing)
            return true;
    int tip = timeline_branch(timeline, MAIN_BRANCH)->tip;
    return tip != NO_COMMIT && timeline_commit(timeline, (guint)tip)->failed_builds->len > 0;
}

static bool has_rates(const SeriesPass *pass) {
    EACH(const BenchmarkPart, part, pass->parts)
        if (part->has_rates)
            return true;
    return false;
}

bool series_data_write(const SiteWriter *writer, SeriesFindings *findings, GError **error) {
    g_autoptr(ChangeDetector) detector = change_detector_new(writer->history, writer->config);
    g_autoptr(SuiteIndex) suite_index = suite_index_new(writer->timeline);
    g_autoptr(GPtrArray) parts =
        g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_part_free);
    g_autoptr(GPtrArray) heat_columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint branch = 0; branch < writer->timeline->branches->len; branch++)
        g_ptr_array_add(heat_columns, heat_map_columns(writer->timeline, branch));
    SeriesPass pass = {.writer = writer,
                       .detector = detector,
                       .heat_columns = heat_columns,
                       .suite_index = suite_index,
                       .parts = parts,
                       .change_points = findings->change_points};
    if (!run_pass(&pass, error) || !write_branches(&pass, error))
        return false;
    put_benchmarks(writer->index, parts);
    if (has_rates(&pass) && !roofline_put_peaks(writer, error))
        return false;
    findings->is_failing = is_failing(&pass);
    g_autoptr(cJSON) levels = suite_index_to_json(suite_index);
    return data_file_add_to_index(writer, "levels", levels, error);
}
