/* A plain table with a header, as home-made scripts and spreadsheets write it. */
#include "formats/csv_header.h"
#include "formats/importer.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    Haul *haul;
    Header header;
    char **fields; /* of the row being read */
    char point;    /* the decimal mark that values have had so far, or 0 */
} Sheet;

static bool recognises(const Document *document) {
    g_auto(Header) header = {0};
    return header_find(document->text, &header);
}

/* NULL where the table lacks the column, or this row leaves it empty. */
static const char *field(const Sheet *sheet, ColumnKind kind) {
    int place = sheet->header.places[kind];
    return place >= 0 && *sheet->fields[place] ? sheet->fields[place] : NULL;
}

/* Gives what follows the number, which may be a unit; or NULL after refusing it. */
static char *take_number(Sheet *sheet, const char *text, double *number) {
    int line = sheet->header.table.line;
    const char *mark = strpbrk(text, ".,");
    bool may_be_thousands = mark && *mark == ',' && sheet->header.table.delimiter != ';' &&
                            strspn(mark + 1, "0123456789") == 3 && sheet->point != ',' &&
                            *text != '0';
    if (mark &&
        (strpbrk(mark + 1, ".,") || may_be_thousands || (sheet->point && sheet->point != *mark))) {
        haul_refuse(sheet->haul, line,
                    "\"%s\" may have a thousands separator; write numbers with one kind of decimal "
                    "mark and no other",
                    text);
        return NULL;
    }
    if (mark)
        sheet->point = *mark;
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *rest = NULL;
    *number = g_ascii_strtod(plain, &rest);
    if (rest > plain && !g_ascii_isdigit(*g_strchug(rest)) && !strchr(rest, ':'))
        return g_strdup(rest);
    haul_refuse(sheet->haul, line, "\"%.80s\" is not a number", text);
    return NULL;
}

static void add_value(Sheet *sheet, Spot *spot, const Column *column, const char *text) {
    double value = NAN;
    g_autofree char *own_unit = take_number(sheet, text, &value);
    if (!own_unit)
        return;
    const char *unit = *own_unit      ? own_unit
                       : column->unit ? column->unit
                                      : field(sheet, COLUMN_UNIT);
    const char *name = column->kind == COLUMN_MEASURE ? column->name : field(sheet, COLUMN_METRIC);
    g_autofree char *stored = units_normalise(unit ? unit : "", &(double){1});
    if (!name)
        name = g_str_equal(stored, UNIT_SECONDS) ? METRIC_TIME : "value";
    if (!unit)
        unit = g_str_equal(name, METRIC_TIME) ? UNIT_SECONDS : "";
    const char *better = field(sheet, COLUMN_BETTER);
    bool is_higher = better && g_ascii_strcasecmp(better, "higher") == 0;
    if (better && !is_higher && g_ascii_strcasecmp(better, "lower") != 0)
        haul_refuse(sheet->haul, sheet->header.table.line, "\"better\" must be higher or lower");
    spot_add(spot, &(Quantity){name, unit, is_higher || column->is_higher_better}, value);
}

static Run *run_of(const Sheet *sheet) {
    g_autoptr(GString) key = g_string_new(NULL);
    for (ColumnKind kind = COLUMN_COMMIT; kind <= COLUMN_ENVIRONMENT; kind++)
        g_string_append_printf(key, "%s\n", field(sheet, kind) ? field(sheet, kind) : "");
    const char *date = field(sheet, COLUMN_DATE);
    g_string_append_printf(key, "%.10s", date ? date : ""); /* each day's rows are a run */
    bool is_new = false;
    Run *run = haul_run(sheet->haul, key->str, &is_new);
    if (!is_new)
        return run;
    run->context = context_of(field(sheet, COLUMN_MACHINE), field(sheet, COLUMN_DEVICE),
                              field(sheet, COLUMN_ENVIRONMENT));
    run->started = time_from_text(date);
    if (date && !run->started)
        haul_refuse(sheet->haul, sheet->header.table.line,
                    "write the date \"%.80s\" as 2026-01-31, or 2026-01-31T12:00:00Z", date);
    haul_set_commit(sheet->haul, run, field(sheet, COLUMN_COMMIT), run->started, NULL);
    return run;
}

/* A table of bstore's own has its axes as JSON, and other columns that are none. */
static cJSON *params_of(Sheet *sheet) {
    const Header *header = &sheet->header;
    const char *json = field(sheet, COLUMN_PARAMS);
    if (json && *json == '{')
        return json_parse_valid(json, sheet->haul->path, header->table.line, &sheet->haul->failure);
    cJSON *params = cJSON_CreateObject();
    for (guint i = 0; i < header->columns->len; i++) {
        const Column *column = &g_array_index(header->columns, Column, i);
        char *value = sheet->fields[i];
        if (header->table.delimiter == ';' && strchr(value, ',') &&
            g_regex_match_simple("^-?\\d+,\\d+$", value, 0, 0))
            value = g_strdelimit(g_strdup(value), ",", '.');
        if ((column->kind == COLUMN_AXIS || column->kind == COLUMN_PARAMS) && *value)
            json_put_text(params, column->name, value);
        if (value != sheet->fields[i])
            g_free(value);
    }
    return params;
}

