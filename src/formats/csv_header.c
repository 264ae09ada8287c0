#include "formats/csv_header.h"

#include "base/text.h"
#include "base/units.h"

#include <string.h>

enum { MAX_ROWS_SEARCHED = 20 };

/* The titles of each kind of column, in lower case. Each row has room for a final NULL. */
static const char *const TITLES[][13] = {
    [COLUMN_BENCHMARK] = {"benchmark", "name", "bench", "test"},
    [COLUMN_VALUE] = {"value", "result"},
    [COLUMN_METRIC] = {"metric"},
    [COLUMN_UNIT] = {"unit", "units"},
    [COLUMN_BETTER] = {"better"},
    [COLUMN_STATUS] = {"status"},
    [COLUMN_REASON] = {"reason"},
    [COLUMN_PARAMS] = {"params"},
    [COLUMN_COMMIT] = {"commit", "revision"},
    [COLUMN_MACHINE] = {"machine", "host"},
    [COLUMN_DEVICE] = {"device"},
    [COLUMN_ENVIRONMENT] = {"environment"},
    [COLUMN_DATE] = {"date", "timestamp"},
    [COLUMN_METRIC_VALUES] = {"time", "seconds", "duration", "elapsed", "runtime", "fps"},
    [COLUMN_IGNORED] = {"run", "round", "rep", "repeat", "repetition", "sample", "trial", "stddev",
                        "note", "notes", "comment", "remarks"},
};

static bool is_time_or_rate(const char *written) {
    g_autofree char *unit = units_normalise(written, &(double){1});
    return g_str_equal(unit, UNIT_SECONDS) || units_is_rate(unit);
}

/* Whether the end of a title, after its last underscore, is a unit. A size is not, because
 * "block_bytes" is an axis as often as not. Neither are "min" and "h", which may mean a minimum and
 * a height. */
static bool is_unit_suffix(const char *suffix) {
    return *suffix && !strstr("min h", suffix) && is_time_or_rate(suffix);
}

/* Finds the unit in a title such as "time (ms)", "rss [MiB]", "items_per_second" or "time_ms". */
static void split_unit(CsvColumn *column) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.+?)\\s*[([](.*?)[, ]*(higher|lower)?[])]$", column->name, 0, 0);
    const char *underscore = strrchr(column->name, '_');
    if (g_strv_length(parts) > 2) {
        column->unit = g_strdup(parts[2]);
        column->direction = direction_from_text(parts[3]);
        text_replace(&column->name, g_strdup(parts[1]));
    } else if (g_regex_match_simple("_per_s(ec(ond)?)?$", column->name, 0, 0)) {
        column->unit = g_strdup_printf(
            "%.*s/s", (int)(g_strrstr(column->name, "_per_") - column->name), column->name);
    } else if (underscore && underscore > column->name && is_unit_suffix(underscore + 1)) {
        column->unit = g_strdup(underscore + 1);
        text_replace(&column->name, g_strndup(column->name, (gsize)(underscore - column->name)));
    }
}

static CsvColumn column_of(const char *title) {
    CsvColumn column = {.kind = *title ? COLUMN_AXIS : COLUMN_IGNORED, .name = g_strdup(title)};
    if (g_str_has_prefix(title, "param:") && title[strlen("param:")]) {
        text_replace(&column.name, g_strdup(title + strlen("param:")));
        return column;
    }
    /* A title such as "size (MB)" has a unit, but is an axis. */
    if (g_regex_match_simple("size\\s*[([]", title, G_REGEX_CASELESS, 0))
        return column;
    split_unit(&column);
    g_autofree char *lower = g_ascii_strdown(column.name, -1);
    if (column.unit)
        column.kind = COLUMN_METRIC_VALUES;
    for (CsvColumnKind kind = 0; kind < G_N_ELEMENTS(TITLES); kind++)
        if (text_index(TITLES[kind], lower) >= 0)
            column.kind = kind;
    if (text_index(TITLES[COLUMN_METRIC_VALUES], lower) >= 0) {
        if (!column.unit && (g_str_equal(lower, "seconds") || g_str_equal(lower, "fps")))
            column.unit = g_strdup(lower);
        text_replace(&column.name, g_strdup(g_str_equal(lower, "fps") ? "fps" : "time"));
    }
    return column;
}

static void column_clear(void *column) {
    g_free(((CsvColumn *)column)->name);
    g_free(((CsvColumn *)column)->unit);
}

/* Takes a row as the header. Returns whether it has the columns that a header needs. */
static bool read_header(CsvHeader *header, char **titles) {
    g_array_set_size(header->columns, 0);
    memset(header->positions, -1, sizeof header->positions);
    header->repeated_title = NULL;
    bool has_values = false;
    for (; *titles; titles++) {
        CsvColumn column = column_of(*titles);
        has_values |= column.kind == COLUMN_VALUE || column.kind == COLUMN_METRIC_VALUES;
        if (column.kind < COLUMN_METRIC_VALUES && header->positions[column.kind] >= 0)
            header->repeated_title = column.name;
        if (column.kind < COLUMN_METRIC_VALUES)
            header->positions[column.kind] = (int)header->columns->len;
        g_array_append_val(header->columns, column);
    }
    return has_values && header->positions[COLUMN_BENCHMARK] >= 0;
}

bool csv_header_find(const char *text, CsvHeader *header) {
    header->columns = g_array_new(FALSE, FALSE, sizeof(CsvColumn));
    g_array_set_clear_func(header->columns, column_clear);
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        header->reader = csv_reader_new(text, *delimiter);
        for (int row = 0; row < MAX_ROWS_SEARCHED; row++) {
            g_auto(GStrv) titles = csv_reader_next(&header->reader);
            if (titles && read_header(header, titles)) {
                header->titles = g_steal_pointer(&titles);
                return true;
            }
        }
    }
    return false;
}

void csv_header_clear(CsvHeader *header) {
    g_array_unref(header->columns);
    g_strfreev(header->titles);
}
