/* Which process runs when, and when a cell has had enough. */
#include "instruments/stages.h"
#include "model/result_details.h"
#include "model/run_facts.h"
#include "tests/doubles/mock_executor.h"
#include "tests/unit/unit.h"

#include <string.h>

#define TWO_CELLS "{\"name\": \"b\", \"params\": {\"k\": [\"x\", \"y\"]}}"
#define TWO_SIZES "{\"name\": \"b\", \"params\": {\"n\": [100, 1]}, \"size_axes\": [\"n\"]}"

static double one_millisecond(G_GNUC_UNUSED const char *revision, G_GNUC_UNUSED const Cell *cell) {
    return 0.001;
}

static double one_second(G_GNUC_UNUSED const char *revision, G_GNUC_UNUSED const Cell *cell) {
    return 1;
}

static double x_crashes_in_new(const char *revision, const Cell *cell) {
    return g_str_equal(revision, "new") && cell_is(cell, "x") ? NAN : 0.001;
}

/* The new side of y alternates between 2% and 8% slower from pair to pair. That is on both sides of
 * the default threshold of 5%, so no number of pairs decides it. */
static double y_is_on_the_threshold(const char *revision, const Cell *cell) {
    enum { SAMPLES_IN_A_PAIR = 21 };
    static guint samples;
    if (g_str_equal(revision, "old") || cell_is(cell, "x"))
        return 0.001;
    return samples++ / SAMPLES_IN_A_PAIR % 2 ? 0.00102 : 0.00108;
}

static bool always_correct(G_GNUC_UNUSED const char *revision, G_GNUC_UNUSED const Cell *cell) {
    return true;
}

static bool never_correct(G_GNUC_UNUSED const char *revision, G_GNUC_UNUSED const Cell *cell) {
    return false;
}

static const Result *result_at(const Run *run, guint index) {
    assert_in_range(index, 0, run->results->len - 1);
    return run->results->pdata[index];
}

static const Row *row_at(const Comparison *comparison, guint index) {
    assert_in_range(index, 0, comparison->rows->len - 1);
    return comparison->rows->pdata[index];
}

static guint count_in_log(const MockProject *mock, const char *text) {
    guint count = 0;
    for (const char *at = strstr(mock->log->str, text); at; at = strstr(at + 1, text))
        count++;
    return count;
}

/* ---- One build ---- */

TEST(rounds_go_round_the_suite_so_that_no_cell_has_all_of_its_own_at_once) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = TWO_CELLS,
                                       .call_seconds = one_millisecond,
                                       .settings = {.rounds = 3, .repeat = 4}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->log->str, " v:x v:y v:x v:y v:x v:y");
    assert_int_equal(result_at(run, 1)->summary.rounds, 3);
    assert_int_equal(result_at(run, 1)->samples->len, 12);
}

TEST(a_cell_that_crashes_is_not_tried_again_and_costs_no_other_cell_a_round) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = TWO_CELLS, .call_seconds = x_crashes_in_new, .settings = {.rounds = 3}});
    g_autoptr(Run) run = mock_run(mock, "new");
    assert_string_equal(mock->log->str, " new:x new:y new:y new:y");
    assert_int_equal(result_at(run, 0)->status, STATUS_FAILED);
    assert_string_equal(result_at(run, 0)->reason, "it crashed");
}

/* A round takes 2 s, so a fifth would end at 10 s. */
TEST(a_cell_stops_before_the_round_that_would_overrun_its_budget_and_says_so) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .call_seconds = one_second, .settings = {.rounds = 10, .repeat = 2, .budget = 9}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_int_equal(result_at(run, 0)->summary.rounds, 4);
    assert_string_equal(result_note(result_at(run, 0)),
                        "fewer rounds than usual, to keep to the budget of 9 s; see --budget");
}

TEST(a_cell_gets_three_rounds_however_slow_it_is) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.call_seconds = one_second, .settings = {.budget = 0.1}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_int_equal(result_at(run, 0)->summary.rounds, 3);
}

TEST(a_size_that_would_outlast_its_timeout_is_skipped_without_being_started) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = "{\"name\": \"b\", \"params\": {\"n\": [1, 100]}, \"size_axes\": [\"n\"], "
                       "\"timeout\": 50,"
                       " \"work\": 1, \"cells\": [{\"when\": {\"n\": 100}, \"work\": 100}]}",
        .call_seconds = one_second,
        .settings = {.rounds = 1}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->log->str, " v:1");
    assert_int_equal(result_at(run, run->results->len - 1)->status, STATUS_SKIPPED);
}

