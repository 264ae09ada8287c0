/* Imports a plain table with a header, as home-made scripts and spreadsheets write it. */
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/csv_header.h"
#include "formats/csv_reader.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

/* The state of reading one table. */
typedef struct {
    ImportBuilder *builder;
    CsvHeader header;
    char **fields;         /* of the row being read */
    char decimal_mark;     /* the decimal mark that values have had so far, or 0 */
    bool is_point_certain; /* some value has a point that cannot separate thousands */
} CsvFile;

static bool recognises(const Document *document) {
    g_auto(CsvHeader) header = {0};
    return csv_header_find(document->text, &header);
}

/* Lends the row's field of this kind. Returns NULL if the table lacks the column, or the field is
 * empty. */
static const char *field(const CsvFile *file, CsvColumnKind kind) {
    int position = file->header.positions[kind];
    return position >= 0 && *file->fields[position] ? file->fields[position] : NULL;
}

static bool looks_like_thousands(const char *text, const char *mark) {
    return strspn(mark + 1, "0123456789") == 3 && *text != '0';
}

/* Whether a point or comma in the number may separate thousands. It may if there are two of them,
 * if earlier values had the other mark, or if the number looks like "1,234" in a table that shows
 * no sign of decimal commas. */
static bool may_separate_thousands(const CsvFile *file, const char *text, const char *mark) {
    if (strpbrk(mark + 1, ".,"))
        return true;
    if (file->decimal_mark)
        return file->decimal_mark != *mark;
    return *mark == ',' && file->header.reader.delimiter != ';' && looks_like_thousands(text, mark);
}

/* Reads the number that starts a field. Returns the rest of the field, which may be a unit or
 * empty, and which the caller frees. Returns NULL after saying why there is no number. */
static char *take_number(CsvFile *file, const char *text, double *number) {
    int line = file->header.reader.line;
    const char *mark = strpbrk(text, ".,");
    if (mark && may_separate_thousands(file, text, mark)) {
        import_fail(file->builder, line,
                    "\"%s\" may have a thousands separator; write numbers with one kind of decimal "
                    "mark and no other",
                    text);
        return NULL;
    }
    if (mark)
        file->decimal_mark = *mark;
    if (mark && *mark == '.' && !looks_like_thousands(text, mark))
        file->is_point_certain = true;
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *rest = NULL;
    *number = g_ascii_strtod(plain, &rest);
    if (rest > plain && !g_ascii_isdigit(*g_strchug(rest)) && !strchr(rest, ':'))
        return g_strdup(rest);
    import_omit(file->builder, line, "\"%.80s\" is not a number", text);
    return NULL;
}

static void add_value(CsvFile *file, ImportCell *cell, const CsvColumn *column, const char *text) {
    double value = NAN;
    g_autofree char *own_unit = take_number(file, text, &value);
    if (!own_unit)
        return;
    const char *unit = *own_unit ? own_unit : column->unit;
    if (!unit)
        unit = field(file, COLUMN_UNIT);
    const char *name =
        column->kind == COLUMN_METRIC_VALUES ? column->name : field(file, COLUMN_METRIC);
    g_autofree char *stored = units_normalise(unit ? unit : "", &(double){1});
    if (!name)
        name = g_str_equal(stored, UNIT_SECONDS) ? METRIC_TIME : "value";
    if (!unit)
        unit = g_str_equal(name, METRIC_TIME) ? UNIT_SECONDS : "";
    const char *better =
        column->direction == DIRECTION_UNSTATED ? field(file, COLUMN_BETTER) : NULL;
    const Quantity quantity = {.name = name,
                               .unit = unit,
                               .direction =
                                   better ? direction_from_text(better) : column->direction};
    if (better && quantity.direction == DIRECTION_UNSTATED)
        import_omit(file->builder, file->header.reader.line, "\"better\" must be higher or lower");
    else
        import_cell_add(cell, &quantity, value);
}

