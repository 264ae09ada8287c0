/* The lines under a comparison's table that are about the suite as a whole. */
#pragma once

#include "cli/output/report.h"
#include "compare/compare.h"

/* Adds the geometric mean of the times, says whether they all moved together, and says how they
 * were sampled. It adds nothing where there is nothing to say. */
void comparison_add_summary(Report *report, const Comparison *comparison);

/* Adds a line if some ratios were corrected for the clock rate. `side` names the new side. */
void comparison_add_clock_change(Report *report, const Comparison *comparison, const char *side);

/* Adds a line that counts the rows which a table has left out, if there are any. */
void comparison_add_folded(Report *report, guint folded);

/* Adds a line that suggests the command, unless that is NULL. */
void comparison_add_settle_command(Report *report, const char *command);
