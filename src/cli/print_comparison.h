/* A comparison, in any format. */
#pragma once

#include "cli/options.h"

void print_comparison(const Comparison *comparison, Format format);