static Run *run_of(const CsvFile *file) {
    g_autoptr(GString) key = g_string_new(NULL);
    for (CsvColumnKind kind = COLUMN_COMMIT; kind <= COLUMN_ENVIRONMENT; kind++)
        g_string_append_printf(key, "%s\n", field(file, kind) ? field(file, kind) : "");
    const char *date = field(file, COLUMN_DATE);
    g_string_append_printf(key, "%.10s", date ? date : ""); /* each day's rows are a run */
    bool is_new = false;
    Run *run = import_run(file->builder, key->str, &is_new);
    if (!is_new)
        return run;
    run->context = context_of(field(file, COLUMN_MACHINE), field(file, COLUMN_DEVICE),
                              field(file, COLUMN_ENVIRONMENT));
    run->started = time_from_text(date);
    import_set_commit(file->builder, run, field(file, COLUMN_COMMIT), run->started, NULL);
    return run;
}

/* Returns the row's axis values. A table that bstore wrote has them as JSON in the column "params",
 * and its other columns are then no axes. */
static cJSON *params_of(CsvFile *file) {
    const CsvHeader *header = &file->header;
    const char *json = field(file, COLUMN_PARAMS);
    if (json && *json == '{')
        return json_parse_valid(json, file->builder->path, header->reader.line,
                                &file->builder->failure);
    cJSON *params = cJSON_CreateObject();
    for (guint i = 0; i < header->columns->len; i++) {
        const CsvColumn *column = &g_array_index(header->columns, CsvColumn, i);
        bool is_axis = column->kind == COLUMN_AXIS || column->kind == COLUMN_PARAMS;
        if (is_axis && *file->fields[i]) {
            g_autofree char *value = csv_with_decimal_point(&header->reader, file->fields[i]);
            json_put_text(params, column->name, value);
        }
    }
    return params;
}

/* An unknown word may well stand for a failure, such as "crashed", so it must not pass a gate. */
static void read_status(CsvFile *file, ImportCell *cell) {
    g_autofree char *lower = g_ascii_strdown(field(file, COLUMN_STATUS), -1);
    int status = text_index(STATUS_NAMES, lower);
    if (status < 0) {
        g_autofree char *suggestion = text_suggest(STATUS_NAMES, lower);
        g_autofree char *reason =
            g_strdup_printf("unknown status \"%.80s\"; %s", lower, suggestion);
        import_remark(file->builder, "line %d counts as failed: %s", file->header.reader.line,
                      reason);
        import_cell_end(cell, STATUS_FAILED, reason);
    } else if (status != STATUS_OK) {
        import_cell_end(cell, (Status)status, field(file, COLUMN_REASON));
    }
}

static void read_row(CsvFile *file) {
    const CsvHeader *header = &file->header;
    const char *date = field(file, COLUMN_DATE);
    if (date && !time_from_text(date)) {
        import_omit(file->builder, header->reader.line,
                    "write the date \"%.80s\" as 2026-01-31, or 2026-01-31T12:00:00Z", date);
        return;
    }
    g_autoptr(cJSON) params = params_of(file);
    ImportCell *cell = import_cell(file->builder, run_of(file), header->reader.line,
                                   field(file, COLUMN_BENCHMARK), params);
    if (cell && g_ascii_strcasecmp(field(file, COLUMN_BENCHMARK), "total") == 0)
        import_remark(file->builder,
                      "its row \"Total\" is taken for a benchmark; where it is a sum, "
                      "hide it with `bstore rm --bench`");
    if (field(file, COLUMN_STATUS))
        read_status(file, cell);
    bool has_value = false;
    for (guint i = 0; i < header->columns->len; i++) {
        const CsvColumn *column = &g_array_index(header->columns, CsvColumn, i);
        if ((column->kind == COLUMN_VALUE || column->kind == COLUMN_METRIC_VALUES) &&
            *file->fields[i]) {
            add_value(file, cell, column, file->fields[i]);
            has_value = true;
        }
    }
    if (!has_value && !import_cell_has_ended(cell))
        import_omit(
            file->builder, header->reader.line,
            "this row has no value; fill it in, or give it the \"status\" skipped or failed");
}

