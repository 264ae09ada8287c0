/* A plain table with a header, as home-made scripts and spreadsheets write it. */
#include "formats/csv_header.h"
#include "formats/importer.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    ImportBuilder *builder;
    CsvHeader header;
    char **fields;     /* of the row being read */
    char decimal_mark; /* the decimal mark that values have had so far, or 0 */
} CsvFile;

static bool recognises(const Document *document) {
    g_auto(CsvHeader) header = {0};
    return csv_header_find(document->text, &header);
}

/* NULL where the table lacks the column, or this row leaves it empty. */
static const char *field(const CsvFile *file, CsvColumnKind kind) {
    int position = file->header.positions[kind];
    return position >= 0 && *file->fields[position] ? file->fields[position] : NULL;
}

/* Gives what follows the number, which may be a unit; or NULL after refusing it. */
static char *take_number(CsvFile *file, const char *text, double *number) {
    int line = file->header.reader.line;
    const char *mark = strpbrk(text, ".,");
    bool may_be_thousands = mark && *mark == ',' && file->header.reader.delimiter != ';' &&
                            strspn(mark + 1, "0123456789") == 3 && file->decimal_mark != ',' &&
                            *text != '0';
    if (mark && (strpbrk(mark + 1, ".,") || may_be_thousands ||
                 (file->decimal_mark && file->decimal_mark != *mark))) {
        import_fail(file->builder, line,
                    "\"%s\" may have a thousands separator; write numbers with one kind of decimal "
                    "mark and no other",
                    text);
        return NULL;
    }
    if (mark)
        file->decimal_mark = *mark;
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *rest = NULL;
    *number = g_ascii_strtod(plain, &rest);
    if (rest > plain && !g_ascii_isdigit(*g_strchug(rest)) && !strchr(rest, ':'))
        return g_strdup(rest);
    import_fail(file->builder, line, "\"%.80s\" is not a number", text);
    return NULL;
}

static void add_value(CsvFile *file, ImportCell *cell, const CsvColumn *column, const char *text) {
    double value = NAN;
    g_autofree char *own_unit = take_number(file, text, &value);
    if (!own_unit)
        return;
    const char *unit = *own_unit      ? own_unit
                       : column->unit ? column->unit
                                      : field(file, COLUMN_UNIT);
    const char *name =
        column->kind == COLUMN_METRIC_VALUES ? column->name : field(file, COLUMN_METRIC);
    g_autofree char *stored = units_normalise(unit ? unit : "", &(double){1});
    if (!name)
        name = g_str_equal(stored, UNIT_SECONDS) ? METRIC_TIME : "value";
    if (!unit)
        unit = g_str_equal(name, METRIC_TIME) ? UNIT_SECONDS : "";
    const char *better = field(file, COLUMN_BETTER);
    bool is_higher = better && g_ascii_strcasecmp(better, "higher") == 0;
    if (better && !is_higher && g_ascii_strcasecmp(better, "lower") != 0)
        import_fail(file->builder, file->header.reader.line, "\"better\" must be higher or lower");
    import_cell_add(cell,
                    &(Quantity){.name = name,
                                .unit = unit,
                                .is_higher_better = is_higher || column->is_higher_better},
                    value);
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
    if (date && !run->started)
        import_fail(file->builder, file->header.reader.line,
                    "write the date \"%.80s\" as 2026-01-31, or 2026-01-31T12:00:00Z", date);
    import_set_commit(file->builder, run, field(file, COLUMN_COMMIT), run->started, NULL);
    return run;
}

/* A table of bstore's own has its axes as JSON, and other columns that are none. */
static cJSON *params_of(CsvFile *file) {
    const CsvHeader *header = &file->header;
    const char *json = field(file, COLUMN_PARAMS);
    if (json && *json == '{')
        return json_parse_valid(json, file->builder->path, header->reader.line,
                                &file->builder->failure);
    cJSON *params = cJSON_CreateObject();
    for (guint i = 0; i < header->columns->len; i++) {
        const CsvColumn *column = &g_array_index(header->columns, CsvColumn, i);
        char *value = file->fields[i];
        if (header->reader.delimiter == ';' && strchr(value, ',') &&
            g_regex_match_simple("^-?\\d+,\\d+$", value, 0, 0))
            value = g_strdelimit(g_strdup(value), ",", '.');
        if ((column->kind == COLUMN_AXIS || column->kind == COLUMN_PARAMS) && *value)
            json_put_text(params, column->name, value);
        if (value != file->fields[i])
            g_free(value);
    }
    return params;
}

static void read_status(CsvFile *file, ImportCell *cell) {
    g_autofree char *lower = g_ascii_strdown(field(file, COLUMN_STATUS), -1);
    int status = text_index(STATUS_NAMES, lower);
    g_autofree char *suggestion = status < 0 ? text_suggest(STATUS_NAMES, lower) : NULL;
    if (status < 0)
        import_fail(file->builder, file->header.reader.line, "unknown status \"%.80s\"; %s", lower,
                    suggestion);
    else if (status != STATUS_OK)
        import_cell_end(cell, (Status)status, field(file, COLUMN_REASON));
}

static void read_row(CsvFile *file) {
    const CsvHeader *header = &file->header;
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
        import_fail(
            file->builder, header->reader.line,
            "this row has no value; fill it in, or give it the \"status\" skipped or failed");
}

/* Spreadsheets add empty fields at the end of a row, and scripts leave them off. */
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

static char *describe_columns(const CsvHeader *header) {
    GString *text = g_string_new("read as");
    const char *joint = " ";
    for (guint i = 0; i < header->columns->len && header->positions[COLUMN_PARAMS] < 0; i++) {
        const CsvColumn *column = &g_array_index(header->columns, CsvColumn, i);
        g_autofree char *unit = units_normalise(column->unit ? column->unit : "", &(double){1});
        if (column->kind == COLUMN_AXIS)
            g_string_append_printf(text, "%saxis \"%s\"", joint, column->name);
        else if (column->kind == COLUMN_METRIC_VALUES)
            g_string_append_printf(text, "%smetric \"%s\" (%s is better)", joint, column->name,
                                   column->is_higher_better || units_is_rate(unit) ? "higher"
                                                                                   : "lower");
        joint = text->len > strlen("read as") ? ", " : " ";
    }
    return g_string_free(text, *joint == ' ');
}

static bool has_column(const CsvHeader *header, const char *name) {
    for (guint i = 0; i < header->columns->len; i++)
        if (g_str_equal(g_array_index(header->columns, CsvColumn, i).name, name))
            return true;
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
    else if (has_column(&file.header, "real_time") && has_column(&file.header, "time_unit"))
        import_fail(builder, 0,
                    "Google Benchmark's CSV is not read; save its results with "
                    "--benchmark_out_format=json");
    else
        builder->reading = describe_columns(&file.header);
    while (!builder->failure) {
        g_auto(GStrv) given = csv_reader_next(&file.header.reader);
        if (!given)
            break;
        g_auto(GStrv) fields = file.fields = fit_row(&file, given);
        /* Files that were joined repeat their header. */
        const CsvColumn *first =
            &g_array_index(file.header.columns, CsvColumn, file.header.positions[COLUMN_BENCHMARK]);
        if (!builder->failure && fields[0] && *fields[0] != '#' &&
            g_strcmp0(field(&file, COLUMN_BENCHMARK), first->name) != 0)
            read_row(&file);
    }
    csv_header_clear(&file.header);
}

const Importer CSV_IMPORTER = {
    .name = "csv",
    .endings = (const char *const[]){".csv", ".tsv", NULL},
    .recognises = recognises,
    .read = read_csv,
};
