/* A report for people, as text or Markdown. Whatever text goes in comes out inert. */
#pragma once

#include "cli/options/options.h"

typedef enum { TONE_PLAIN, TONE_BAD, TONE_GOOD, TONE_UNSURE, TONE_FAINT } Tone;

typedef struct Report Report;

Report *report_new(Format format);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

void report_heading(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Lines that follow each other form a list. */
void report_line(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What a program printed, line for line. */
void report_quote(Report *report, const char *text);

/* Starts a table. `columns` has "|" between the titles, and ">" before those of numbers.
 * Columns that stay empty are left out. */
void report_table(Report *report, const char *columns);

/* Fills the next cell of the table, row by row. NULL leaves it empty. */
void report_cell(Report *report, Tone tone, const char *text);

/* The same, and frees the text. */
void report_cell_take(Report *report, Tone tone, char *text);

/* Lends all of it. */
const char *report_text(Report *report);
void report_print(Report *report);
