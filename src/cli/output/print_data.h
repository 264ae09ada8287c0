/* Prints output for programs on stdout: a JSON document, or CSV made from its rows.
 *
 * A list of `columns` is a text with a space between the names. Each name is the key of a member of
 * the row objects, and a row without that member gets an empty field. */
#pragma once

#include "base/json.h"
#include "cli/options/options.h"

/* The columns that identify a series, as result_put_key() writes them. */
#define KEY_COLUMNS "machine device environment benchmark params metric unit"

/* Whether the format is JSON or CSV, rather than one for people. */
bool format_is_data(Format format);

/* For JSON, prints the whole document. For CSV, prints a header and then a line for each object in
 * the document's array with the key `rows`. */
void print_data(const cJSON *document, Format format, const char *rows, const char *columns);

/* A document that is printed a row at a time, because all its rows might not fit in memory. */
typedef struct {
    Format format;
    GStrv columns;
    guint count; /* how many rows have been printed */
} DataRows;

/* Prints the start of a document whose rows have the key `name`. Finish it with data_end(). */
DataRows data_begin(Format format, const char *name, const char *columns);

/* Prints a row, and frees it. */
void data_print_row(DataRows *rows, cJSON *row);

/* Prints the end of the document, and frees what `rows` holds. `rest` is an object with the other
 * members of a JSON document, of which there must be at least one. CSV leaves them out. */
void data_end(DataRows *rows, const cJSON *rest);
