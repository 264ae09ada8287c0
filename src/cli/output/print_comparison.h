/* Prints a comparison as text, Markdown, JSON or CSV. */
#pragma once

#include "cli/options/options.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "compare/compare.h"
#include "compare/row.h"
#include "model/record.h"

/* The CSV columns of a comparison's rows, as print_data() takes them. */
#define COMPARISON_COLUMNS                                                                         \
    KEY_COLUMNS                                                                                    \
    " old new ratio low high verdict note pairs threshold_pct better smoke old_unit new_unit "     \
    "old_boundary new_boundary old_status new_status old_qualification new_qualification"

/* Those that follow any columns of a command's own. */
#define SAMPLING_COLUMNS " sampling clock_ratio"

/* Prints the comparison on stdout, and then its warnings on stderr. */
void print_comparison(const Comparison *comparison, Format format);

/* Returns the comparison as a new text, in FORMAT_TEXT or FORMAT_MARKDOWN. Markdown is cut down to
 * the worst rows if it would be too long for a comment on GitHub.
 *
 * `conclusion` is NULL, or a list of a headline and further lines that ends with NULL. Markdown
 * starts with the conclusion. Text ends with it, where it stays in sight on a terminal. `ending` is
 * finished text, in the same format, that follows all else. */
char *comparison_report(const Comparison *comparison, Format format, char *const *conclusion,
                        const char *ending);

/* Sets the comparison's `settle_command`, if it has rows that pairing could settle. `options` are
 * those of `compare` or `gate`. */
void comparison_suggest_settling(Comparison *comparison, const Options *options);

/* Lends the name of a verdict, which is another in a comparison across something, and gives its
 * tone. */
const char *comparison_verdict_name(const Comparison *comparison, Verdict verdict);
Tone verdict_tone(Verdict verdict);

/* Adds a line that names a revision and how it was measured, after `side` and a colon. */
void comparison_add_side(Report *report, const char *side, const RevisionResults *revision);

/* Prints the comparison's warnings on stderr. */
void comparison_print_warnings(const Comparison *comparison);

/* Returns a new text with the result's value, such as "1.20 s", or with its status if it has no
 * value. Returns NULL if `result` is NULL. */
char *comparison_value(const Result *result);

/* Formats the row's ratio, or an end of its interval, with enough digits to compare it with the
 * row's threshold. Returns a new text, or NULL for NaN. */
char *comparison_ratio(const Row *row, double ratio);
