#include "cli/output/print_gate.h"

#include "base/exit_status.h"
#include "cli/output/json_comparison.h"
#include "cli/output/junit.h"
#include "cli/output/print_comparison.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "host/files.h"

/* "1 broken, 2 regressed", of the outcomes from `first` to `last`. */
static char *list_counts(const Gate *gate, GateOutcome first, GateOutcome last) {
    static const char *const WORDS[OUTCOME_COUNT] = {
        "broken", "regressed",  "lost coverage", "inconclusive or incomparable",
        "passed", "passed over"};
    GString *text = g_string_new(NULL);
    for (GateOutcome outcome = first; outcome <= last; outcome++)
        if (gate->counts[outcome] > 0)
            g_string_append_printf(text, "%s%u %s", text->len > 0 ? ", " : "",
                                   gate->counts[outcome], WORDS[outcome]);
    return g_string_free(text, FALSE);
}

static const char *headline(const Gate *gate) {
    if (gate->ruling == RULING_FAILED)
        return gate->policy.advisory ? "The gate would fail, but is advisory." : "The gate fails.";
    if (gate->ruling != RULING_PASSED)
        return "The gate compared nothing.";
    return gate->counts[OUTCOME_PASSED] == 0 && gate_count_unjudged(gate) > 0
               ? "The gate passes, but could judge no cell."
               : "The gate passes.";
}

static GStrv conclusion_of(const Gate *gate) {
    g_autofree char *all = list_counts(gate, OUTCOME_BROKEN, OUTCOME_PASSED_OVER);
    guint unjudged = gate_count_unjudged(gate);
    g_autofree char *cells =
        g_strdup_printf("Cells: %s. Not judged: %u of %u%s.", all, unjudged, gate->cells->len,
                        unjudged == 0         ? ""
                        : gate->policy.strict ? ", which fails it with --strict"
                                              : "; --strict fails on those");
    return g_strdupv((char *[]){(char *)headline(gate), cells, NULL});
}

static char *report_of(const Gate *gate, Format format) {
    if (gate->comparison) {
        g_auto(GStrv) conclusion = conclusion_of(gate);
        return comparison_report(gate->comparison, format, conclusion);
    }
    g_autoptr(Report) report = report_new(format);
    report_heading(report, "%s",
                   gate->ruling == RULING_SKIPPED
                       ? "The gate is skipped: it has nothing to compare with."
                       : headline(gate));
    report_quote(report, gate->reason);
    return g_strdup(report_text(report));
}

/* Markdown on stdout is likely on its way to the job's summary already. */
static bool write_summary(const Gate *gate, const Options *options, GError **error) {
    const char *path = options->summary;
    if (!path && options->format != FORMAT_MARKDOWN)
        path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return true;
    g_autofree char *report = report_of(gate, FORMAT_MARKDOWN);
    g_autofree char *text = g_strconcat(report, "\n", NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (options->summary)
        return files_make_folder(folder, error) && files_append(path, text, error);
    /* A container often has the variable without the file. */
    g_autoptr(GError) cause = NULL;
    if (!files_append(path, text, &cause))
        TERMINAL.warn("GITHUB_STEP_SUMMARY: %s", cause->message);
    return true;
}

static bool write_junit(const Gate *gate, const Options *options, GError **error) {
    g_autofree char *text = options->junit ? junit_of(gate) : NULL;
    return !text || files_write(options->junit, text, error);
}

/* Else a job would publish no reason, or the report that an earlier one left. */
static int report_missing_gate(const GError *cause, const Options *options) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const Gate gate = {.ruling = RULING_EMPTY, .reason = cause->message, .cells = none};
    g_autoptr(GError) failure = NULL;
    if (!write_junit(&gate, options, &failure) || !write_summary(&gate, options, &failure))
        TERMINAL.warn("%s", failure->message);
    return EXIT_CANNOT;
}

int print_gate(const Gate *gate, const Options *options, GError **error) {
    if (!gate)
        return report_missing_gate(*error, options);
    terminal_clear();
    if (format_is_data(options->format)) {
        g_autoptr(cJSON) document = gate_to_json(gate);
        print_data(document, options->format, "rows", COMPARISON_COLUMNS " gate");
        g_auto(GStrv) conclusion = conclusion_of(gate);
        TERMINAL.say("%s %s", conclusion[0], gate->comparison ? conclusion[1] : gate->reason);
    } else {
        g_autofree char *report = report_of(gate, options->format);
        fputs(report, stdout);
    }
    if (gate->comparison)
        comparison_print_warnings(gate->comparison);
    if (!write_junit(gate, options, error) || !write_summary(gate, options, error))
        return EXIT_CANNOT;

    if (gate->ruling == RULING_EMPTY) {
        error_set(error, "%s", gate->reason);
        return EXIT_CANNOT;
    }
    if (gate->ruling != RULING_FAILED || gate->policy.advisory)
        return EXIT_SUCCESS;
    return gate->counts[OUTCOME_BROKEN] > 0 ? EXIT_BROKEN : EXIT_REGRESSED;
}
