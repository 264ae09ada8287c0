#include "formats/csv_reader.h"

#include <string.h>

Table table_new(const char *text, char delimiter) {
    return (Table){text, delimiter, .next_line = 1};
}

static void take_quoted(Table *table, GString *field) {
    for (table->at++; *table->at && (*table->at != '"' || table->at[1] == '"'); table->at++) {
        table->at += *table->at == '"';
        table->next_line += *table->at == '\n';
        if (!g_str_has_prefix(table->at, "\r\n"))
            g_string_append_c(field, *table->at);
    }
    table->is_unclosed = !*table->at;
    table->at += !table->is_unclosed;
}

static char *take_field(Table *table) {
    g_autoptr(GString) field = g_string_new(NULL);
    table->at += strspn(table->at, " ");
    if (*table->at == '"')
        take_quoted(table, field);
    gsize length = strcspn(table->at, (char[]){table->delimiter, '\r', '\n', '\0'});
    g_string_append_len(field, table->at, (gssize)length);
    table->at += length;
    g_string_replace(field, "\u00A0", " ", 0);
    return g_utf8_normalize(g_strstrip(field->str), -1, G_NORMALIZE_NFC);
}

GStrv table_next(Table *table) {
    while (*table->at) {
        g_autoptr(GStrvBuilder) row = g_strv_builder_new();
        bool is_blank = true;
        table->line = table->next_line++;
        for (bool has_more = true; has_more; table->at += has_more) {
            g_autofree char *field = take_field(table);
            is_blank &= !*field;
            g_strv_builder_add(row, field);
            has_more = *table->at == table->delimiter;
        }
        table->at += g_str_has_prefix(table->at, "\r\n") ? 2 : *table->at != '\0';
        if (!is_blank)
            return g_strv_builder_end(row);
    }
    return NULL;
}
