/* Output for programs: JSON, and CSV made from the same rows. */
#pragma once

#include "cli/options.h"

#define KEY_COLUMNS "machine device environment benchmark params metric unit"

/* Whether the format is one of these two. */
bool format_is_data(Format format);

/* As CSV it gives these `columns`, with a space between them, of the objects in the array `rows`.
 */
void print_data(const cJSON *document, Format format, const char *rows, const char *columns);
