/* Imports the results of Criterion.rs: its folder, and the messages that cargo-criterion prints
 * with --message-format=json. */
#include "formats/criterion.h"

#include "formats/benchmark_path.h"
#include "formats/importer.h"
#include "formats/json_lines.h"
#include "host/files.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

/* A benchmark's folder is below those of its group and its function. */
enum { MAX_DEPTH = 3 };

/* What either source says of one benchmark. */
typedef struct {
    const char *id;                   /* such as "group/function/64" */
    const cJSON *iterations, *totals; /* for each sample: its calls, and their sum in `unit` */
    const char *unit;
    double bytes, elements; /* of one call, or NaN */
} CriterionBenchmark;

static void add_benchmark(ImportBuilder *builder, int line, const CriterionBenchmark *benchmark) {
    if (!benchmark->id || !benchmark->unit || !json_first(benchmark->totals)) {
        import_omit(builder, line, "a benchmark lacks its id, its unit or its samples");
        return;
    }
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = benchmark_path_split(benchmark->id, params);
    ImportCell *cell = import_distinct_cell(builder, import_run(builder, "", NULL), line, name,
                                            params, METRIC_TIME);
    bool is_time = g_str_equal(benchmark->unit, "ns");
    const cJSON *calls = json_first(benchmark->iterations);
    for (const cJSON *total = json_first(benchmark->totals); total && calls;
         total = total->next, calls = calls->next) {
        double value = cJSON_GetNumberValue(total) / cJSON_GetNumberValue(calls);
        import_cell_add(
            cell, &(Quantity){.name = is_time ? METRIC_TIME : "value", .unit = benchmark->unit},
            value);
        if (is_time && benchmark->bytes > 0)
            import_cell_add(cell, &(Quantity){.name = "bytes_per_second", .unit = "bytes/s"},
                            benchmark->bytes * 1e9 / value);
        if (is_time && benchmark->elements > 0)
            import_cell_add(cell, &(Quantity){.name = "items_per_second", .unit = "items/s"},
                            benchmark->elements * 1e9 / value);
    }
}

/* ---- The folder ---- */

/* Returns the path of a file of the latest run of the benchmark that has this folder. */
static char *latest_file(const char *folder, const char *name) {
    return g_build_filename(folder, "new", name, NULL);
}

static bool is_benchmark_folder(const char *folder) {
    g_autofree char *path = latest_file(folder, "benchmark.json");
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool is_report(const char *name) {
    return *name == '.' || g_str_equal(name, "report") || g_str_equal(name, "reports");
}

/* Returns how many benchmarks are in and below the folder, or -1 if there is anything else. */
static int count_benchmarks(const char *folder, int depth) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return -1;
    if (is_benchmark_folder(folder))
        return 1;
    int count = 0;
    g_auto(GStrv) names = files_list(folder);
    for (char **name = names; *name; name++) {
        if (is_report(*name))
            continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        int own = depth < MAX_DEPTH ? count_benchmarks(path, depth + 1) : -1;
        if (own < 0)
            return -1;
        count += own;
    }
    return count;
}

bool criterion_is_folder(const char *folder) {
    return count_benchmarks(folder, 0) > 0;
}

static void read_benchmark_folder(const char *folder, gint64 since, ImportBuilder *builder) {
    g_autofree char *description_path = latest_file(folder, "benchmark.json");
    g_autofree char *samples_path = latest_file(folder, "sample.json");
    gint64 written = files_modified(samples_path);
    if (written > 0 && written < since)
        return;
    g_autoptr(GError) cause = NULL;
    g_autoptr(cJSON) description = json_read_file(description_path, description_path, &cause);
    g_autoptr(cJSON) samples =
        description ? json_read_file(samples_path, samples_path, &cause) : NULL;
    if (!samples) {
        import_omit(builder, 0, "%s", cause->message);
        return;
    }
    Run *run = import_run(builder, "", NULL);
    if (run->started && llabs(written - run->started) > G_TIME_SPAN_DAY)
        import_remark(builder, "its results were written more than a day apart, and may be of "
                               "different commits; Criterion.rs keeps those of earlier runs");
    run->started = MAX(run->started, written);
    const cJSON *throughput = json_get(description, "throughput");
    add_benchmark(builder, 0,
                  &(CriterionBenchmark){.id = json_text(description, "full_id"),
                                        .iterations = json_get(samples, "iters"),
                                        .totals = json_get(samples, "times"),
                                        .unit = "ns",
                                        .bytes = fmax(json_number(throughput, "Bytes"),
                                                      json_number(throughput, "BytesDecimal")),
                                        .elements = json_number(throughput, "Elements")});
}

static void read_folders(const char *folder, gint64 since, int depth, ImportBuilder *builder) {
    if (is_benchmark_folder(folder))
        read_benchmark_folder(folder, since, builder);
    g_auto(GStrv) names = files_list(folder);
    for (char **name = names; depth < MAX_DEPTH && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        read_folders(path, since, depth + 1, builder);
    }
}

void criterion_read_folder(const char *folder, gint64 since, ImportBuilder *builder) {
    read_folders(folder, since, 0, builder);
}

/* ---- The messages ---- */

static bool recognises(const Document *document) {
    return strstr(document->text, "\"reason\":\"benchmark-complete\"");
}

static double amount_of(const cJSON *message, const char *unit) {
    EACH_JSON(throughput, json_get(message, "throughput"))
        if (g_strcmp0(json_text(throughput, "unit"), unit) == 0)
            return json_number(throughput, "per_iteration");
    return NAN;
}

static void read_messages(const Document *document, ImportBuilder *builder) {
    g_autoptr(cJSON) messages = json_lines_read(document->text, builder);
    EACH_JSON(message, messages)
        if (g_strcmp0(json_text(message, "reason"), "benchmark-complete") == 0)
            add_benchmark(builder, json_line(message),
                          &(CriterionBenchmark){.id = json_text(message, "id"),
                                                .iterations = json_get(message, "iteration_count"),
                                                .totals = json_get(message, "measured_values"),
                                                .unit = json_text(message, "unit"),
                                                .bytes = amount_of(message, "bytes"),
                                                .elements = amount_of(message, "elements")});
}

const Importer CRITERION_IMPORTER = {
    .name = "criterion",
    .endings = (const char *const[]){".json", ".jsonl", NULL},
    .has_json_lines = true,
    .recognises = recognises,
    .read = read_messages,
};
