/* The end of the report of a failed gate or of `find`: the command that explains the regressions,
 * and with --explain the functions that it names. */
#pragma once

#include "cli/output/report.h"
#include "workflow/profiled_cells.h"

typedef struct {
    char *command;           /* NULL if nothing regressed that a profile could explain */
    ProfiledCells *profiled; /* NULL without --explain, and if that failed */
} WhySlower;

void why_slower_clear(WhySlower *why);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WhySlower, why_slower_clear)

/* Returns the text to append to a report in FORMAT_TEXT or FORMAT_MARKDOWN. It may be empty, and
 * has at most WHY_SLOWER_LIMIT bytes. */
char *why_slower_report(const WhySlower *why, Format format);
enum { WHY_SLOWER_LIMIT = 20000 };

/* Adds "explain_command" and, if there is one, "explanation" to a JSON document. */
void why_slower_put(cJSON *document, const WhySlower *why);
