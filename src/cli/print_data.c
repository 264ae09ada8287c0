#include "cli/print_data.h"

#include "cli/terminal.h"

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

static void print_csv(const cJSON *rows, const char *columns) {
    g_auto(GStrv) names = g_strsplit(columns, " ", -1);
    g_autofree char *header = g_strjoinv(",", names);
    puts(header);
    for (const cJSON *row = rows->child; row; row = row->next) {
        for (char **name = names; *name; name++) {
            print_csv_value(json_get(row, *name));
            putchar(name[1] ? ',' : '\n');
        }
    }
}

void print_data(const cJSON *document, Format format, const char *rows, const char *columns) {
    terminal_clear();
    if (format == FORMAT_CSV) {
        print_csv(json_get(document, rows), columns);
        return;
    }
    g_autofree char *text = json_print_indented(document);
    puts(text);
}
