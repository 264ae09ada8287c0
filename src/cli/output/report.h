/* Builds a report for people, as plain text or Markdown, from headings, lines, quotes and tables.
 *
 * All text is escaped on its way in, so that a benchmark's name or a program's output can neither
 * control the terminal nor be taken for Markdown. */
#pragma once

#include "cli/options/options.h"

/* The emphasis of a table's cell. On a terminal it is a colour. In Markdown, TONE_BAD is bold and
 * the others are plain. */
typedef enum { TONE_PLAIN, TONE_BAD, TONE_GOOD, TONE_UNSURE, TONE_FAINT } Tone;

typedef struct Report Report;

/* Returns an empty report. Any format but FORMAT_MARKDOWN gives plain text, which is coloured if
 * terminal_has_colour() says so of stdout. */
Report *report_new(Format format);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Adds a heading. */
void report_heading(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a line. In Markdown, consecutive lines are the items of one list. */
void report_line(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds text of several lines, such as a program's output, as an indented block. */
void report_quote(Report *report, const char *text);

/* Starts a table, which lasts until anything but a cell is added. `columns` has the titles with "|"
 * between them, and ">" before the title of a column of numbers, which is aligned right. A column
 * whose cells are all empty is left out, and so is a table without rows. */
void report_table(Report *report, const char *columns);

/* Fills the table's next cell with a copy of the text, or leaves it empty for NULL. Cells are
 * filled from left to right and row after row, and every row must be completed. */
void report_cell(Report *report, Tone tone, const char *text);

/* Works like report_cell(), and then frees the text. */
void report_cell_take(Report *report, Tone tone, char *text);

/* Ends any open table, and lends the whole text until the report is changed or freed. */
const char *report_text(Report *report);

/* Prints the whole text on stdout. */
void report_print(Report *report);
