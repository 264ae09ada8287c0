#include "cli/output/print_comparison.h"

#include "base/common.h"
#include "base/text.h"
#include "base/timings.h"
#include "base/units.h"
#include "cli/output/comparison_summary.h"
#include "cli/output/json_comparison.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "compare/across.h"
#include "model/benchmark.h"
#include "model/result_details.h"
#include "project/revision_results.h"
#include "stats/verdict.h"

#include <math.h>
#include <string.h>

/* GitHub refuses a comment of more than MARKDOWN_LIMIT characters. Rows can be left out to fit, and
 * the other two limits keep the lines above the rows well within it. */
enum { MARKDOWN_LIMIT = 65535, MARKDOWN_WARNINGS = 10, LINE_WIDTH = 300 };

char *comparison_value(const Result *result) {
    if (!result)
        return NULL;
    if (result->summary.rounds == 0)
        return g_strdup(STATUS_NAMES[result->status]);
    g_autofree char *value = units_format(result->summary.value, result->metric.unit);
    return g_strconcat(
        value, result->qualification == QUALIFICATION_UNQUALIFIED ? " (unqualified)" : "", NULL);
}

char *comparison_ratio(const Row *row, double ratio) {
    if (isnan(ratio))
        return NULL;
    if (fabs(ratio) < 0.1 || fabs(ratio) >= 100)
        return g_strdup_printf("%.3g", ratio);
    return g_strdup_printf("%.*f", row->threshold_pct < 5 ? 3 : 2, ratio);
}

/* Words such as "regressed" and "fixed" imply a change over time, so a comparison across devices or
 * the like uses others. */
const char *comparison_verdict_name(const Comparison *comparison, Verdict verdict) {
    static const char *const ACROSS[VERDICT_COUNT] = {
        [VERDICT_BROKEN] = "B fails",    [VERDICT_FIXED] = "A fails",
        [VERDICT_REGRESSED] = "B worse", [VERDICT_IMPROVED] = "B better",
        [VERDICT_ADDED] = "A skipped",   [VERDICT_UNCHANGED] = "alike"};
    return comparison->across && ACROSS[verdict] ? ACROSS[verdict] : VERDICT_NAMES[verdict];
}

Tone verdict_tone(Verdict verdict) {
    static const Tone TONES[VERDICT_COUNT] = {
        [VERDICT_BROKEN] = TONE_BAD,          [VERDICT_REGRESSED] = TONE_BAD,
        [VERDICT_INCONCLUSIVE] = TONE_UNSURE, [VERDICT_INCOMPARABLE] = TONE_UNSURE,
        [VERDICT_IMPROVED] = TONE_GOOD,       [VERDICT_FIXED] = TONE_GOOD,
        [VERDICT_UNCHANGED] = TONE_FAINT};
    return TONES[verdict];
}

static void add_row(Report *report, const Comparison *comparison, const Row *row) {
    const Judgement *judgement = &row->judgement;
    const Result *result = row_result(row);
    g_autofree char *low = comparison_ratio(row, judgement->low),
                    *high = comparison_ratio(row, judgement->high);
    const char *compared_axis = comparison->across ? across_axis(comparison->across) : NULL;
    report_cell_take(report, TONE_PLAIN, cell_label_without(result->cell, compared_axis));
    report_cell(report, TONE_PLAIN, result->metric.name);
    report_cell_take(report, TONE_PLAIN, comparison_value(row->values[SIDE_OLD]));
    report_cell_take(report, TONE_PLAIN, comparison_value(row->values[SIDE_NEW]));
    report_cell_take(report, TONE_PLAIN, comparison_ratio(row, judgement->ratio));
    report_cell_take(report, TONE_FAINT, low ? g_strconcat(low, " to ", high, NULL) : NULL);
    report_cell_take(report, TONE_FAINT, row->pairs > 0 ? g_strdup_printf("%u", row->pairs) : NULL);
    report_cell(report, verdict_tone(judgement->verdict),
                comparison_verdict_name(comparison, judgement->verdict));
    report_cell(report, TONE_PLAIN, row->note);
}

