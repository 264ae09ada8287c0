/* Splits delimited text into rows of fields, as RFC 4180 and spreadsheets have it. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *at;
    char delimiter;
    int line; /* on which the latest row started */
    int next_line;
    bool is_unclosed; /* the text ended within quotes */
} CsvReader;

CsvReader csv_reader_new(const char *text, char delimiter);

/* The next row that is not blank, with space around its fields removed; NULL at the end. */
GStrv csv_reader_next(CsvReader *reader);