TEST(the_smallest_size_is_checked_first_and_larger_ones_inherit_its_check) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){.declaration = TWO_SIZES,
                                                                 .call_seconds = one_millisecond,
                                                                 .is_correct = always_correct,
                                                                 .settings = {.rounds = 2}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->log->str, " check:1 v:1 v:100 v:1 v:100");
    assert_int_equal(result_at(run, 0)->qualification, QUALIFICATION_VALIDATED);
    assert_int_equal(result_at(run, 1)->qualification, QUALIFICATION_INHERITED);
}

TEST(a_failed_check_keeps_every_size_from_being_timed) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = TWO_SIZES, .call_seconds = one_millisecond, .is_correct = never_correct});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->log->str, " check:1");
    assert_int_equal(result_at(run, 1)->status, STATUS_INCORRECT);
    assert_string_equal(result_at(run, 1)->reason,
                        "the check failed for b n=1: the output is wrong");
}

TEST(a_quick_run_takes_the_call_for_the_check_as_its_one_sample) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){.declaration = TWO_SIZES,
                                                                 .call_seconds = one_millisecond,
                                                                 .is_correct = always_correct,
                                                                 .settings = {.quick = true}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->log->str, " check:1 v:100");
    assert_int_equal(result_at(run, 0)->samples->len, 1);
}

/* ---- Instruments ---- */

static void mark_nothing(G_GNUC_UNUSED const Instrument *self, G_GNUC_UNUSED Run *run) {}

static void wrap_in_counter(G_GNUC_UNUSED const Instrument *self, ProcessSetup *setup) {
    setup->wrapper = g_strsplit("counter --all", " ", -1);
    exec_env_set(&setup->env, "COUNT", "42");
}

static void add_count(G_GNUC_UNUSED const Instrument *self, const ProcessSetup *setup,
                      Round *round) {
    double count = g_ascii_strtod(g_environ_getenv(setup->env.variables, "COUNT"), NULL);
    round_add(round, &(Metric){.name = "count", .unit = ""}, count);
}

TEST(an_instrument_wraps_the_command_of_each_round_and_may_add_metrics) {
    const Instrument counter = {.name = "counter",
                                .mark_run = mark_nothing,
                                .before_round = wrap_in_counter,
                                .after_round = add_count};
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .call_seconds = one_millisecond, .settings = {.rounds = 4, .instrument = &counter}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_string_equal(mock->last_command, "counter --all v");
    assert_string_equal(result_at(run, 1)->metric.name, "count");
    assert_close(result_at(run, 1)->summary.value, 42);
    assert_int_equal(result_at(run, 1)->summary.rounds, 4);
}

TEST(a_run_with_stages_is_marked_and_leaves_nothing_that_gates) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .call_seconds = one_millisecond, .settings = {.instrument = stages_instrument("exact")}});
    g_autoptr(Run) run = mock_run(mock, "v");
    assert_true(run_is_instrumented(run));
    assert_int_equal(run->results->len, 2);
    assert_string_equal(result_at(run, 0)->metric.name, "stage:exact");
    assert_string_equal(result_at(run, 1)->metric.name, "stage:exact:half");
    EACH(const Result, result, run->results)
        assert_false(result_is_gating(result));
}

/* ---- Pairs ---- */

TEST(a_decided_cell_stops_at_the_first_look_while_an_undecided_one_goes_on_to_the_limit) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = TWO_CELLS,
                                       .call_seconds = y_is_on_the_threshold,
                                       .settings = {.pairs = 20}});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    g_autoptr(Comparison) comparison = mock_compare(mock, "old", "new");
    assert_int_equal(row_at(comparison, 0)->judgement.verdict, VERDICT_UNCHANGED);
    assert_int_equal(row_at(comparison, 0)->pairs, 8);
    assert_int_equal(row_at(comparison, 1)->pairs, 20);
}

TEST(calibration_takes_all_its_pairs_although_the_verdict_is_clear) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.call_seconds = one_millisecond, .settings = {.pairs = 13}});
    mock_pair(mock, "old", "new", UNTIL_LIMIT);
    assert_int_equal(count_in_log(mock, "+"), 13);
}

