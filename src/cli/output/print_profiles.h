/* Prints what `explain` and `profile` found. */
#pragma once

#include "cli/output/report.h"
#include "workflow/profiled_cells.h"

/* Writes the flame graphs to the file of --output, or else to one in the project's .bstore folder,
 * and prints the functions in the options' format. It fails if the file cannot be written, but has
 * then printed them all the same. */
bool print_profiles(const ProfiledCells *profiled, const Project *project, const Options *options,
                    GError **error);

/* Returns a report of the top few functions, as FORMAT_TEXT or FORMAT_MARKDOWN, that is short
 * enough to follow another. */
char *profiles_brief_report(const ProfiledCells *profiled, Format format);

/* The most bytes of such a report. */
enum { BRIEF_REPORT_LIMIT = 16000 };
