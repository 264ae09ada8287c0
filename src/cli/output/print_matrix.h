/* Prints cells that have not been measured: as they are declared, for `check`, and as they are
 * planned, for `run --dry-run`. A suite is freed with its build, so the cells are first copied into
 * a "matrix", which is the JSON document that --format json prints. */
#pragma once

#include "cli/options/options.h"
#include "suite/run_spec.h"

/* Returns a matrix without cells. */
cJSON *matrix_new(void);

/* Adds the declared cells that pass the filter. */
void matrix_add_suite(cJSON *matrix, const Suite *suite, const Filter *filter);

/* Adds the cells of a run spec, each with what would be done with it. */
void matrix_add_plan(cJSON *matrix, const RunSpec *spec);

/* Returns the number of cells. */
guint matrix_size(const cJSON *matrix);

/* Prints a matrix of at least one cell on stdout. */
void print_matrix(const cJSON *matrix, Format format);
