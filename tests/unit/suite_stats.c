/* The statistics that look at many series or commits at once. */
#include "stats/levels.h"
#include "stats/recorded.h"
#include "stats/shifted_steps.h"
#include "stats/suite_change.h"
#include "stats/summary.h"
#include "tests/unit/unit.h"

enum { SERIES = 20, RUNS = 40 };

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* Around a cycle, least squares share the misfit, here 0.06, in proportion to the squared margins.
 */
TEST(levels_share_the_misfit_of_a_cycle_by_their_margins) {
    const Difference differences[] = {{.from = 0, .to = 1, .difference = 0.1, .margin = 0.01},
                                      {.from = 1, .to = 3, .difference = 0.1, .margin = 0.01},
                                      {.from = 3, .to = 0, .difference = -0.26, .margin = 0.02},
                                      {.from = 4, .to = 2, .difference = 1, .margin = 0.03}};
    g_autoptr(LevelFit) fit = level_fit_new(differences, G_N_ELEMENTS(differences), 5);
    assert_close(fit->levels[1], 0.11);
    assert_close(fit->levels[3], 0.22);
    assert_close(fit->levels[4], -1);
    assert_close(level_fit_margin(fit, 0, 3), 0.01 * G_SQRT2);
    assert_true(isinf(level_fit_margin(fit, 0, 4)));
}

/* Each link of the chain claims 0.01, and those with the first node say 0. */
TEST(a_fixed_reference_keeps_the_errors_of_a_long_chain_from_adding_up) {
    enum { NODES = 1000 };
    g_autofree Difference *differences = g_new(Difference, (gsize)2 * NODES);
    guint count = 0;
    for (guint node = 1; node < NODES; node++) {
        differences[count++] =
            (Difference){.from = node - 1, .to = node, .difference = 0.01, .margin = 0.03};
        differences[count++] = (Difference){.from = 0, .to = node, .margin = 0.03};
    }
    g_autoptr(LevelFit) fit = level_fit_new(differences, count, NODES);
    for (guint node = 0; node < NODES; node++)
        assert_true(fabs(fit->levels[node]) < 0.01);
}

/* With a doubt of 0.04, t.sf(log(1.1) / 0.04, 30) * 2 gives p = 0.0237. Among 20 verdicts that
 * passes from 10 discoveries on. */
static guint count_regressions(guint slowed) {
    const Summary old = summary_complete((Summary){.value = 1,
                                                   .rounds = 1,
                                                   .linear = {.mean = NAN, .variance = NAN},
                                                   .log = {.mean = NAN, .variance = NAN}});
    RecordedPair pairs[SERIES];
    RecordedTest tests[SERIES];
    Judgement judgements[SERIES];
    for (guint i = 0; i < SERIES; i++) {
        pairs[i] =
            (RecordedPair){.sides = {old, summary_scale(old, i < slowed ? 1.1 : 1)}, .doubt = 0.04};
        tests[i] = (RecordedTest){.pair = &pairs[i],
                                  .rule = {.threshold = 0.05, .comparison_count = SERIES},
                                  .judgement = &judgements[i]};
    }
    recorded_judge_together(tests, SERIES, 0);
    guint count = 0;
    for (guint i = 0; i < SERIES; i++)
        count += judgements[i].verdict == VERDICT_REGRESSED;
    return count;
}

TEST(changes_share_a_false_discovery_rate) {
    assert_int_equal(count_regressions(9), 0);
    assert_int_equal(count_regressions(10), 10);
}