/* A pair takes 2 s, so a sixth would end at 12 s. */
TEST(pairs_stop_at_the_budget_before_the_first_look) {
    g_autoptr(MockProject) mock = mock_project_new(
        &(MockScript){.call_seconds = one_second, .settings = {.repeat = 1, .budget = 11}});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_int_equal(count_in_log(mock, "+"), 5);
}

TEST(either_side_may_start_a_pair) {
    g_autoptr(MockProject) mock = mock_project_new(
        &(MockScript){.call_seconds = one_millisecond, .settings = {.pairs = 40, .repeat = 1}});
    mock_pair(mock, "old", "new", UNTIL_LIMIT);
    assert_in_range(count_in_log(mock, "old+new"), 10, 30);
    assert_int_equal(count_in_log(mock, "old+new") + count_in_log(mock, "new+old"), 40);
}

TEST(processes_that_cannot_be_alive_at_once_take_turns_and_the_row_says_so) {
    g_autoptr(MockProject) mock = mock_project_new(
        &(MockScript){.call_seconds = one_millisecond, .needs_machine_alone = true});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_int_equal(count_in_log(mock, "+"), 1);
    g_autoptr(Comparison) comparison = mock_compare(mock, "old", "new");
    assert_int_equal(row_at(comparison, 0)->judgement.verdict, VERDICT_UNCHANGED);
    assert_string_equal(row_at(comparison, 0)->note,
                        "processes took turns, since one failed while the other was alive");
}

/* The mock device has 1000 bytes. */
TEST(processes_that_would_not_fit_the_device_together_are_never_started_together) {
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = "{\"name\": \"b\", \"memory\": 500}", .call_seconds = one_millisecond});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    assert_int_equal(count_in_log(mock, "+"), 0);
    assert_int_equal(count_in_log(mock, " old:"), 8);
    assert_int_equal(count_in_log(mock, " new:"), 8);
}

TEST(when_one_side_crashes_the_other_still_gets_its_ordinary_rounds) {
    g_autoptr(MockProject) mock =
        mock_project_new(&(MockScript){.declaration = TWO_CELLS, .call_seconds = x_crashes_in_new});
    mock_pair(mock, "old", "new", UNTIL_VERDICT);
    g_autoptr(Comparison) comparison = mock_compare(mock, "old", "new");
    assert_int_equal(row_at(comparison, 0)->judgement.verdict, VERDICT_BROKEN);
    assert_int_equal(row_at(comparison, 0)->old->summary.rounds, 5);
    assert_int_equal(row_at(comparison, 1)->judgement.verdict, VERDICT_UNCHANGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_go_round_the_suite_so_that_no_cell_has_all_of_its_own_at_once),
        cmocka_unit_test(a_cell_that_crashes_is_not_tried_again_and_costs_no_other_cell_a_round),
        cmocka_unit_test(a_cell_stops_before_the_round_that_would_overrun_its_budget_and_says_so),
        cmocka_unit_test(a_cell_gets_three_rounds_however_slow_it_is),
        cmocka_unit_test(a_size_that_would_outlast_its_timeout_is_skipped_without_being_started),
        cmocka_unit_test(the_smallest_size_is_checked_first_and_larger_ones_inherit_its_check),
        cmocka_unit_test(a_failed_check_keeps_every_size_from_being_timed),
        cmocka_unit_test(a_quick_run_takes_the_call_for_the_check_as_its_one_sample),
        cmocka_unit_test(an_instrument_wraps_the_command_of_each_round_and_may_add_metrics),
        cmocka_unit_test(a_run_with_stages_is_marked_and_leaves_nothing_that_gates),
        cmocka_unit_test(
            a_decided_cell_stops_at_the_first_look_while_an_undecided_one_goes_on_to_the_limit),
        cmocka_unit_test(calibration_takes_all_its_pairs_although_the_verdict_is_clear),
        cmocka_unit_test(pairs_stop_at_the_budget_before_the_first_look),
        cmocka_unit_test(either_side_may_start_a_pair),
        cmocka_unit_test(processes_that_cannot_be_alive_at_once_take_turns_and_the_row_says_so),
        cmocka_unit_test(
            processes_that_would_not_fit_the_device_together_are_never_started_together),
        cmocka_unit_test(when_one_side_crashes_the_other_still_gets_its_ordinary_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
