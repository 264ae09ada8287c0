#include "formats/import_builder.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/import_cell.h"
#include "model/benchmark.h"
#include "model/cell_grouping.h"
#include "model/record.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

enum { MAX_REMARKS = 10 };

/* Repetitions of one benchmark seldom differ by so large a factor. */
static const double SUSPICIOUS_SPREAD = 10;

/* The cells of one run. */
typedef struct {
    Run *run;
    GPtrArray *cells;    /* ImportCell, in the file's order */
    GHashTable *by_cell; /* Cell -> ImportCell */
} RunCells;

static void import_cell_free(ImportCell *cell) {
    cell_unref(cell->cell);
    g_ptr_array_unref(cell->results);
    g_clear_pointer(&cell->entries, g_hash_table_unref);
    g_free(cell);
}

static void run_cells_free(RunCells *run_cells) {
    g_hash_table_unref(run_cells->by_cell);
    g_ptr_array_unref(run_cells->cells);
    g_free(run_cells);
}

ImportBuilder *import_builder_new(const char *path, const char *format) {
    ImportBuilder *builder = g_new(ImportBuilder, 1);
    *builder = (ImportBuilder){
        .runs = run_array_new(),
        .commits = commit_array_new(),
        .notes = note_array_new(),
        .remarks = g_ptr_array_new_with_free_func(g_free),
        .path = path,
        .format = format,
        .cells_by_run = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)run_cells_free),
        .runs_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return builder;
}

void import_builder_free(ImportBuilder *builder) {
    g_hash_table_unref(builder->cells_by_run);
    g_hash_table_unref(builder->runs_by_key);
    g_ptr_array_unref(builder->runs);
    g_ptr_array_unref(builder->commits);
    g_ptr_array_unref(builder->notes);
    g_clear_error(&builder->failure);
    g_ptr_array_unref(builder->remarks);
    g_free(builder->first_omission);
    g_free(builder->column_guess);
    g_free(builder);
}

static char *with_position(const ImportBuilder *builder, int line, const char *cause) {
    return line > 0 ? g_strdup_printf("%s:%d: %s", builder->path, line, cause)
                    : g_strdup_printf("%s: %s", builder->path, cause);
}

bool import_fail(ImportBuilder *builder, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = with_position(builder, line, cause);
    if (!builder->failure)
        error_set(&builder->failure, "%s", message);
    return false;
}

void import_remark(ImportBuilder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GPtrArray *remarks = builder->remarks;
    if (g_ptr_array_find_with_equal_func(remarks, remark, g_str_equal, NULL))
        return;
    if (remarks->len < MAX_REMARKS)
        g_ptr_array_add(remarks, g_steal_pointer(&remark));
    else if (remarks->len == MAX_REMARKS)
        g_ptr_array_add(remarks, g_strdup("it has further warnings, which are not shown"));
}

void import_omit(ImportBuilder *builder, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!builder->first_omission)
        builder->first_omission = with_position(builder, line, cause);
    if (line > 0)
        import_remark(builder, "left out at line %d: %s", line, cause);
    else
        import_remark(builder, "left out: %s", cause);
}

Run *import_add_run(ImportBuilder *builder) {
    Run *run = run_new();
    run->purpose = g_strdup(PURPOSE_IMPORT);
    run->source = SOURCE_IMPORTED;
    run->provenance = json_new_document();
    json_put_text(run->provenance, "format", builder->format);
    g_ptr_array_add(builder->runs, run);
    return run;
}

Run *import_run(ImportBuilder *builder, const char *key, bool *is_new) {
    Run *run = g_hash_table_lookup(builder->runs_by_key, key);
    if (is_new)
        *is_new = !run;
    if (run)
        return run;
    RunCells *run_cells = g_new(RunCells, 1);
    *run_cells =
        (RunCells){.run = import_add_run(builder),
                   .cells = g_ptr_array_new_with_free_func((GDestroyNotify)import_cell_free),
                   .by_cell = g_hash_table_new(cell_hash, cell_equal)};
    g_hash_table_insert(builder->cells_by_run, run_cells->run, run_cells);
    g_hash_table_insert(builder->runs_by_key, g_strdup(key), run_cells->run);
    return run_cells->run;
}

void import_set_commit(ImportBuilder *builder, Run *run, const char *hash, gint64 date,
                       const char *subject) {
    if (!hash || !*hash)
        return;
    text_replace(&run->commit, g_strdup(hash));
    g_autofree char *line = subject ? g_strndup(subject, strcspn(subject, "\r\n")) : g_strdup("");
    if (date > 0)
        g_ptr_array_add(builder->commits, commit_new(hash, NULL, date / G_USEC_PER_SEC, line));
}

void import_set_interpreter(Run *run, const char *name, const char *version) {
    json_put_text(cJSON_AddObjectToObject(run->provenance, "packages"), name, version);
}

void import_set_cpu(Run *run, const char *model) {
    if (model && *model)
        text_replace(&run->context.device, g_strconcat("cpu:", model, NULL));
}

