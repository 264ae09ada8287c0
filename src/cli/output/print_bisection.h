/* Prints the outcome of `bstore find`. */
#pragma once

#include "cli/options/options.h"
#include "cli/output/why_slower.h"
#include "workflow/bisect.h"

/* Prints the first bad commit and the measurements that confirm it, to standard output. */
void print_bisection(const BisectResult *result, const WhySlower *why, Format format);
