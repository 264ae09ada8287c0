/* Prints the histories of series, each as one table with a row for each commit. */
#pragma once

#include "cli/options/options.h"
#include "history/regressions.h"

/* The search must have kept its series. JSON and CSV have the points of all in one list. */
void print_history(const Regressions *found, Format format);
