#include "cli/output/print_data.h"

#include "base/common.h"
#include "base/timings.h"
#include "cli/output/terminal.h"

#include <string.h>

bool format_is_data(Format format) {
    return format == FORMAT_JSON || format == FORMAT_CSV;
}

/* A spreadsheet would run text that starts like a formula, so it gets an apostrophe before it. */
static void print_csv_text(const char *text) {
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@\t\r\n", first);
    if (!is_formula && !strpbrk(text, ",;\"\t\r\n")) {
        fputs(text, stdout);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    printf("\"%s%s\"", is_formula ? "'" : "", quoted->str);
}

static void print_csv_value(const cJSON *value) {
    if (!value)
        return;
    g_autofree char *json = json_print(value);
    if (cJSON_IsString(value))
        print_csv_text(value->valuestring);
    else if (cJSON_IsObject(value) || cJSON_IsArray(value))
        print_csv_text(json);
    else if (!g_str_equal(json, "null"))
        fputs(json, stdout);
}

static void print_csv_row(char **columns, const cJSON *row) {
    for (char **name = columns; *name; name++) {
        print_csv_value(json_get(row, *name));
        putchar(name[1] ? ',' : '\n');
    }
}

DataRows data_begin(Format format, const char *name, const char *columns) {
    terminal_clear();
    g_autofree char *header = g_strdelimit(g_strdup(columns), " ", ',');
    if (format == FORMAT_CSV)
        puts(header);
    else
        printf("{\n\t\"schema_version\": %d,\n\t\"%s\": [", SCHEMA_VERSION, name);
    return (DataRows){.format = format, .columns = g_strsplit(columns, " ", -1)};
}

void data_print_row(DataRows *rows, cJSON *row) {
    TIME_PHASE(PHASE_RENDERING);
    if (rows->format == FORMAT_CSV) {
        print_csv_row(rows->columns, row);
    } else {
        g_autofree char *json = json_print(row);
        printf("%s\n\t\t%s", rows->count > 0 ? "," : "", json);
    }
    rows->count++;
    cJSON_Delete(row);
}

void data_end(DataRows *rows, const cJSON *rest) {
    if (rows->format != FORMAT_CSV) {
        g_autofree char *json = json_print_indented(rest);
        /* Without its opening brace, the object continues the one that data_begin() opened. */
        printf("\n\t],%s\n", json + 1);
    }
    g_strfreev(rows->columns);
}

void print_data(const cJSON *document, Format format, const char *rows, const char *columns) {
    TIME_PHASE(PHASE_RENDERING);
    terminal_clear();
    if (format == FORMAT_CSV) {
        DataRows table = data_begin(format, rows, columns);
        EACH_JSON(row, json_get(document, rows))
            print_csv_row(table.columns, row);
        g_strfreev(table.columns);
        return;
    }
    g_autofree char *text = json_print_indented(document);
    puts(text);
}
