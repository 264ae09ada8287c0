#include "formats/import_builder.h"

#include "base/text.h"
#include "base/units.h"
#include "stats/summary.h"

#include <math.h>

struct Spot {
    Haul *haul;
    int line;
    Cell *cell; /* of a benchmark that has no other */
    GPtrArray *results;
    bool has_ended;
};

/* The cells of one run. */
typedef struct {
    Run *run;
    GPtrArray *spots;
    GHashTable *by_cell;
} Sheet;

static void spot_free(Spot *spot) {
    cell_unref(spot->cell);
    g_ptr_array_unref(spot->results);
    g_free(spot);
}

static void sheet_free(Sheet *sheet) {
    g_hash_table_unref(sheet->by_cell);
    g_ptr_array_unref(sheet->spots);
    g_free(sheet);
}

Haul *haul_new(const char *path, const char *format) {
    Haul *haul = g_new(Haul, 1);
    *haul = (Haul){run_array_new(),
                   commit_array_new(),
                   note_array_new(),
                   path,
                   format,
                   g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sheet_free),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return haul;
}

void haul_free(Haul *haul) {
    g_hash_table_unref(haul->sheets);
    g_hash_table_unref(haul->keys);
    g_ptr_array_unref(haul->runs);
    g_ptr_array_unref(haul->commits);
    g_ptr_array_unref(haul->notes);
    g_clear_error(&haul->failure);
    g_free(haul->remark);
    g_free(haul->reading);
    g_free(haul);
}

bool haul_refuse(Haul *haul, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = line > 0 ? g_strdup_printf(":%d", line) : g_strdup("");
    return !haul->failure && error_set(&haul->failure, "%s%s: %s", haul->path, place, cause);
}

void haul_remark(Haul *haul, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(haul->remark);
    haul->remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

Run *haul_add_run(Haul *haul) {
    Run *run = run_new();
    run->purpose = g_strdup(PURPOSE_IMPORT);
    run->source = SOURCE_IMPORTED;
    run->provenance = json_new_document();
    json_put_text(run->provenance, "format", haul->format);
    g_ptr_array_add(haul->runs, run);
    return run;
}

Run *haul_run(Haul *haul, const char *key, bool *is_new) {
    Run *run = g_hash_table_lookup(haul->keys, key);
    if (is_new)
        *is_new = !run;
    if (run)
        return run;
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){haul_add_run(haul), g_ptr_array_new_with_free_func((GDestroyNotify)spot_free),
                     g_hash_table_new(cell_hash, cell_equal)};
    g_hash_table_insert(haul->sheets, sheet->run, sheet);
    g_hash_table_insert(haul->keys, g_strdup(key), sheet->run);
    return sheet->run;
}

void haul_set_commit(Haul *haul, Run *run, const char *hash, gint64 date, const char *subject) {
    if (!hash || !*hash)
        return;
    text_replace(&run->commit, g_strdup(hash));
    g_autofree char *line = subject ? g_strndup(subject, strcspn(subject, "\r\n")) : g_strdup("");
    if (date > 0)
        g_ptr_array_add(haul->commits, commit_new(hash, NULL, date / G_USEC_PER_SEC, line));
}

Spot *haul_spot(Haul *haul, Run *run, int line, const char *benchmark, const cJSON *params) {
    if (!benchmark || !*benchmark)
        haul_refuse(haul, line, "this benchmark has no name");
    else if (strlen(benchmark) > LIMIT_NAME_BYTES)
        haul_refuse(haul, line, "this benchmark's name is over the limit of %d bytes",
                    LIMIT_NAME_BYTES);
    if (haul->failure)
        return NULL;
    g_autofree char *place = g_strdup_printf("%s:%d", haul->path, line);
    g_autoptr(Benchmark) point =
        benchmark_of_point(&(Reader){place, .error = &haul->failure}, benchmark, params);
    if (!point)
        return NULL;
    g_autoptr(Cell) cell = cell_new(point, 0);
    Sheet *sheet = g_hash_table_lookup(haul->sheets, run);
    Spot *spot = g_hash_table_lookup(sheet->by_cell, cell);
    if (!spot) {
        spot = g_new(Spot, 1);
        *spot = (Spot){haul, line, cell_ref(cell), result_array_new()};
        g_ptr_array_add(sheet->spots, spot);
        g_hash_table_insert(sheet->by_cell, spot->cell, spot);
    }
    spot->line = line;
    return spot;
}