void comparison_add_side(Report *report, const char *side, const RevisionResults *revision) {
    g_autofree char *label = revision_results_label(revision);
    g_auto(GStrv) commands = revision_results_commands(revision);
    g_autofree char *joined = g_strjoinv("; ", commands);
    g_autofree char *measured_by = text_shorten(joined, LINE_WIDTH);
    g_autofree char *subject = text_shorten(revision->commit->subject, LINE_WIDTH);
    g_autoptr(GString) line = g_string_new(label);
    if (*subject)
        g_string_append_printf(line, " \"%s\"", subject);
    if (*measured_by)
        g_string_append_printf(line, ", measured by: %s", measured_by);
    report_line(report, "%s: %s", side, line->str);
}

static void add_counts(Report *report, const Comparison *comparison) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        guint count = comparison->counts[verdict];
        if (count == 0)
            continue;
        const char *name =
            verdict == VERDICT_REMOVED ? "not run" : comparison_verdict_name(comparison, verdict);
        g_string_append_printf(line, "%s%u %s", line->len > 0 ? ", " : "", count, name);
    }
    report_line(report, "Metrics: %s.", line->str);
    comparison_add_folded(report, comparison->shown->len - comparison->listed->len);
    comparison_add_summary(report, comparison);
}

static char *join_if_different(const char *a, const char *b) {
    return g_str_equal(a, b) ? g_strdup(a) : g_strconcat(a, " and ", b, NULL);
}

/* Returns the label of the row's context, with both names wherever the two sides differ. */
static char *heading_of(const Row *row) {
    const Context *b = &row_result(row)->run->context;
    const Context *a = row->old ? &row->old->run->context : b;
    g_autofree char *machine = join_if_different(a->machine, b->machine);
    g_autofree char *device = join_if_different(a->device, b->device);
    g_autofree char *environment = join_if_different(a->environment, b->environment);
    return context_label(
        &(Context){.machine = machine, .device = device, .environment = environment});
}

/* Returns a line on what the timing of each side includes, or NULL if neither side says. */
static char *describe_boundaries(const Row *row) {
    const char *name = row->new->cell->benchmark->name;
    const char *a = result_boundary(row->old), *b = result_boundary(row->new);
    if (!a && !b)
        return NULL;
    if (g_strcmp0(a, b) == 0)
        return g_strdup_printf("%s. Timed on both sides: %s.", name, a);
    return g_strdup_printf("%s. Timed on A: %s. Timed on B: %s.", name, a ? a : "not stated",
                           b ? b : "not stated");
}

/* A ratio across devices or the like is only fair if both sides time the same work. */
static void add_boundaries(Report *report, const GPtrArray *rows) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(const Row, row, rows) {
        g_autofree char *line = describe_boundaries(row);
        if (!line || g_hash_table_contains(seen, line))
            continue;
        report_line(report, "%s", line);
        g_hash_table_add(seen, g_steal_pointer(&line));
    }
}

static void add_tables(Report *report, const Comparison *comparison, const GPtrArray *rows) {
    g_autofree char *heading = NULL;
    EACH(const Row, row, rows) {
        g_autofree char *own = heading_of(row);
        if (g_strcmp0(own, heading) != 0) {
            text_replace(&heading, g_steal_pointer(&own));
            report_heading(report, "%s", heading);
            report_table(report,
                         comparison->across
                             ? "cell|metric|>A|>B|>B/A|>interval|>pairs|verdict|note"
                             : "cell|metric|>old|>new|>ratio|>interval|>pairs|verdict|note");
        }
        add_row(report, comparison, row);
    }
    if (comparison->across)
        add_boundaries(report, rows);
}

static void add_sides(Report *report, const Comparison *comparison) {
    const Across *across = comparison->across;
    if (!across) {
        comparison_add_side(report, "Old", comparison->old);
        comparison_add_side(report, "New", comparison->new);
        return;
    }
    comparison_add_side(report, "Revision", comparison->old);
    report_line(report, "A is %s=%s, and B is %s=%s.", across->name, across->sides[0], across->name,
                across->sides[1]);
    const char *caveat = comparison_caveat(comparison);
    if (caveat)
        report_line(report, "%s", caveat);
}

