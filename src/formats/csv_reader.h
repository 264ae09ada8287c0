/* Splits delimited text into rows of fields, as RFC 4180 defines it and spreadsheets write it. */
#pragma once

#include "base/json.h"
#include "formats/import_builder.h"

/* A position in a text, which it borrows. There is nothing to free. */
typedef struct {
    const char *at;
    char delimiter;
    int line; /* on which the latest row started */
    int next_line;
    bool is_unclosed; /* the text ended within quotes */
} CsvReader;

/* Returns a reader at the start of the text, which must be UTF-8. */
CsvReader csv_reader_new(const char *text, char delimiter);

/* Returns the fields of the next row that is not blank, or NULL at the end. The caller frees them.
 * Each field is unquoted, without white space around it, and in Unicode's normal form C. */
GStrv csv_reader_next(CsvReader *reader);

/* Returns a copy of a field. In a table with semicolons, a number's decimal comma becomes a point,
 * so that "0,5" and "0.5" are one value. */
char *csv_with_decimal_point(const CsvReader *reader, const char *field);

/* Finds a tool's table among its other output, even after a spreadsheet has saved it again.
 * `titles` are those of its first columns, which are plain words, with commas between them. It sets
 * `*reader` to the start of the header, and returns whether there is one. */
bool csv_find_table(const char *text, const char *titles, CsvReader *reader);

/* Reads such a table. Returns an array with an object for each row, in which each field that is not
 * empty is a text under its column's title. Lines of one field, which are other output, are left
 * out. So are rows with fewer than `least_fields`, with a warning. */
cJSON *csv_read_objects(CsvReader reader, guint least_fields, ImportBuilder *builder);

/* Turns a member of such an object into a number, or warns that its text is none. */
void csv_convert_number(cJSON *member, ImportBuilder *builder);
