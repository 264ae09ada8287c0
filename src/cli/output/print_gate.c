#include "cli/output/print_gate.h"

#include "base/error.h"
#include "base/exit_status.h"
#include "cli/output/json_comparison.h"
#include "cli/output/junit.h"
#include "cli/output/print_comparison.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "host/files.h"

/* Returns a text such as "1 broken, 2 regressed, 7 passed". */
static char *list_counts(const Gate *gate) {
    static const char *const WORDS[OUTCOME_COUNT] = {
        [OUTCOME_BROKEN] = "broken",
        [OUTCOME_REGRESSED] = "regressed",
        [OUTCOME_LOST_COVERAGE] = "lost coverage",
        [OUTCOME_INCONCLUSIVE] = "inconclusive or incomparable",
        [OUTCOME_PASSED] = "passed",
        [OUTCOME_PASSED_OVER] = "passed over",
    };
    GString *text = g_string_new(NULL);
    for (GateOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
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
    if (gate->counts[OUTCOME_PASSED] == 0 && gate_count_unjudged(gate) > 0)
        return "The gate passes, but could judge no cell.";
    return "The gate passes.";
}

/* Returns two lines: the headline, and the number of cells with each outcome. */
static GStrv conclusion_of(const Gate *gate) {
    g_autofree char *counts = list_counts(gate);
    guint unjudged = gate_count_unjudged(gate);
    const char *remark = "";
    if (unjudged > 0)
        remark =
            gate->policy.strict ? ", which fails it with --strict" : "; --strict fails on those";
    g_autofree char *cells = g_strdup_printf("Cells: %s. Not judged: %u of %u%s.", counts, unjudged,
                                             gate->cells->len, remark);
    return g_strdupv((char *[]){(char *)headline(gate), cells, NULL});
}

static char *report_of(const Gate *gate, const WhySlower *why, Format format) {
    if (gate->comparison) {
        g_auto(GStrv) conclusion = conclusion_of(gate);
        g_autofree char *ending = why_slower_report(why, format);
        return comparison_report(gate->comparison, format, conclusion, ending);
    }
    g_autoptr(Report) report = report_new(format);
    report_heading(report, "%s",
                   gate->ruling == RULING_SKIPPED
                       ? "The gate is skipped: it has nothing to compare with."
                       : headline(gate));
    report_quote(report, gate->reason);
    return g_strdup(report_text(report));
}

/* Adds the report to the job's page on GitHub, if this is such a job. A failure is only a warning,
 * since a container often has the variable without the file. */
static void append_github_summary(const char *text) {
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return;
    g_autoptr(GError) cause = NULL;
    if (!files_append(path, text, &cause))
        TERMINAL.warn("GITHUB_STEP_SUMMARY: %s", cause->message);
}

static bool write_summary(const Gate *gate, const WhySlower *why, const Options *options,
                          GError **error) {
    /* Markdown on stdout is probably being redirected to the job's summary already. */
    bool is_wanted = options->summary
                         ? *options->summary
                         : options->format != FORMAT_MARKDOWN && g_getenv("GITHUB_STEP_SUMMARY");
    if (!is_wanted)
        return true;
    g_autofree char *report = report_of(gate, why, FORMAT_MARKDOWN);
    g_autofree char *text = g_strconcat(report, "\n", NULL);
    if (!options->summary) {
        append_github_summary(text);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(options->summary);
    return files_make_folder(folder, error) && files_append(options->summary, text, error);
}

static bool write_junit(const Gate *gate, const Options *options, GError **error) {
    if (!options->junit)
        return true;
    g_autofree char *text = gate_to_junit(gate);
    return files_write(options->junit, text, error);
}

/* Writes an error to the report files, as the reason of an empty gate. Otherwise the job would
 * publish no explanation, or even the report that an earlier job left. */
static int report_missing_gate(const GError *cause, const Options *options) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const Gate gate = {.ruling = RULING_EMPTY, .reason = cause->message, .cells = none};
    g_autoptr(GError) failure = NULL;
    if (!write_junit(&gate, options, &failure) ||
        !write_summary(&gate, &(WhySlower){0}, options, &failure))
        TERMINAL.warn("%s", failure->message);
    return EXIT_CANNOT;
}

int print_gate(const Gate *gate, const Options *options, GError **error) {
    if (!gate)
        return report_missing_gate(*error, options);
    return print_explained_gate(gate, &(WhySlower){0}, options, error);
}

int print_explained_gate(const Gate *gate, const WhySlower *why, const Options *options,
                         GError **error) {
    terminal_clear();
    if (format_is_data(options->format)) {
        g_autoptr(cJSON) document = gate_to_json(gate);
        why_slower_put(document, why);
        /* In CSV, the column of the outcome has the name "gate". */
        EACH_JSON(row, json_get(document, "rows"))
            if (options->format == FORMAT_CSV)
                json_put_copy((cJSON *)row, "gate", json_get(row, "outcome"));
        print_data(document, options->format, "rows", COMPARISON_COLUMNS " gate" SAMPLING_COLUMNS);
        g_auto(GStrv) conclusion = conclusion_of(gate);
        TERMINAL.say("%s %s", conclusion[0], gate->comparison ? conclusion[1] : gate->reason);
    } else {
        g_autofree char *report = report_of(gate, why, options->format);
        fputs(report, stdout);
    }
    if (gate->comparison)
        comparison_print_warnings(gate->comparison);
    if (!write_junit(gate, options, error) || !write_summary(gate, why, options, error))
        return EXIT_CANNOT;

    return gate_exit_status(gate, error);
}
