/* A comparison, in any format. */
#pragma once

#include "cli/output/print_data.h"

#define COMPARISON_COLUMNS                                                                         \
    KEY_COLUMNS                                                                                    \
    " old new ratio low high verdict note pairs threshold_pct better smoke old_unit new_unit "     \
    "old_boundary new_boundary old_status new_status old_qualification new_qualification"

void print_comparison(const Comparison *comparison, Format format);

/* As text or Markdown. `conclusion`, which may be NULL, is a headline and further lines. */
char *comparison_report(const Comparison *comparison, Format format, char *const *conclusion);

void comparison_print_warnings(const Comparison *comparison);

/* "1.20 s", or the status of a result that has no value; NULL for none. */
char *comparison_value(const Result *result);

/* One of a row's ratios, with digits enough to be set against its threshold; NULL for NaN. */
char *comparison_ratio(const Row *row, double ratio);