static void add_lines(Report *report, char *const *lines) {
    for (char *const *line = lines; *line; line++)
        report_line(report, "%s", *line);
}

static Report *markdown_of(const Comparison *comparison, const GPtrArray *rows,
                           char *const *conclusion) {
    Report *report = report_new(FORMAT_MARKDOWN);
    if (conclusion) {
        report_heading(report, "%s", conclusion[0]);
        add_lines(report, conclusion + 1);
    }
    add_sides(report, comparison);
    add_counts(report, comparison);
    for (guint i = 0; i < MIN(comparison->warnings->len, MARKDOWN_WARNINGS); i++) {
        g_autofree char *warning = text_shorten(comparison->warnings->pdata[i], LINE_WIDTH);
        report_line(report, "Warning: %s", warning);
    }
    add_tables(report, comparison, rows);
    if (rows->len < comparison->listed->len)
        report_line(report, "%u more rows are left out; --format csv has them all.",
                    comparison->listed->len - rows->len);
    comparison_add_settle_command(report, comparison->settle_command);
    return report;
}

/* Leaves out the least important rows until the report fits. Each attempt reduces their number in
 * proportion to the excess. */
static Report *fitted_markdown_of(const Comparison *comparison, char *const *conclusion,
                                  gsize limit) {
    Report *report = markdown_of(comparison, comparison->listed, conclusion);
    guint count = comparison->listed->len;
    while (count > 0) {
        gsize size = strlen(report_text(report));
        if (size <= limit)
            break;
        count = (guint)((guint64)count * limit / size);
        g_autoptr(GPtrArray) rows = comparison_worst(comparison, count);
        report_free(report);
        report = markdown_of(comparison, rows, conclusion);
    }
    return report;
}

static Report *text_of(const Comparison *comparison, char *const *conclusion) {
    Report *report = report_new(FORMAT_TEXT);
    add_sides(report, comparison);
    add_tables(report, comparison, comparison->listed);
    add_counts(report, comparison);
    if (conclusion)
        add_lines(report, conclusion);
    comparison_add_settle_command(report, comparison->settle_command);
    return report;
}

char *comparison_report(const Comparison *comparison, Format format, char *const *conclusion,
                        const char *ending) {
    TIME_PHASE(PHASE_RENDERING);
    g_autoptr(Report) report =
        format == FORMAT_MARKDOWN
            ? fitted_markdown_of(comparison, conclusion, MARKDOWN_LIMIT - strlen(ending))
            : text_of(comparison, conclusion);
    return g_strconcat(report_text(report), ending, NULL);
}

static char *command_to_pair_variants(const Comparison *comparison) {
    const Across *across = comparison->across;
    g_autoptr(GString) argument = g_string_new(across->name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_autoptr(GString) value = g_string_new(across->sides[side]);
        g_string_replace(value, ",", "\\,", 0);
        g_string_append_printf(argument, "%c%s", side == SIDE_OLD ? '=' : ',', value->str);
    }
    return text_command_line((const char *[]){"bstore", "continuous", comparison->new->name,
                                              "--across", argument->str, NULL});
}

void comparison_suggest_settling(Comparison *comparison, const Options *options) {
    bool may_gain = false;
    EACH(const Row, row, comparison->rows)
        may_gain |= row_is_unsettled(row) && row->pairs == 0;
    if (!may_gain || options->settle)
        return;
    if (!comparison->across)
        comparison->settle_command = g_strconcat(options->command_line, " --settle", NULL);
    else if (across_variants(comparison->across, &(Variants){0}))
        comparison->settle_command = command_to_pair_variants(comparison);
}

void comparison_print_warnings(const Comparison *comparison) {
    EACH(const char, warning, comparison->warnings)
        TERMINAL.warn("%s", warning);
}

void print_comparison(const Comparison *comparison, Format format) {
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = comparison_to_json(comparison);
        print_data(document, format, "rows", COMPARISON_COLUMNS SAMPLING_COLUMNS);
    } else {
        g_autofree char *report = comparison_report(comparison, format, NULL, "");
        fputs(report, stdout);
    }
    comparison_print_warnings(comparison);
}
