/* Output for programs: JSON, and CSV made from the same rows. */
#pragma once

#include "cli/options/options.h"

#define KEY_COLUMNS "machine device environment benchmark params metric unit"

/* Whether the format is one of these two. */
bool format_is_data(Format format);

/* The same as print_data(), for more rows than memory would hold. It takes each row. */
typedef struct {
    Format format;
    GStrv columns;
    guint count;
} DataRows;

DataRows data_begin(Format format, const char *name, const char *columns);
void data_print_row(DataRows *rows, cJSON *row);
/* `rest` has the other members of the JSON document: at least one. */
void data_end(DataRows *rows, const cJSON *rest);

/* As CSV it gives these `columns`, with a space between them, of the objects in the array `rows`.
 */
void print_data(const cJSON *document, Format format, const char *rows, const char *columns);
