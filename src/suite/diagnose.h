/* Explains, without running a benchmark, why a suite or a part of it would not run. */
#pragma once

#include "suite/suite.h"

/* Returns a message for each program that did not list its benchmarks, and for each program or
 * input that is missing. */
GStrv suite_problems(const Suite *suite);

/* For a filter that left no cell to run, says which option is at fault and what it could have been.
 */
char *suite_explain_no_match(const Suite *suite, const Filter *filter);