/* The medians differ by 10%, which is within the doubt. The means differ by 90%. */
TEST(stalls_on_a_disturbed_machine_do_not_make_a_small_difference_significant) {
    enum { ROUNDS = 25, STALLED = 10 };
    double old[ROUNDS], new[ROUNDS];
    guint32 sizes[ROUNDS];
    for (guint i = 0; i < ROUNDS; i++) {
        old[i] = 1;
        new[i] = i < STALLED ? 4.3 : 1.1;
        sizes[i] = 1;
    }
    const RecordedPair pair = {
        .sides = {stats_summarise(old, sizes, ROUNDS), stats_summarise(new, sizes, ROUNDS)},
        .doubt = 0.1};
    const VerdictRule rule = {.threshold = 0.05, .comparison_count = 1};
    assert_int_equal(recorded_judge(&pair, &rule, 1).verdict, VERDICT_INCONCLUSIVE);
}

TEST(a_suite_has_shifted_only_if_nearly_all_its_cells_moved) {
    CellChange cells[SERIES];
    for (guint i = 0; i < SERIES; i++)
        cells[i] = (CellChange){.change = log(1.1), .own_error = 0.01, .threshold = log(1.05)};
    const SuiteChange all = suite_change_of(cells, SERIES);
    assert_true(all.is_shift);
    assert_close(all.ratio, 1.1);
    assert_close(all.high, 1.1 * exp(2.1 * 0.01 / sqrt(SERIES)));
    for (guint i = 0; i < SERIES / 4; i++)
        cells[i].change = -0.01;
    assert_false(suite_change_of(cells, SERIES).is_shift);
}

/* Runs vary by a tenth, and each series by 1% more. The first `slowed` series get slower half way.
 */
static GArray *find_steps_among_others(guint series, guint slowed, double ratio, bool uses_shifts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double values[SERIES * RUNS];
    const RunTable table = {
        .series_count = SERIES, .run_count = RUNS, .earlier_count = RUNS, .values = values};
    for (guint run = 0; run < RUNS; run++) {
        double shift = 0.1 * normal(random);
        for (guint i = 0; i < SERIES; i++)
            run_table_series(&table, i)[run] =
                shift + 0.01 * normal(random) + (i < slowed && run >= RUNS / 2 ? log(ratio) : 0);
    }
    Observation history[RUNS] = {0};
    for (guint run = 0; run < RUNS; run++)
        history[run].value = exp(run_table_series(&table, series)[run]);
    g_autofree double *shifts = shifts_estimate_noise(&table);
    const Sensitivity sensitivity = {.threshold = 0.05};
    return uses_shifts ? steps_find_with_shifts(history, shifts, RUNS, &sensitivity)
                       : steps_find(history, RUNS, &sensitivity);
}

TEST(a_step_within_the_noise_of_whole_runs_is_found_with_the_other_series) {
    g_autoptr(GArray) alone = find_steps_among_others(0, 1, 1.09, false);
    g_autoptr(GArray) helped = find_steps_among_others(0, 1, 1.09, true);
    g_autoptr(GArray) steady = find_steps_among_others(1, 1, 1.09, true);
    assert_int_equal(alone->len, 0);
    assert_int_equal(steady->len, 0);
    assert_int_equal(helped->len, 1);
    assert_int_equal(g_array_index(helped, Step, 0).at, RUNS / 2);
}

TEST(a_step_of_all_series_is_not_taken_for_the_machine) {
    g_autoptr(GArray) steps = find_steps_among_others(0, SERIES, 1.5, true);
    assert_int_equal(steps->len, 1);
    assert_int_equal(g_array_index(steps, Step, 0).at, RUNS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_share_the_misfit_of_a_cycle_by_their_margins),
        cmocka_unit_test(a_fixed_reference_keeps_the_errors_of_a_long_chain_from_adding_up),
        cmocka_unit_test(changes_share_a_false_discovery_rate),
        cmocka_unit_test(stalls_on_a_disturbed_machine_do_not_make_a_small_difference_significant),
        cmocka_unit_test(a_suite_has_shifted_only_if_nearly_all_its_cells_moved),
        cmocka_unit_test(a_step_within_the_noise_of_whole_runs_is_found_with_the_other_series),
        cmocka_unit_test(a_step_of_all_series_is_not_taken_for_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
