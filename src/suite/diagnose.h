/* Finds, without running a benchmark, what would keep it from running. */
#pragma once

#include "suite/suite.h"

/* A message for each program that did not list its benchmarks, and each file that is missing. */
GStrv suite_problems(const Suite *suite);

/* For a filter that left no cell to run: which option is at fault, and what it could have been. */
char *suite_explain_no_match(const Suite *suite, const Filter *filter);
