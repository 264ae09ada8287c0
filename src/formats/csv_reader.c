#include "formats/csv_reader.h"

#include <string.h>

CsvReader csv_reader_new(const char *text, char delimiter) {
    return (CsvReader){.at = text, .delimiter = delimiter, .next_line = 1};
}

static void take_quoted(CsvReader *reader, GString *field) {
    for (reader->at++; *reader->at && (*reader->at != '"' || reader->at[1] == '"'); reader->at++) {
        reader->at += *reader->at == '"';
        reader->next_line += *reader->at == '\n';
        if (!g_str_has_prefix(reader->at, "\r\n"))
            g_string_append_c(field, *reader->at);
    }
    reader->is_unclosed = !*reader->at;
    reader->at += !reader->is_unclosed;
}

static char *take_field(CsvReader *reader) {
    g_autoptr(GString) field = g_string_new(NULL);
    reader->at += strspn(reader->at, " ");
    if (*reader->at == '"')
        take_quoted(reader, field);
    gsize length = strcspn(reader->at, (char[]){reader->delimiter, '\r', '\n', '\0'});
    g_string_append_len(field, reader->at, (gssize)length);
    reader->at += length;
    g_string_replace(field, "\u00A0", " ", 0);
    return g_utf8_normalize(g_strstrip(field->str), -1, G_NORMALIZE_NFC);
}

GStrv csv_reader_next(CsvReader *reader) {
    while (*reader->at) {
        g_autoptr(GStrvBuilder) row = g_strv_builder_new();
        bool is_blank = true;
        reader->line = reader->next_line++;
        for (bool has_more = true; has_more; reader->at += has_more) {
            g_autofree char *field = take_field(reader);
            is_blank &= !*field;
            g_strv_builder_add(row, field);
            has_more = *reader->at == reader->delimiter;
        }
        reader->at += g_str_has_prefix(reader->at, "\r\n") ? 2 : *reader->at != '\0';
        if (!is_blank)
            return g_strv_builder_end(row);
    }
    return NULL;
}
