/* Imports airspeed velocity's result files, of formats 1 and 2. In both, a value of null is a
 * failure and NaN is a skip. */
#include "formats/asv.h"

#include "base/fields.h"
#include "base/text.h"
#include "formats/asv_grid.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"
#include "model/run_facts.h"
#include "stats/descriptive.h"
#include "stats/summary.h"

#include <math.h>

/* The columns of format 2. Those up to SAMPLES have a value for each cell. */
enum {
    RESULT,
    LOW,
    HIGH,
    FIRST_QUARTILE,
    THIRD_QUARTILE,
    REPEAT,
    SAMPLES,
    PARAMS,
    BENCHMARK_VERSION,
    STARTED,
    COLUMN_COUNT
};
static const char *const COLUMN_NAMES[] = {
    "result",  "stats_ci_99_a", "stats_ci_99_b", "stats_q_25", "stats_q_75", "stats_repeat",
    "samples", "params",        "version",       "started_at", NULL};

/* One benchmark's entry, in either format. */
typedef struct {
    const cJSON *columns[COLUMN_COUNT];
    const cJSON *stats; /* of format 1: an object for each cell, in place of five columns */
} AsvEntry;

static bool recognises(const Document *document) {
    return json_text(document->json, "commit_hash") && json_get(document->json, "results");
}

bool asv_is_metadata_file(const cJSON *json) {
    if (!cJSON_IsNumber(json_get(json, "version")) || json_get(json, "results"))
        return false;
    bool is_machine = json_text(json, "machine"), is_config = json_get(json, "repo");
    bool lists_benchmarks = true;
    EACH_JSON(member, json)
        if (!g_str_equal(member->string, "version") && !json_text(member, "name"))
            lists_benchmarks = false;
    return lists_benchmarks || is_machine || is_config;
}

static double number_of(const cJSON *value) {
    double number = cJSON_GetNumberValue(value);
    return isfinite(number) ? number : NAN;
}

static void add_samples(Result *result, const cJSON *samples, double factor) {
    EACH_JSON(sample, samples)
        if (isfinite(number_of(sample)))
            result_add_round(result, &(double){sample->valuedouble * factor}, 1);
}

/* `cell` is an entry whose columns point to the values of one cell, and not to the lists of all. */
static void summarise(Result *result, AsvEntry cell, double factor) {
    const cJSON **own = cell.columns;
    if (cell.stats) {
        own[LOW] = json_first(json_get(cell.stats, "ci_99"));
        own[HIGH] = own[LOW] ? own[LOW]->next : NULL;
        own[FIRST_QUARTILE] = json_get(cell.stats, "q_25");
        own[THIRD_QUARTILE] = json_get(cell.stats, "q_75");
        own[REPEAT] = json_get(cell.stats, "repeat");
    }
    add_samples(result, own[SAMPLES], factor);
    double deviation = stats_deviation_of_quartiles(number_of(own[FIRST_QUARTILE]),
                                                    number_of(own[THIRD_QUARTILE]));
    result->summary = stats_summary_without_samples(
        own[RESULT]->valuedouble * factor,
        result->samples->len > 0 ? result->samples->len : number_of(own[REPEAT]),
        deviation * factor);
    if (isfinite(number_of(own[LOW]) + number_of(own[HIGH]))) {
        result->summary.low = number_of(own[LOW]) * factor;
        result->summary.high = number_of(own[HIGH]) * factor;
    }
}

static Result *make_result(const AsvGrid *grid, Cell *cell, const AsvEntry *own) {
    const cJSON *value = own->columns[RESULT];
    if (!value || cJSON_IsNull(value))
        return result_new_status(cell, STATUS_FAILED, "it failed under asv, which kept no reason");
    if (!cJSON_IsNumber(value))
        return result_new_status(cell, STATUS_FAILED, "its value is not a number");
    if (isnan(value->valuedouble))
        return result_new_status(cell, STATUS_SKIPPED, "asv skipped it");
    Result *result = result_new(cell, &grid->metric);
    if (isfinite(value->valuedouble * grid->factor))
        summarise(result, *own, grid->factor);
    else
        result_refuse_value(result, INFINITY);
    return result;
}

static const cJSON *next_or_null(const cJSON *value) {
    return value ? value->next : NULL;
}

/* Adds a result for each cell, stepping through all of the entry's lists together. A single value
 * in place of a list stands for all cells; format 1 has that for a benchmark without axes. */
static void add_results(Run *run, const AsvGrid *grid, AsvEntry entry) {
    bool is_list = cJSON_IsArray(entry.columns[RESULT]);
    for (int column = RESULT; is_list && column <= SAMPLES; column++)
        entry.columns[column] = json_first(entry.columns[column]);
    if (cJSON_IsArray(entry.stats))
        entry.stats = entry.stats->child;
    for (guint i = 0; i < grid->cells->len && (!is_list || entry.columns[RESULT]); i++) {
        run_add(run, make_result(grid, grid->cells->pdata[i], &entry));
        for (int column = RESULT; is_list && column <= SAMPLES; column++)
            entry.columns[column] = next_or_null(entry.columns[column]);
        entry.stats = is_list ? next_or_null(entry.stats) : NULL;
    }
}

/* Whether there is a value for each cell. asv has written lists of the wrong length for benchmarks
 * that failed, so a list without any number is accepted. */
static bool values_fit_grid(const AsvGrid *grid, const cJSON *values) {
    bool is_list = cJSON_IsArray(values), has_number = isfinite(number_of(values));
    guint count = is_list ? 0 : 1;
    EACH_JSON(value, is_list ? values : NULL) {
        has_number |= isfinite(number_of(value));
        count++;
    }
    return count == grid->cells->len || !has_number;
}

