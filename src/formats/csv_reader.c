#include "formats/csv_reader.h"

#include "base/text.h"

#include <string.h>

CsvReader csv_reader_new(const char *text, char delimiter) {
    return (CsvReader){.at = text, .delimiter = delimiter, .next_line = 1};
}

/* Reads from an opening quote to after the closing one. In between, two quotes stand for one. */
static void take_quoted(CsvReader *reader, GString *field) {
    const char *at = reader->at + 1;
    for (; *at; at++) {
        if (at[0] == '"' && at[1] != '"')
            break;
        if (*at == '"')
            at++;
        if (*at == '\n')
            reader->next_line++;
        if (!g_str_has_prefix(at, "\r\n"))
            g_string_append_c(field, *at);
    }
    reader->is_unclosed = !*at;
    reader->at = reader->is_unclosed ? at : at + 1;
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
        for (;;) {
            g_autofree char *field = take_field(reader);
            is_blank &= !*field;
            g_strv_builder_add(row, field);
            if (*reader->at != reader->delimiter)
                break;
            reader->at++;
        }
        if (g_str_has_prefix(reader->at, "\r\n"))
            reader->at += 2;
        else if (*reader->at)
            reader->at++;
        if (!is_blank)
            return g_strv_builder_end(row);
    }
    return NULL;
}

char *csv_with_decimal_point(const CsvReader *reader, const char *field) {
    bool has_decimal_comma = reader->delimiter == ';' && strchr(field, ',') &&
                             g_regex_match_simple("^-?\\d+,\\d+([eE][-+]?\\d+)?$", field, 0, 0);
    return has_decimal_comma ? g_strdelimit(g_strdup(field), ",", '.') : g_strdup(field);
}

bool csv_find_table(const char *text, const char *titles, CsvReader *reader) {
    g_autoptr(GString) pattern = g_string_new(titles);
    g_string_replace(pattern, ",", "\"? *([,;\t]) *\"?", 0);
    g_string_prepend(pattern, "(*ANYCRLF)^\"?");
    g_autoptr(GRegex) header = g_regex_new(pattern->str, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(header, text, 0, &match))
        return false;
    int start = 0, delimiter = 0;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    g_match_info_fetch_pos(match, 1, &delimiter, NULL);
    *reader = csv_reader_new(text + start, text[delimiter]);
    reader->next_line = text_line_at(text, text + start);
    return true;
}

cJSON *csv_read_objects(CsvReader reader, guint least_fields, ImportBuilder *builder) {
    g_auto(GStrv) titles = csv_reader_next(&reader);
    cJSON *rows = cJSON_CreateArray();
    for (;;) {
        g_auto(GStrv) fields = csv_reader_next(&reader);
        if (!fields)
            return rows;
        if (!fields[1])
            continue;
        if (g_str_equal(fields[0], titles[0])) { /* the header of a further table */
            g_strfreev(titles);
            titles = g_steal_pointer(&fields);
            continue;
        }
        if (g_strv_length(fields) < least_fields) {
            import_omit(builder, reader.line, "this row is cut short");
            continue;
        }
        cJSON *row = json_append_object(rows);
        for (guint i = 0; titles[i] && fields[i]; i++) {
            g_autofree char *value = csv_with_decimal_point(&reader, fields[i]);
            if (*value)
                json_put_text(row, titles[i], value);
        }
        json_set_lines(row, reader.line);
    }
}

void csv_convert_number(cJSON *member, ImportBuilder *builder) {
    char *end = NULL;
    double number = g_ascii_strtod(member->valuestring, &end);
    if (*end) {
        import_remark(builder, "what is not a number in its column \"%.80s\" is left out",
                      member->string);
        return;
    }
    member->type = cJSON_Number; /* its text stays as its spelling */
    member->valuedouble = number;
}
