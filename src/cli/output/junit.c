#include "cli/output/junit.h"

#include "base/common.h"
#include "base/text.h"
#include "cli/output/print_comparison.h"
#include "compare/row.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "stats/verdict.h"

typedef enum { TEST_PASSED, TEST_FAILURE, TEST_ERROR, TEST_SKIPPED, TEST_STATUS_COUNT } TestStatus;

/* The element that marks a test case. One that passed has none. */
static const char *const ELEMENTS[TEST_STATUS_COUNT] = {
    [TEST_FAILURE] = "failure", [TEST_ERROR] = "error", [TEST_SKIPPED] = "skipped"};

/* XML cannot hold control characters, U+FFFE or U+FFFF, not even as character references. */
static char *escape(const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) allowed = g_string_new(printable);
    g_string_replace(allowed, "\uFFFE", "\uFFFD", 0);
    g_string_replace(allowed, "\uFFFF", "\uFFFD", 0);
    return g_markup_escape_text(allowed->str, -1);
}

/* Returns an escaped line such as
 * "time regressed: 1 s, then 1.20 s; ratio 1.20 (1.19 to 1.21), threshold 5%". */
static char *describe_row(const Row *row) {
    const Judgement *judgement = &row->judgement;
    g_autofree char *old = comparison_value(row->values[0]),
                    *new = comparison_value(row->values[1]);
    g_autofree char *ratio = comparison_ratio(row, judgement->ratio);
    g_autofree char *low = comparison_ratio(row, judgement->low);
    g_autofree char *high = comparison_ratio(row, judgement->high);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s: %s, then %s", row_result(row)->metric.name,
                    VERDICT_NAMES[judgement->verdict], old ? old : "nothing",
                    new ? new : "nothing");
    if (ratio)
        g_string_append_printf(text, "; ratio %s", ratio);
    if (low)
        g_string_append_printf(text, " (%s to %s)", low, high);
    if (ratio)
        g_string_append_printf(text, ", threshold %g%%", row->threshold_pct);
    if (row->note)
        g_string_append_printf(text, "; %s", row->note);
    return escape(text->str);
}

/* A cell that neither passed nor fails the job is shown as skipped. */
static TestStatus test_status_of(const Gate *gate, GateOutcome outcome) {
    if (gate_fails_on(gate, outcome) && !gate->policy.advisory)
        return outcome == OUTCOME_BROKEN ? TEST_ERROR : TEST_FAILURE;
    return outcome == OUTCOME_PASSED ? TEST_PASSED : TEST_SKIPPED;
}

/* The message of the test case describes the first row that has the cell's outcome. */
static void add_test_case(GString *xml, const GateCell *cell, TestStatus status,
                          const char *suite) {
    g_autofree char *label = cell_label(row_result(cell->rows->pdata[0])->cell);
    g_autofree char *name = escape(label), *message = NULL;
    g_autoptr(GString) lines = g_string_new(NULL);
    EACH(const Row, row, cell->rows) {
        g_autofree char *line = describe_row(row);
        g_string_append_printf(lines, "%s\n", line);
        if (!message && gate_outcome_of(row) == cell->outcome)
            message = g_steal_pointer(&line);
    }
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\">\n", suite, name);
    if (status == TEST_SKIPPED)
        g_string_append_printf(xml, "      <skipped message=\"%s\"/>\n", message);
    else if (status != TEST_PASSED)
        g_string_append_printf(xml, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n",
                               ELEMENTS[status], OUTCOME_NAMES[cell->outcome], message, lines->str,
                               ELEMENTS[status]);
    g_string_append_printf(xml, "      <system-out>%s</system-out>\n    </testcase>\n", lines->str);
}

static void add_test_suite(GString *xml, const char *name, const guint counts[TEST_STATUS_COUNT],
                           const char *cases) {
    g_string_append_printf(
        xml,
        "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n"
        "%s  </testsuite>\n",
        name,
        counts[TEST_PASSED] + counts[TEST_FAILURE] + counts[TEST_ERROR] + counts[TEST_SKIPPED],
        counts[TEST_FAILURE], counts[TEST_ERROR], counts[TEST_SKIPPED], cases);
}

static const Context *context_of_cell(const GateCell *cell) {
    return &row_result(cell->rows->pdata[0])->run->context;
}

/* Adds the test suite of the context whose cells start at the index `first`. Returns the index at
 * which the next context's cells start. */
static guint add_context(GString *xml, const Gate *gate, guint first) {
    const Context *context = context_of_cell(gate->cells->pdata[first]);
    g_autofree char *label = context_label(context), *name = escape(label);
    g_autoptr(GString) cases = g_string_new(NULL);
    guint counts[TEST_STATUS_COUNT] = {0};
    guint at = first;
    for (; at < gate->cells->len; at++) {
        const GateCell *cell = gate->cells->pdata[at];
        if (context_order(context_of_cell(cell), context) != 0)
            break;
        TestStatus status = test_status_of(gate, cell->outcome);
        counts[status]++;
        add_test_case(cases, cell, status, name);
    }
    add_test_suite(xml, name, counts, cases->str);
    return at;
}

/* Adds a suite with a single test case, which says why the gate compared nothing. */
static void add_reason(GString *xml, const Gate *gate) {
    TestStatus status = gate->ruling == RULING_SKIPPED ? TEST_SKIPPED : TEST_ERROR;
    guint counts[TEST_STATUS_COUNT] = {0};
    counts[status] = 1;
    g_autofree char *reason = escape(gate->reason);
    g_autofree char *text = g_strdup_printf(
        "    <testcase classname=\"bstore\" name=\"gate\"><%s message=\"%s\"/></testcase>\n",
        ELEMENTS[status], reason);
    add_test_suite(xml, "bstore", counts, text);
}

char *gate_to_junit(const Gate *gate) {
    GString *xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bstore\">\n");
    for (guint at = 0; at < gate->cells->len;)
        at = add_context(xml, gate, at);
    if (gate->reason)
        add_reason(xml, gate);
    return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}