static AsvEntry entry_of_format_1(const cJSON *json, const cJSON *member) {
    bool is_whole = cJSON_IsObject(member);
    return (AsvEntry){
        .columns = {[RESULT] = is_whole ? json_get(member, "result") : member,
                    [SAMPLES] = json_get(member, "samples"),
                    [PARAMS] = json_get(member, "params"),
                    [BENCHMARK_VERSION] =
                        json_get(json_get(json, "benchmark_version"), member->string),
                    [STARTED] = json_get(json_get(json, "started_at"), member->string)},
        .stats = json_get(member, "stats")};
}

/* `columns` has an int for each of the file's columns: its index in COLUMN_NAMES, or -1. */
static AsvEntry entry_of_format_2(const GArray *columns, const cJSON *member) {
    AsvEntry entry = {0};
    const cJSON *value = json_first(member);
    for (guint i = 0; value && i < columns->len; i++, value = value->next)
        if (g_array_index(columns, int, i) >= 0)
            entry.columns[g_array_index(columns, int, i)] = value;
    return entry;
}

static AsvEntry entry_of(const cJSON *json, const GArray *columns, const cJSON *member) {
    return columns->len > 0 ? entry_of_format_2(columns, member) : entry_of_format_1(json, member);
}

static double count_cells(const cJSON *json, const GArray *columns) {
    double total = 0;
    EACH_JSON(member, json_get(json, "results")) {
        double cells = 1;
        EACH_JSON(values, entry_of(NULL, columns, member).columns[PARAMS])
            cells *= MAX(cJSON_GetArraySize(values), 1);
        total += cells;
    }
    return total;
}

static void read_entries(const Document *document, ImportBuilder *builder, Run *run) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    EACH_JSON(name, json_get(document->json, "result_columns")) {
        int column = text_index(COLUMN_NAMES, cJSON_GetStringValue(name));
        g_array_append_val(columns, column);
    }
    double started = NAN;
    if (count_cells(document->json, columns) > LIMIT_CELLS) {
        import_fail(builder, 0, "its benchmarks are over the limit of %d cells; split them",
                    LIMIT_CELLS);
        return;
    }
    EACH_JSON(member, json_get(document->json, "results")) {
        const AsvEntry entry = entry_of(document->json, columns, member);
        const AsvGrid *grid =
            asv_grid(document->cache, builder, member,
                     cJSON_GetStringValue(entry.columns[BENCHMARK_VERSION]), entry.columns[PARAMS]);
        if (!grid || builder->failure)
            return;
        if (!values_fit_grid(grid, entry.columns[RESULT])) {
            import_omit(builder, json_line(member), "the values of %s do not fit its %u cells",
                        member->string, grid->cells->len);
            continue;
        }
        if (grid->is_guessed)
            import_remark(builder,
                          "there is no benchmarks.json in the folder above, so axes are named "
                          "param1, param2 and so on, and tracked values have no unit");
        add_results(run, grid, entry);
        started = fmax(started, number_of(entry.columns[STARTED]));
    }
    /* asv updates a file in place. Taking the latest start orders each state of the file after the
     * one before. */
    run->started =
        time_from_milliseconds(isnan(started) ? json_number(document->json, "date") : started);
}

/* Returns the file's environment. Where it names none, the name is made as asv makes it, such as
 * "py3.4-Cython-numpy1.8". */
static char *name_environment(const cJSON *json) {
    if (json_text(json, "env_name") || !json_text(json, "python"))
        return g_strdup(json_text(json, "env_name"));
    GPtrArray *parts = g_ptr_array_new();
    const cJSON *requirements = json_get(json, "requirements");
    EACH_JSON(package, cJSON_IsObject(requirements) ? requirements : NULL)
        g_ptr_array_add(parts,
                        g_strconcat("-", package->string, cJSON_GetStringValue(package), NULL));
    g_auto(GStrv) sorted = text_sort(parts);
    g_autofree char *packages = g_strjoinv("", sorted);
    return g_strconcat("py", json_text(json, "python"), packages, NULL);
}

static void describe_run(Run *run, const cJSON *json) {
    const cJSON *params = json_get(json, "params");
    run->context = (Context){.machine = g_strdup(json_text(params, "machine")),

                             .environment = name_environment(json)};
    run_set_confidence(run, 0.99);
    cJSON *host = cJSON_AddObjectToObject(run->provenance, "host");
    json_put_text(host, "cpu", json_text(params, "cpu"));
    json_put_text(host, "architecture", json_text(params, "arch"));
    json_put_copy(run->provenance, "params", params);
    json_put_copy(run->provenance, "packages", json_get(json, "requirements"));
    json_put_copy(run->provenance, "variables", json_get(json, "env_vars"));
}

static void read_asv(const Document *document, ImportBuilder *builder) {
    const cJSON *json = document->json, *results = json_get(json, "results");
    double version = json_number(json, "version");
    if (version > 2) {
        import_fail(builder, 0, "this is asv's format %g, and bstore reads 1 and 2; upgrade bstore",
                    version);
        return;
    }
    if (!cJSON_IsObject(results) ||
        (version == 2 && !json_first(json_get(json, "result_columns")))) {
        import_fail(builder, json_line(json),
                    "asv's \"results\" or \"result_columns\" are missing");
        return;
    }
    const Reader reader = {.origin = builder->path, .is_strict = true, .error = &builder->failure};
    if (!reader_check_object(&reader, results))
        return;
    Run *run = import_add_run(builder);
    import_set_commit(builder, run, json_text(json, "commit_hash"),
                      time_from_milliseconds(json_number(json, "date")), NULL);
    describe_run(run, json);
    read_entries(document, builder, run);
}

const Importer ASV_IMPORTER = {
    .name = "asv",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_asv,
};
