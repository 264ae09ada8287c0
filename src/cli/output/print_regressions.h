/* Prints the outcome of `bstore regressions`. */
#pragma once

#include "cli/options/options.h"
#include "history/regressions.h"

/* Prints the change points to standard output. Text and Markdown have a section for each group,
 * with a table of its worst change points. JSON and CSV leave none of a group's out. */
void print_regressions(const Regressions *regressions, Format format);
