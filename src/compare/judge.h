/* Gives rows their verdicts, and notes that explain them. */
#pragma once

#include "compare/row.h"
#include "config/config.h"

/* These are all the rows of one comparison, since each interval is adjusted for the others. */
void judge_rows(GPtrArray *rows, const Config *config);
