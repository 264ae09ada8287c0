#include "cli/print_comparison.h"

#include "base/text.h"
#include "base/units.h"
#include "cli/print_data.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "work/compare_json.h"

#include <math.h>
#include <string.h>

/* GitHub refuses a longer comment. The other two keep the lines above the rows well within it. */
enum { MARKDOWN_LIMIT = 65535, MARKDOWN_WARNINGS = 10, LINE_WIDTH = 300 };

#define ROW_COLUMNS                                                                                \
    KEY_COLUMNS                                                                                    \
    " old new ratio low high verdict note threshold_pct better smoke old_unit old_status"          \
    " new_status old_qualification new_qualification"

static char *describe_value(const Result *result) {
    if (!result || result->summary.rounds == 0)
        return g_strdup(result ? STATUS_NAMES[result->status] : NULL);
    g_autofree char *value = units_format(result->summary.value, result->metric.unit);
    return g_strconcat(
        value, result->qualification == QUALIFICATION_UNQUALIFIED ? " (unqualified)" : "", NULL);
}

static char *describe_ratio(double ratio) {
    if (isnan(ratio))
        return NULL;
    return g_strdup_printf(fabs(ratio) >= 0.1 && fabs(ratio) < 100 ? "%.2f" : "%.3g", ratio);
}

static void add_row(Report *report, const Row *row) {
    static const Tone TONES[VERDICT_COUNT] = {
        [VERDICT_BROKEN] = TONE_BAD,          [VERDICT_REGRESSED] = TONE_BAD,
        [VERDICT_INCONCLUSIVE] = TONE_UNSURE, [VERDICT_INCOMPARABLE] = TONE_UNSURE,
        [VERDICT_IMPROVED] = TONE_GOOD,       [VERDICT_FIXED] = TONE_GOOD,
        [VERDICT_UNCHANGED] = TONE_FAINT};
    const Judgement *judgement = &row->judgement;
    const Result *subject = row_subject(row);
    g_autofree char *low = describe_ratio(judgement->low), *high = describe_ratio(judgement->high);
    report_cell_take(report, TONE_PLAIN, cell_label(subject->cell));
    report_cell(report, TONE_PLAIN, subject->metric.name);
    report_cell_take(report, TONE_PLAIN, describe_value(row->old));
    report_cell_take(report, TONE_PLAIN, describe_value(row->new));
    report_cell_take(report, TONE_PLAIN, describe_ratio(judgement->ratio));
    report_cell_take(report, TONE_FAINT, low ? g_strconcat(low, " to ", high, NULL) : NULL);
    report_cell(report, TONES[judgement->verdict], VERDICT_NAMES[judgement->verdict]);
    report_cell(report, TONE_PLAIN, row->note);
}

static void add_side(Report *report, const char *side, const Snapshot *snapshot) {
    g_autofree char *label = snapshot_label(snapshot);
    g_auto(GStrv) commands = snapshot_commands(snapshot);
    g_autofree char *joined = g_strjoinv("; ", commands);
    g_autofree char *shown = text_shorten(joined, LINE_WIDTH);
    g_autofree char *subject = text_shorten(snapshot->commit->subject, LINE_WIDTH);
    g_autofree char *quoted = g_strdup_printf(*subject ? " \"%s\"" : "%s", subject);
    report_line(report, "%s: %s%s%s%s", side, label, quoted, *shown ? ", measured by: " : "",
                shown);
}

static void add_counts(Report *report, const Comparison *comparison) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (comparison->counts[verdict] > 0)
            g_string_append_printf(line, "%s%u %s", line->len > 0 ? ", " : "",
                                   comparison->counts[verdict],
                                   verdict == VERDICT_REMOVED ? "not run" : VERDICT_NAMES[verdict]);
    report_line(report, "%s.", line->str);
}

static void add_tables(Report *report, const GPtrArray *rows) {
    const Context *previous = NULL;
    EACH(const Row, row, rows) {
        const Context *context = &row_subject(row)->run->context;
        if (!previous || context_order(previous, context) != 0) {
            g_autofree char *label = context_label(context);
            report_heading(report, "%s", label);
            report_table(report, "cell|metric|>old|>new|>ratio|>interval|verdict|note");
        }
        previous = context;
        add_row(report, row);
    }
}

static Report *markdown_of(const Comparison *comparison, const GPtrArray *rows) {
    Report *report = report_new(FORMAT_MARKDOWN);
    add_side(report, "Old", comparison->old);
    add_side(report, "New", comparison->new);
    add_counts(report, comparison);
    for (guint i = 0; i < MIN(comparison->warnings->len, MARKDOWN_WARNINGS); i++) {
        g_autofree char *warning = text_shorten(comparison->warnings->pdata[i], LINE_WIDTH);
        report_line(report, "Warning: %s", warning);
    }
    add_tables(report, rows);
    if (rows->len < comparison->rows->len)
        report_line(report, "%u more rows are left out; --format csv has them all.",
                    comparison->rows->len - rows->len);
    return report;
}

static void print_markdown(const Comparison *comparison) {
    g_autoptr(Report) report = markdown_of(comparison, comparison->rows);
    guint count = comparison->rows->len;
    for (gsize size = 0; count > 0 && (size = strlen(report_text(report))) > MARKDOWN_LIMIT;) {
        count = (guint)((guint64)count * MARKDOWN_LIMIT / size);
        g_autoptr(GPtrArray) rows = comparison_worst(comparison, count);
        report_free(report);
        report = markdown_of(comparison, rows);
    }
    report_print(report);
}

static void print_text(const Comparison *comparison) {
    g_autoptr(Report) report = report_new(FORMAT_TEXT);
    add_side(report, "Old", comparison->old);
    add_side(report, "New", comparison->new);
    add_tables(report, comparison->rows);
    add_counts(report, comparison);
    report_print(report);
}

void print_comparison(const Comparison *comparison, Format format) {
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = comparison_to_json(comparison);
        print_data(document, format, "rows", ROW_COLUMNS);
    } else if (format == FORMAT_MARKDOWN) {
        print_markdown(comparison);
    } else {
        print_text(comparison);
    }
    EACH(const char, warning, comparison->warnings)
        TERMINAL.warn("%s", warning);
}
