/* Verdicts and rulings, from scripted benchmarks through the real store and comparison. */
#include "tests/doubles/mock_executor.h"
#include "tests/unit/unit.h"

#define CELLS(values) "{\"name\": \"b\", \"params\": {\"k\": [" values "]}}"

/* Each cell does what its name says, from the revision "old" to "new". */
static double as_named(const char *revision, const Cell *cell) {
    static const struct {
        const char *name;
        double old, new;
    } CELL_SECONDS[] = {
        {.name = "same", .old = 0.001, .new = 0.001},
        {.name = "3% slower", .old = 0.001, .new = 0.00103},
        {.name = "slower", .old = 0.001, .new = 0.0012},
        {.name = "faster", .old = 0.001, .new = 0.0008},
        {.name = "breaks", .old = 0.001, .new = NAN},
        {.name = "mended", .old = NAN, .new = 0.001},
        {.name = "never ran", .old = NAN, .new = NAN},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CELL_SECONDS); i++)
        if (cell_is(cell, CELL_SECONDS[i].name))
            return g_str_equal(revision, "old") ? CELL_SECONDS[i].old : CELL_SECONDS[i].new;
    /* Any other cell is noise that no few pairs can see through. */
    return 0.001 * exp(g_random_double_range(-3, 3));
}

static bool wrong_in_new(const char *revision, G_GNUC_UNUSED const Cell *cell) {
    return g_str_equal(revision, "old");
}

/* "cell=verdict" for each row, each after a space. */
static char *verdicts_of(MockProject *mock) {
    g_autoptr(Comparison) comparison = mock_compare(mock, "old", "new");
    GString *text = g_string_new(NULL);
    EACH(const Row, row, comparison->rows)
        g_string_append_printf(text, " %s=%s", cell_value(row_result(row)->cell, 0),
                               VERDICT_NAMES[row->judgement.verdict]);
    return g_string_free(text, FALSE);
}

static void record_apart(MockProject *mock, const char *old_declaration,
                         const char *new_declaration) {
    mock->script.declaration = old_declaration;
    run_free(mock_run(mock, "old"));
    mock->script.declaration = new_declaration;
    run_free(mock_run(mock, "new"));
}

static Gate *gate_of(MockProject *mock, const char *old, GatePolicy policy, GError **error) {
    static const Filter EVERYTHING = {0};
    return gate_recorded(mock->project, old, "new", &(ComparisonView){.filter = &EVERYTHING},
                         &policy, error);
}

static Ruling ruling_of(MockProject *mock, GatePolicy policy) {
    g_autoptr(Gate) gate = gate_of(mock, "old", policy, NULL);
    assert_non_null(gate);
    return gate->ruling;
}

/* ---- Verdicts ---- */

TEST(pairs_and_separate_runs_give_each_cell_the_verdict_that_its_name_says) {
    const char *declaration = CELLS(
        "\"same\", \"3% slower\", \"slower\", \"faster\", \"breaks\", \"mended\", \"never ran\"");
    const char *expected = " same=unchanged 3% slower=unchanged slower=regressed faster=improved"
                           " breaks=broken mended=fixed never ran=incomparable";
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){.call_seconds = as_named});
    record_apart(mock, declaration, declaration);
    assert_text(verdicts_of(mock), expected);
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_text(verdicts_of(mock), expected);
}

TEST(a_paired_ratio_is_the_true_one) {
    g_autoptr(MockProject) mock = mock_project_new(
        &(MockScript){.declaration = CELLS("\"slower\""), .call_seconds = as_named});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    g_autoptr(Comparison) comparison = mock_compare(mock, "old", "new");
    assert_close(((const Row *)comparison->rows->pdata[0])->judgement.ratio, 1.2);
}

TEST(a_lower_threshold_makes_a_small_slowdown_a_regression) {
    g_autoptr(MockProject) mock = mock_project_new(
        &(MockScript){.declaration = CELLS("\"3% slower\""), .call_seconds = as_named});
    mock->project->config->threshold_pct = 2;
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_text(verdicts_of(mock), " 3% slower=regressed");
}

TEST(a_new_version_of_a_benchmark_is_not_compared_with_the_old) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){.call_seconds = as_named});
    record_apart(mock, CELLS("\"slower\""),
                 "{\"name\": \"b\", \"version\": \"2\", \"params\": {\"k\": [\"slower\"]}}");
    assert_text(verdicts_of(mock), " slower=incomparable");
    assert_int_equal(ruling_of(mock, (GatePolicy){0}), RULING_EMPTY);
}

