/* Prints several comparisons with the same old side as one table, with a column for each new side.
 */
#pragma once

#include "cli/options/options.h"

/* `comparisons` has at least two of Comparison. The table goes to stdout, and then their warnings
 * to stderr. JSON and CSV have the comparisons one after the other. */
void print_columns(const GPtrArray *comparisons, Format format);
