/* Finds, without running a benchmark, what would keep it from running. */
#pragma once

#include "work/suite.h"

/* A message for each program that did not list its benchmarks, and each file that is missing. */
GStrv suite_problems(const Suite *suite);
