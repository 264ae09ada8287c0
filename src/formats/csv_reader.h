/* Splits delimited text into rows of fields, as RFC 4180 defines it and spreadsheets write it. */
#pragma once

#include "base/common.h"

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
