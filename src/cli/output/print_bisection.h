/* Prints the outcome of `bstore find`. */
#pragma once

#include "cli/options/options.h"
#include "workflow/bisect.h"

/* Prints the first bad commit and the measurements that confirm it, to standard output. */
void print_bisection(const BisectResult *result, Format format);
