/* The output of `explain` and `profile` for programs, and for the page of flame graphs. */
#pragma once

#include "cli/output/print_data.h"
#include "workflow/profiled_cells.h"

/* The CSV columns of the array "functions". */
#define FUNCTION_COLUMNS                                                                           \
    "machine device environment benchmark params tool unit name old new change share margin file " \
    "line touched callers inlined"

/* Adds the arrays "functions" and "cells" to an object; docs/output.md lists their fields. */
void profiled_cells_put(cJSON *object, const ProfiledCells *profiled);

/* Returns the data of the page of flame graphs. */
cJSON *profiled_cells_to_page(const ProfiledCells *profiled);