/* Returns a copy of the row with exactly one field for each column. Spreadsheets add empty fields
 * at the end of a row, and scripts leave them off. */
static GStrv fit_row(CsvFile *file, char **fields) {
    const CsvReader *reader = &file->header.reader;
    guint count = g_strv_length(fields), wanted = file->header.columns->len;
    while (count > wanted && !*fields[count - 1])
        count--;
    if (reader->is_unclosed)
        import_fail(file->builder, reader->line, "a quote that opens here is never closed");
    if (count > wanted)
        import_fail(
            file->builder, reader->line,
            "this row has %u fields and the header %u; put quotes around one that holds '%c'",
            count, wanted, reader->delimiter);
    GStrv fitted = g_new0(char *, wanted + 1);
    for (guint i = 0; i < wanted; i++)
        fitted[i] = g_strdup(i < count ? fields[i] : "");
    return fitted;
}

/* Returns NULL for a column that is neither an axis nor a metric's values. */
static char *describe_column(const CsvColumn *column) {
    if (column->kind == COLUMN_AXIS)
        return g_strdup_printf("axis \"%s\"", column->name);
    if (column->kind != COLUMN_METRIC_VALUES)
        return NULL;
    g_autofree char *unit = units_normalise(column->unit ? column->unit : "", &(double){1});
    bool is_higher_better = better_of(column->direction, column->name, unit) == BETTER_HIGHER;
    return g_strdup_printf("metric \"%s\" (%s is better)", column->name,
                           is_higher_better ? "higher" : "lower");
}

/* Says which columns were taken for axes and metrics. Returns NULL if nothing was guessed. */
static char *describe_columns(const CsvHeader *header) {
    if (header->positions[COLUMN_PARAMS] >= 0)
        return NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < header->columns->len; i++) {
        g_autofree char *description =
            describe_column(&g_array_index(header->columns, CsvColumn, i));
        if (description)
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", description);
    }
    return list->len > 0 ? g_strconcat("read as ", list->str, NULL) : NULL;
}

/* Whether the row is neither a comment nor the header again, as in files that were concatenated. */
static bool is_data_row(const CsvFile *file) {
    const CsvHeader *header = &file->header;
    if (!file->fields[0] || *file->fields[0] == '#')
        return false;
    if (g_strcmp0(field(file, COLUMN_BENCHMARK),
                  header->titles[header->positions[COLUMN_BENCHMARK]]) != 0)
        return true;
    if (!g_strv_equal((const char *const *)file->fields, (const char *const *)header->titles))
        import_fail(file->builder, header->reader.line,
                    "this header differs from the first; keep each table in a file of its own");
    return false;
}

static void read_csv(const Document *document, ImportBuilder *builder) {
    CsvFile file = {.builder = builder};
    if (!csv_header_find(document->text, &file.header))
        import_fail(builder, 0,
                    "it has no header with a column \"benchmark\" and one of values, such as "
                    "\"value\" or \"time (ms)\"");
    else if (file.header.repeated_title)
        import_fail(builder, file.header.reader.line,
                    "the column \"%s\" says what another does; keep one",
                    file.header.repeated_title);
    else
        builder->column_guess = describe_columns(&file.header);
    while (!builder->failure) {
        g_auto(GStrv) given = csv_reader_next(&file.header.reader);
        if (!given)
            break;
        g_auto(GStrv) fields = fit_row(&file, given);
        file.fields = fields;
        if (!builder->failure && is_data_row(&file))
            read_row(&file);
    }
    if (file.header.reader.delimiter == ';' && file.decimal_mark == '.' && !file.is_point_certain)
        import_remark(builder, "a number such as 1.234 is read as a decimal fraction; if its point "
                               "separates thousands, save the table without such separators");
    csv_header_clear(&file.header);
}

const Importer CSV_IMPORTER = {
    .name = "csv",
    .endings = (const char *const[]){".csv", ".tsv", NULL},
    .recognises = recognises,
    .read = read_csv,
};