static void read_status(Sheet *sheet, Spot *spot) {
    g_autofree char *lower = g_ascii_strdown(field(sheet, COLUMN_STATUS), -1);
    int status = text_index(STATUS_NAMES, lower);
    g_autofree char *suggestion = status < 0 ? text_suggest(STATUS_NAMES, lower) : NULL;
    if (status < 0)
        haul_refuse(sheet->haul, sheet->header.table.line, "unknown status \"%.80s\"; %s", lower,
                    suggestion);
    else if (status != STATUS_OK)
        spot_end(spot, (Status)status, field(sheet, COLUMN_REASON));
}

static void read_row(Sheet *sheet) {
    const Header *header = &sheet->header;
    g_autoptr(cJSON) params = params_of(sheet);
    Spot *spot = haul_spot(sheet->haul, run_of(sheet), header->table.line,
                           field(sheet, COLUMN_BENCHMARK), params);
    if (spot && g_ascii_strcasecmp(field(sheet, COLUMN_BENCHMARK), "total") == 0)
        haul_remark(sheet->haul, "its row \"Total\" is taken for a benchmark; where it is a sum, "
                                 "hide it with `bstore rm --bench`");
    if (field(sheet, COLUMN_STATUS))
        read_status(sheet, spot);
    bool has_value = false;
    for (guint i = 0; i < header->columns->len; i++) {
        const Column *column = &g_array_index(header->columns, Column, i);
        if ((column->kind == COLUMN_VALUE || column->kind == COLUMN_MEASURE) && *sheet->fields[i]) {
            add_value(sheet, spot, column, sheet->fields[i]);
            has_value = true;
        }
    }
    if (!has_value && !spot_has_ended(spot))
        haul_refuse(
            sheet->haul, header->table.line,
            "this row has no value; fill it in, or give it the \"status\" skipped or failed");
}

/* Spreadsheets add empty fields at the end of a row, and scripts leave them off. */
static GStrv fit_row(Sheet *sheet, char **fields) {
    const Table *table = &sheet->header.table;
    guint count = g_strv_length(fields), wanted = sheet->header.columns->len;
    while (count > wanted && !*fields[count - 1])
        count--;
    if (table->is_unclosed)
        haul_refuse(sheet->haul, table->line, "a quote that opens here is never closed");
    if (count > wanted)
        haul_refuse(
            sheet->haul, table->line,
            "this row has %u fields and the header %u; put quotes around one that holds '%c'",
            count, wanted, table->delimiter);
    GStrv fitted = g_new0(char *, wanted + 1);
    for (guint i = 0; i < wanted; i++)
        fitted[i] = g_strdup(i < count ? fields[i] : "");
    return fitted;
}

static char *describe_columns(const Header *header) {
    GString *text = g_string_new("read as");
    const char *joint = " ";
    for (guint i = 0; i < header->columns->len && header->places[COLUMN_PARAMS] < 0; i++) {
        const Column *column = &g_array_index(header->columns, Column, i);
        g_autofree char *unit = units_normalise(column->unit ? column->unit : "", &(double){1});
        if (column->kind == COLUMN_AXIS)
            g_string_append_printf(text, "%saxis \"%s\"", joint, column->name);
        else if (column->kind == COLUMN_MEASURE)
            g_string_append_printf(text, "%smetric \"%s\" (%s is better)", joint, column->name,
                                   column->is_higher_better || units_is_rate(unit) ? "higher"
                                                                                   : "lower");
        joint = text->len > strlen("read as") ? ", " : " ";
    }
    return g_string_free(text, *joint == ' ');
}

static bool has_column(const Header *header, const char *name) {
    for (guint i = 0; i < header->columns->len; i++)
        if (g_str_equal(g_array_index(header->columns, Column, i).name, name))
            return true;
    return false;
}

static void read_csv(const Document *document, Haul *haul) {
    Sheet sheet = {haul};
    if (!header_find(document->text, &sheet.header))
        haul_refuse(haul, 0,
                    "it has no header with a column \"benchmark\" and one of values, such as "
                    "\"value\" or \"time (ms)\"");
    else if (sheet.header.twice)
        haul_refuse(haul, sheet.header.table.line,
                    "the column \"%s\" says what another does; keep one", sheet.header.twice);
    else if (has_column(&sheet.header, "real_time") && has_column(&sheet.header, "time_unit"))
        haul_refuse(haul, 0,
                    "Google Benchmark's CSV is not read; save its results with "
                    "--benchmark_out_format=json");
    else
        haul->reading = describe_columns(&sheet.header);
    while (!haul->failure) {
        g_auto(GStrv) given = table_next(&sheet.header.table);
        if (!given)
            break;
        g_auto(GStrv) fields = sheet.fields = fit_row(&sheet, given);
        /* Files that were joined repeat their header. */
        const Column *first =
            &g_array_index(sheet.header.columns, Column, sheet.header.places[COLUMN_BENCHMARK]);
        if (!haul->failure && fields[0] && *fields[0] != '#' &&
            g_strcmp0(field(&sheet, COLUMN_BENCHMARK), first->name) != 0)
            read_row(&sheet);
    }
    header_clear(&sheet.header);
}

const Importer CSV_IMPORTER = {.recognises = recognises, read_csv};
