#include "formats/import_builder.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "model/benchmark.h"
#include "model/cell_grouping.h"
#include "model/record.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

struct ImportCell {
    ImportBuilder *builder;
    int line;   /* where the file last named it */
    Cell *cell; /* the only cell of its benchmark, until the builder is closed */
    GPtrArray *results;
    bool has_ended;
};

/* The cells of one run. */
typedef struct {
    Run *run;
    GPtrArray *cells;    /* ImportCell, in the file's order */
    GHashTable *by_cell; /* Cell -> ImportCell */
} RunCells;

static void import_cell_free(ImportCell *cell) {
    cell_unref(cell->cell);
    g_ptr_array_unref(cell->results);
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
    g_free(builder->remark);
    g_free(builder->column_guess);
    g_free(builder);
}

bool import_fail(ImportBuilder *builder, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *position = line > 0 ? g_strdup_printf(":%d", line) : g_strdup("");
    if (!builder->failure)
        error_set(&builder->failure, "%s%s: %s", builder->path, position, cause);
    return false;
}

void import_remark(ImportBuilder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(builder->remark);
    builder->remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);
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

ImportCell *import_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                        const cJSON *params) {
    if (!benchmark || !*benchmark)
        import_fail(builder, line, "this benchmark has no name");
    else if (strlen(benchmark) > LIMIT_NAME_BYTES)
        import_fail(builder, line, "this benchmark's name is over the limit of %d bytes",
                    LIMIT_NAME_BYTES);
    if (builder->failure)
        return NULL;
    g_autofree char *origin = g_strdup_printf("%s:%d", builder->path, line);
    g_autoptr(Benchmark) point = benchmark_with_one_cell(
        &(Reader){.origin = origin, .error = &builder->failure}, benchmark, params);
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
    return cell;
}

/* Lends the cell's result for the quantity, adding it if necessary, and sets the factor from the
 * file's unit to the stored one. Returns NULL if the cell is NULL or has ended. */
static Result *result_for(ImportCell *cell, const Quantity *quantity, double *factor) {
    if (!cell || cell->has_ended)
        return NULL;
    *factor = 1;
    g_autofree char *unit = units_normalise(quantity->unit, factor);
    EACH(Result, result, cell->results) {
        if (!g_str_equal(result->metric.name, quantity->name))
            continue;
        if (!g_str_equal(result->metric.unit, unit))
            import_fail(cell->builder, cell->line,
                        "\"%s\" was in \"%s\" before, and is in \"%s\" here", quantity->name,
                        result->metric.unit, unit);
        return result;
    }
    if (!*quantity->name || strlen(quantity->name) + strlen(unit) > LIMIT_NAME_BYTES)
        import_fail(cell->builder, cell->line, "a metric needs a name, of at most %d bytes",
                    LIMIT_NAME_BYTES);
    const Metric metric = {
        .name = (char *)quantity->name,
        .unit = unit,
        .better = quantity->is_higher_better || units_is_rate(unit) ? BETTER_HIGHER : BETTER_LOWER,
        .role = quantity->is_diagnostic ? ROLE_DIAGNOSTIC : ROLE_PRIMARY};
    g_ptr_array_add(cell->results, result_new(cell->cell, &metric));
    return cell->results->pdata[cell->results->len - 1];
}

void result_refuse_value(Result *result, double value) {
    result->status = isnan(value) ? STATUS_SKIPPED : STATUS_FAILED;
    text_replace(&result->reason,
                 g_strdup(isnan(value) ? "its value is NaN" : "its value is infinite"));
    result->summary = NO_SUMMARY;
}

/* No file says which repetitions shared a process, so each counts as a round. */
void import_cell_add(ImportCell *cell, const Quantity *quantity, double value) {
    double factor = 1;
    Result *result = result_for(cell, quantity, &factor);
    value *= factor;
    if (!result)
        return;
    bool has_both_kinds = isfinite(value) ? result->status != STATUS_OK : result->samples->len > 0;
    if (has_both_kinds)
        import_remark(cell->builder,
                      "values that are not finite are left out where their cell has others");
    if (isfinite(value)) {
        result->status = STATUS_OK;
        g_clear_pointer(&result->reason, g_free);
        result_add_round(result, &value, 1);
    } else if (result->samples->len == 0) {
        result_refuse_value(result, value);
    }
}

void import_cell_summarise(ImportCell *cell, const Quantity *quantity, double value,
                           double deviation, double count) {
    double factor = 1;
    Result *result = result_for(cell, quantity, &factor);
    if (result && !isfinite(value * factor))
        result_refuse_value(result, value * factor);
    else if (result && result->status == STATUS_OK)
        result->summary = stats_summary_without_samples(value * factor, count, deviation * factor);
}

void import_cell_end(ImportCell *cell, Status status, const char *reason) {
    if (!cell || cell->has_ended)
        return;
    cell->has_ended = true;
    g_autofree char *shortened =
        text_shorten(reason && *reason ? reason : "no reason was given", 1000);
    g_ptr_array_set_size(cell->results, 0);
    g_ptr_array_add(cell->results, result_new_status(cell->cell, status, shortened));
}

bool import_cell_has_ended(const ImportCell *cell) {
    return cell && cell->has_ended;
}

/* Moves the cell's results to the run, as results of `grouped`, and summarises their samples. */
static void close_cell(ImportCell *cell, Cell *grouped, Run *run) {
    while (cell->results->len > 0) {
        Result *result = g_ptr_array_steal_index(cell->results, 0);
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
    if (builder->runs->len == 0 && builder->notes->len == 0)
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