TEST(a_faster_cell_with_a_wrong_output_is_broken_and_never_improved) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = CELLS("\"faster\""),
                                       .call_seconds = as_named,
                                       .is_correct = wrong_in_new,
                                       .settings = {.record_unqualified = true}});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_text(verdicts_of(mock), " faster=broken");
}

/* ---- Rulings ---- */

TEST(only_a_regressed_or_a_newly_broken_cell_fails_the_gate) {
    static const struct {
        const char *declaration;
        Ruling ruling;
    } CASES[] = {
        {.declaration = CELLS("\"same\", \"faster\", \"mended\", \"never ran\""),
         .ruling = RULING_PASSED},
        {.declaration = CELLS("\"same\", \"slower\""), .ruling = RULING_FAILED},
        {.declaration = CELLS("\"same\", \"breaks\""), .ruling = RULING_FAILED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(MockProject) mock = mock_project_new(
            &(MockScript){.declaration = CASES[i].declaration, .call_seconds = as_named});
        mock_pair(mock, "old", "new", UNTIL_VERDICT);
        assert_int_equal(ruling_of(mock, (GatePolicy){0}), CASES[i].ruling);
    }
}

TEST(a_smoke_cell_cannot_fail_the_gate) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = "{\"name\": \"b\", \"params\": {\"k\": [\"same\", \"slower\"]},"
                       " \"cells\": [{\"when\": {\"k\": \"slower\"}, \"smoke\": true}]}",
        .call_seconds = as_named});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_text(verdicts_of(mock), " same=unchanged slower=regressed");
    assert_int_equal(ruling_of(mock, (GatePolicy){.strict = true}), RULING_PASSED);
}

TEST(an_inconclusive_cell_fails_only_a_strict_gate) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = CELLS("\"same\", \"noisy\""),
                                       .call_seconds = as_named,
                                       .settings = {.pairs = 8}});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_text(verdicts_of(mock), " same=unchanged noisy=inconclusive");
    assert_int_equal(ruling_of(mock, (GatePolicy){0}), RULING_PASSED);
    assert_int_equal(ruling_of(mock, (GatePolicy){.strict = true}), RULING_FAILED);
}

TEST(a_cell_that_is_no_longer_run_fails_only_a_strict_gate) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){.call_seconds = as_named});
    record_apart(mock, CELLS("\"same\", \"slower\""), CELLS("\"same\""));
    assert_int_equal(ruling_of(mock, (GatePolicy){0}), RULING_PASSED);
    assert_int_equal(ruling_of(mock, (GatePolicy){.strict = true}), RULING_FAILED);
}

TEST(an_old_side_without_results_is_an_error_unless_the_policy_skips_it) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = CELLS("\"same\""), .call_seconds = as_named});
    run_free(mock_run(mock, "new"));
    g_autoptr(GError) error = NULL;
    assert_null(gate_of(mock, "old", (GatePolicy){0}, &error));
    assert_true(error_has_code(error, ERROR_UNKNOWN_REVISION));
    assert_int_equal(ruling_of(mock, (GatePolicy){.skip_if_no_baseline = true}), RULING_SKIPPED);
}

TEST(the_policy_skips_no_error_but_those_that_mean_there_is_no_old_side) {
    const GatePolicy policy = {.skip_if_no_baseline = true};
    const ErrorCode codes[] = {ERROR_FAILED, ERROR_NO_PROGRAM, ERROR_METADATA_FILE};
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++) {
        GError *cause = NULL;
        error_set_code(&cause, codes[i], "something else is missing");
        g_autoptr(GError) error = NULL;
        assert_null(gate_new(NULL, cause, &policy, &error));
        assert_true(error_has_code(error, codes[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_and_separate_runs_give_each_cell_the_verdict_that_its_name_says),
        cmocka_unit_test(a_paired_ratio_is_the_true_one),
        cmocka_unit_test(a_lower_threshold_makes_a_small_slowdown_a_regression),
        cmocka_unit_test(a_new_version_of_a_benchmark_is_not_compared_with_the_old),
        cmocka_unit_test(a_faster_cell_with_a_wrong_output_is_broken_and_never_improved),
        cmocka_unit_test(only_a_regressed_or_a_newly_broken_cell_fails_the_gate),
        cmocka_unit_test(a_smoke_cell_cannot_fail_the_gate),
        cmocka_unit_test(an_inconclusive_cell_fails_only_a_strict_gate),
        cmocka_unit_test(a_cell_that_is_no_longer_run_fails_only_a_strict_gate),
        cmocka_unit_test(an_old_side_without_results_is_an_error_unless_the_policy_skips_it),
        cmocka_unit_test(the_policy_skips_no_error_but_those_that_mean_there_is_no_old_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