/* Lends the spot's result for the quantity, or NULL; and gives the factor to the stored unit. */
static Result *result_for(Spot *spot, const Quantity *quantity, double *factor) {
    if (!spot || spot->has_ended)
        return NULL;
    *factor = 1;
    g_autofree char *unit = units_normalise(quantity->unit, factor);
    EACH(Result, result, spot->results) {
        if (!g_str_equal(result->metric.name, quantity->name))
            continue;
        if (!g_str_equal(result->metric.unit, unit))
            haul_refuse(spot->haul, spot->line,
                        "\"%s\" was in \"%s\" before, and is in \"%s\" here", quantity->name,
                        result->metric.unit, unit);
        return result;
    }
    if (!*quantity->name || strlen(quantity->name) + strlen(unit) > LIMIT_NAME_BYTES)
        haul_refuse(spot->haul, spot->line, "a metric needs a name, of at most %d bytes",
                    LIMIT_NAME_BYTES);
    const Metric metric = {(char *)quantity->name, unit,
                           quantity->is_higher_better || units_is_rate(unit) ? BETTER_HIGHER
                                                                             : BETTER_LOWER,
                           quantity->is_diagnostic ? ROLE_DIAGNOSTIC : ROLE_PRIMARY};
    g_ptr_array_add(spot->results, result_new(spot->cell, &metric));
    return spot->results->pdata[spot->results->len - 1];
}

void result_refuse_value(Result *result, double value) {
    result->status = isnan(value) ? STATUS_SKIPPED : STATUS_FAILED;
    text_replace(&result->reason,
                 g_strdup(isnan(value) ? "its value is NaN" : "its value is infinite"));
    result->summary = NO_SUMMARY;
}

/* No file tells which repetitions shared a process, so each counts as a round. */
void spot_add(Spot *spot, const Quantity *quantity, double value) {
    double factor = 1;
    Result *result = result_for(spot, quantity, &factor);
    value *= factor;
    if (!result)
        return;
    if (isfinite(value) ? result->status != STATUS_OK : result->samples->len > 0)
        haul_remark(spot->haul,
                    "values that are not finite are left out where their cell has others");
    if (isfinite(value)) {
        result->status = STATUS_OK;
        g_clear_pointer(&result->reason, g_free);
        result_add_round(result, &value, 1);
    } else if (result->samples->len == 0) {
        result_refuse_value(result, value);
    }
}

void spot_summarise(Spot *spot, const Quantity *quantity, double value, double deviation,
                    double count) {
    double factor = 1;
    Result *result = result_for(spot, quantity, &factor);
    if (result && !isfinite(value * factor))
        result_refuse_value(result, value * factor);
    else if (result && result->status == STATUS_OK)
        result->summary = stats_describe(value * factor, count, deviation * factor);
}

void spot_end(Spot *spot, Status status, const char *reason) {
    if (!spot || spot->has_ended)
        return;
    spot->has_ended = true;
    g_autofree char *shortened =
        text_shorten(reason && *reason ? reason : "no reason was given", 1000);
    g_ptr_array_set_size(spot->results, 0);
    g_ptr_array_add(spot->results, result_new_status(spot->cell, status, shortened));
}

bool spot_has_ended(const Spot *spot) {
    return spot && spot->has_ended;
}

static void close_spot(Spot *spot, Cell *cell, Run *run) {
    while (spot->results->len > 0) {
        Result *result = g_ptr_array_steal_index(spot->results, 0);
        cell_unref(result->cell);
        result->cell = cell_ref(cell);
        if (result->samples->len > 0)
            result->summary = stats_summarise((const double *)result->samples->data,
                                              (const guint32 *)result->round_sizes->data,
                                              result->round_sizes->len);
        run_add(run, result);
    }
}

static void close_sheet(const Sheet *sheet) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_unref);
    EACH(const Spot, spot, sheet->spots)
        g_ptr_array_add(cells, cell_ref(spot->cell));
    cells_gather(cells);
    for (guint i = 0; i < cells->len; i++)
        close_spot(sheet->spots->pdata[i], cells->pdata[i], sheet->run);
}

bool haul_close(Haul *haul, GError **error) {
    for (guint i = haul->runs->len; !haul->failure && i-- > 0;) {
        const Run *run = haul->runs->pdata[i];
        if (g_hash_table_contains(haul->sheets, run))
            close_sheet(g_hash_table_lookup(haul->sheets, run));
        if (run->results->len == 0 && !run->id)
            g_ptr_array_remove_index(haul->runs, i);
    }
    g_hash_table_remove_all(haul->sheets);
    if (haul->runs->len == 0 && haul->notes->len == 0)
        haul_refuse(haul, 0, "it holds no results; it was read as --from %s", haul->format);
    if (!haul->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&haul->failure));
    return false;
}

gint64 time_from_text(const char *text) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *whole =
        text ? g_strconcat(text, strpbrk(text, "T ") ? "" : "T00:00:00", NULL) : NULL;
    g_autoptr(GDateTime) time = whole ? g_date_time_new_from_iso8601(whole, utc) : NULL;
    return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time)
                : 0;
}

gint64 time_from_milliseconds(double milliseconds) {
    return milliseconds > 0 && milliseconds < 1e14 ? (gint64)milliseconds * 1000 : 0;
}