/* Returns a benchmark of the one cell, or NULL after saying why it is left out. */
static Benchmark *declare_cell(ImportBuilder *builder, int line, const char *name,
                               const cJSON *params) {
    if (!name || !*name) {
        import_omit(builder, line, "this benchmark has no name");
        return NULL;
    }
    if (strlen(name) > LIMIT_NAME_BYTES) {
        import_omit(builder, line, "this benchmark's name is over the limit of %d bytes",
                    LIMIT_NAME_BYTES);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    Benchmark *benchmark =
        benchmark_with_one_cell(&(Reader){.origin = "its axes", .error = &cause}, name, params);
    if (!benchmark)
        import_omit(builder, line, "%.80s: %s", name, strstr(cause->message, ": ") + 2);
    return benchmark;
}

ImportCell *import_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                        const cJSON *params) {
    g_autoptr(Benchmark) point =
        builder->failure ? NULL : declare_cell(builder, line, benchmark, params);
    if (!point)
        return NULL;
    g_autoptr(Cell) key = cell_new(point, 0);
    RunCells *run_cells = g_hash_table_lookup(builder->cells_by_run, run);
    ImportCell *cell = g_hash_table_lookup(run_cells->by_cell, key);
    if (!cell) {
        cell = g_new(ImportCell, 1);
        *cell = (ImportCell){
            .builder = builder, .line = line, .cell = cell_ref(key), .results = result_array_new()};
        g_ptr_array_add(run_cells->cells, cell);
        g_hash_table_insert(run_cells->by_cell, cell->cell, cell);
    }
    cell->line = line;
    cell->mentions++;
    return cell;
}

ImportCell *import_distinct_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                                 const cJSON *params, const char *metric) {
    ImportCell *first = import_cell(builder, run, line, benchmark, params);
    if (!first)
        return NULL;
    first->mentions = 0;
    if (!first->entries)
        first->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(first->entries, metric)) + 1;
    g_hash_table_insert(first->entries, g_strdup(metric), GUINT_TO_POINTER(number));
    if (number == 1)
        return first;
    import_remark(builder,
                  "several benchmarks have the same name, \"%.80s\"; the later ones get the axis "
                  "\"" DUPLICATE_AXIS "\" by their order, so give them names of their own",
                  benchmark);
    g_autoptr(cJSON) numbered = cJSON_Duplicate(params, true);
    g_autofree char *text = g_strdup_printf("%u", number);
    json_put_text(numbered, DUPLICATE_AXIS, text);
    return import_cell(builder, run, line, benchmark, numbered);
}

/* For a file that cannot tell a repetition from another benchmark of the same name. */
static void warn_if_pooled(const ImportCell *cell, const Result *result) {
    if (cell->mentions < 2 || !g_str_equal(result->metric.name, METRIC_TIME))
        return;
    double least = INFINITY, most = 0;
    for (guint i = 0; i < result->samples->len; i++) {
        least = fmin(least, g_array_index(result->samples, double, i));
        most = fmax(most, g_array_index(result->samples, double, i));
    }
    if (least > 0 && most > SUSPICIOUS_SPREAD * least)
        import_remark(
            cell->builder,
            "the times of \"%.80s\" are taken as repetitions, but differ more than "
            "%g-fold; if several benchmarks have the same name, give them names of their own",
            cell->cell->benchmark->name, SUSPICIOUS_SPREAD);
}

/* Moves the cell's results to the run, as results of `grouped`, and summarises their samples. */
static void close_cell(ImportCell *cell, Cell *grouped, Run *run) {
    while (cell->results->len > 0) {
        Result *result = g_ptr_array_steal_index(cell->results, 0);
        warn_if_pooled(cell, result);
        cell_unref(result->cell);
        result->cell = cell_ref(grouped);
        if (result->samples->len > 0)
            result->summary = stats_summarise((const double *)result->samples->data,
                                              (const guint32 *)result->round_sizes->data,
                                              result->round_sizes->len);
        run_add(run, result);
    }
}

static void close_run(const RunCells *run_cells) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_unref);
    EACH(const ImportCell, cell, run_cells->cells)
        g_ptr_array_add(cells, cell_ref(cell->cell));
    cells_group_into_benchmarks(cells);
    for (guint i = 0; i < cells->len; i++)
        close_cell(run_cells->cells->pdata[i], cells->pdata[i], run_cells->run);
}

bool import_builder_close(ImportBuilder *builder, GError **error) {
    for (guint i = builder->runs->len; !builder->failure && i-- > 0;) {
        const Run *run = builder->runs->pdata[i];
        if (g_hash_table_contains(builder->cells_by_run, run))
            close_run(g_hash_table_lookup(builder->cells_by_run, run));
        if (run->results->len == 0 && !run->id)
            g_ptr_array_remove_index(builder->runs, i);
    }
    g_hash_table_remove_all(builder->cells_by_run);
    bool is_empty = builder->runs->len == 0 && builder->notes->len == 0;
    if (is_empty && builder->first_omission && !builder->failure)
        error_set(&builder->failure, "%s", builder->first_omission);
    if (is_empty)
        import_fail(builder, 0, "it holds no results; it was read as --from %s", builder->format);
    if (builder->failure)
        return error_propagate(error, &builder->failure);
    return true;
}

gint64 time_from_text(const char *text) {
    if (!text)
        return 0;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    bool has_time_of_day = strpbrk(text, "T ");
    g_autofree char *whole = g_strconcat(text, has_time_of_day ? "" : "T00:00:00", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, utc);
    if (!time)
        return 0;
    return g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
}

gint64 time_from_milliseconds(double milliseconds) {
    return milliseconds > 0 && milliseconds < 1e14 ? (gint64)milliseconds * 1000 : 0;
}
