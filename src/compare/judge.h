/* Gives rows their verdicts, and notes that explain them. */
#pragma once

#include "compare/row.h"
#include "config/config.h"

/* Sets the judgement, threshold, number of pairs and note of each Row. The config gives the
 * thresholds. The rows must have been through rows_choose_values() and rows_estimate_noise().
 *
 * Pass all the rows of a comparison, even those that will not be shown. Each interval is widened
 * according to how many rows are judged, so leaving some out could change the others' verdicts. */
void judge_rows(GPtrArray *rows, const Config *config);
