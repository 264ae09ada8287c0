/* Cells that have not been measured: as declared, for `check`, and as planned, for `--dry-run`.
 * Both are gathered as the "cells" of a JSON document, since a suite does not outlast its build. */
#pragma once

#include "cli/options/options.h"

cJSON *matrix_new(void);
void matrix_add_suite(cJSON *matrix, const Suite *suite, const Filter *filter);
void matrix_add_plan(cJSON *matrix, const RunSpec *spec);
guint matrix_size(const cJSON *matrix);

void print_matrix(const cJSON *matrix, Format format);
