/* Expected values are from scipy 1.10, by the calls named beside them. */
#include "stats/recorded.h"
#include "stats/student.h"
#include "stats/summary.h"
#include "stats/verdict.h"
#include "tests/unit/unit.h"

static Summary of_rounds(const double *values, guint count) {
    g_autofree guint32 *sizes = g_new(guint32, count);
    for (guint i = 0; i < count; i++)
        sizes[i] = 1;
    return stats_summarise(values, sizes, count);
}

#define ROUNDS(...)                                                                                \
    of_rounds((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static Judgement judge(Summary old, Summary new, guint comparison_count, Better better) {
    const VerdictRule rule = {
        .threshold = 0.05, .comparison_count = comparison_count, .better = better};
    return recorded_judge(&(RecordedPair){.sides = {old, new}}, &rule, 1);
}

static Verdict verdict_of(Summary old, Summary new) {
    return judge(old, new, 1, BETTER_LOWER).verdict;
}

/* t.isf(alpha / 2, df) */
TEST(critical_values_match_scipy) {
    assert_close(student_critical(0.05, 1), 12.706204736432102);
    assert_close(student_critical(0.05, 4), 2.7764451051977996);
    assert_close(student_critical(0.05, 7.3), 2.34506673615093);
    assert_close(student_critical(0.05 / 200, 8), 6.2340387784359965);
    assert_close(student_critical(0.05 / 5000, 2.5), 115.65224030817707);
    assert_close(student_critical(0.01, 1000), 2.5807546980659426);
}

/* 2 * t.sf(t, df) */
TEST(tail_probabilities_match_scipy) {
    assert_close(student_two_sided(2, 3), 0.1393259685588431);
    assert_close(student_two_sided(0.5, 10.5), 0.6273873045888351);
    assert_close(student_two_sided(12, 4), 0.000276428548502973);
}

/* mean() and var(ddof=1) */
TEST(moments_match_numpy) {
    Summary summary = ROUNDS(10.1, 9.8, 10.4, 10.0, 9.9);
    assert_close(summary.value, 10.0);
    assert_close(summary.linear.mean, 10.04);
    assert_close(summary.linear.variance, 0.053);
    assert_close(summary.log.mean, 2.306368693161131);
    assert_close(summary.log.variance, 0.000518713476735788);
}

/* bootstrap((x,), median, method="percentile", n_resamples=200000) gives 133 to 158. With 2,000
 * resamples each end may fall on the next distinct value. */
TEST(the_bootstrap_interval_matches_scipy) {
    double values[101];
    for (int i = 0; i < 101; i++)
        values[i] = (i * i * 7 + i * 3) % 101 + 100;
    Summary summary = of_rounds(values, 101);
    assert_close(summary.value, 149);
    assert_in_range(summary.low, 132, 134);
    assert_in_range(summary.high, 154, 159);
    assert_true(of_rounds(values, 101).low == summary.low);
}

/* Resampled as one pool, these would give the middle round's value at both ends. */
TEST(the_bootstrap_resamples_rounds_first) {
    double samples[150];
    for (int i = 0; i < 150; i++)
        samples[i] = i < 50 ? 1 : i < 100 ? 2 : 3;
    Summary summary = stats_summarise(samples, (guint32[]){50, 50, 50}, 3);
    assert_close(summary.low, 1);
    assert_close(summary.high, 3);
}

/* exp(t.interval(1 - 0.05 / comparisons, welch_df, difference_of_log_means, standard_error)) */
TEST(the_ratio_interval_is_welchs_on_logarithms) {
    Summary old = ROUNDS(10.1, 9.8, 10.4, 10.0, 9.9),
            new = ROUNDS(12.3, 11.6, 12.9, 12.0, 11.1, 12.4);
    Judgement alone = judge(old, new, 1, BETTER_LOWER),
              among_many = judge(old, new, 200, BETTER_LOWER);
    assert_close(alone.ratio, 12.15 / 10.0);
    assert_close(alone.low, 1.133088074757916);
    assert_close(alone.high, 1.268847742959568);
    assert_close(among_many.low, 1.0189540734328761);
    assert_close(among_many.high, 1.4109725685548384);
    assert_int_equal(among_many.verdict, VERDICT_REGRESSED);
    /* ttest_ind(equal_var=False) gives p = 1.26e-4, which is 0.05 / 396.7. */
    assert_int_equal(judge(old, new, 396, BETTER_LOWER).verdict, VERDICT_REGRESSED);
    assert_int_equal(judge(old, new, 397, BETTER_LOWER).verdict, VERDICT_INCONCLUSIVE);
}

TEST(the_better_direction_decides_what_a_change_is) {
    Summary high = ROUNDS(100, 101, 99), low = ROUNDS(50, 50.5, 49.5);
    assert_int_equal(judge(high, low, 1, BETTER_LOWER).verdict, VERDICT_IMPROVED);
    assert_int_equal(judge(high, low, 1, BETTER_HIGHER).verdict, VERDICT_REGRESSED);
}

TEST(a_sure_change_within_the_threshold_is_unchanged) {
    assert_int_equal(verdict_of(ROUNDS(100, 100.1, 99.9), ROUNDS(102, 102.1, 101.9)),
                     VERDICT_UNCHANGED);
}

TEST(twice_the_median_with_a_wide_spread_is_inconclusive) {
    Judgement judgement =
        judge(ROUNDS(1, 0.4, 2.5, 1, 1.1), ROUNDS(2, 0.7, 5, 2, 2.2), 1, BETTER_LOWER);
    assert_int_equal(judgement.verdict, VERDICT_INCONCLUSIVE);
    assert_true(judgement.past_threshold);
}

TEST(zeros_and_negative_values_are_judged_by_differences) {
    assert_int_equal(verdict_of(ROUNDS(0, 0, 0), ROUNDS(0, 0, 0)), VERDICT_UNCHANGED);
    assert_int_equal(verdict_of(ROUNDS(-10, -10, -10), ROUNDS(-10, -10, -10)), VERDICT_UNCHANGED);
    assert_int_equal(verdict_of(ROUNDS(0, 0, 0), ROUNDS(3, 3, 3)), VERDICT_REGRESSED);
    assert_int_equal(verdict_of(ROUNDS(-10, -10, -10), ROUNDS(-20, -20, -20)), VERDICT_IMPROVED);
}

TEST(single_values_are_judged_by_the_threshold_and_say_so) {
    Judgement judgement = judge(ROUNDS(100), ROUNDS(106), 1, BETTER_LOWER);
    assert_int_equal(judgement.verdict, VERDICT_REGRESSED);
    assert_true(judgement.single_values);
    assert_int_equal(verdict_of(ROUNDS(100), ROUNDS(104)), VERDICT_UNCHANGED);
}

/* trim_mean(x, 0.2), with Yuen's standard error and t.isf(0.05 / 20 * 3 / 28 / 2, 5) */
TEST(the_paired_interval_is_yuens_at_its_looks_share_of_the_error_rate) {
    double changes[] = {0.051, 0.047, 0.049, 0.30, 0.053, 0.046, -0.2, 0.052, 0.050, 0.055};
    const Pairs pairs = pairs_of_changes(changes, G_N_ELEMENTS(changes), true, 1);
    Judgement judgement =
        verdict_judge_pairs(&pairs, &(VerdictRule){.threshold = 0.02, .comparison_count = 20});
    assert_close(judgement.ratio, 1.0516215784852556);
    assert_close(judgement.low, 1.0382154629218405);
    assert_close(judgement.high, 1.0652008025612274);
    assert_int_equal(judgement.verdict, VERDICT_REGRESSED);
}

TEST(all_looks_together_spend_no_more_than_the_error_rate) {
    double spent = 0;
    for (guint look = pairs_next_look(0); look < 100000000; look = pairs_next_look(look + 1))
        spent += pairs_look_share(look);
    assert_true(spent > 0.8 && spent <= 1);
}

/* Each value is the run of another commit, and its rounds are all equal. */
static RunVariance run_variance_of(const double *values, guint count) {
    g_autofree RunSummary *summaries = g_new(RunSummary, count);
    for (guint i = 0; i < count; i++)
        summaries[i] =
            (RunSummary){.summary = ROUNDS(values[i], values[i], values[i]), .code = CODE_OTHER};
    return run_variance_estimate(summaries, count, false);
}

#define RUN_VARIANCE(...)                                                                          \
    run_variance_of((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static Judgement judge_with_history(Summary old, Summary new, RunVariance variance, guint count) {
    const RecordedPair pair = {.sides = {old, new}, .run_variances = {variance, variance}};
    return recorded_judge(&pair, &(VerdictRule){.threshold = 0.02, .comparison_count = count}, 1);
}

/* log(x).var(ddof=1), and exp(log(1.2) - t.isf(0.025, 6) * sqrt(2 * that)) */
TEST(earlier_runs_widen_the_interval_of_rounds_that_agree) {
    const RunVariance run_variance = RUN_VARIANCE(100, 102, 99, 101, 98, 100, 103);
    assert_close(run_variance.variance, 0.00029223411530309443);
    const Summary old = ROUNDS(100, 100, 100), near = ROUNDS(104, 104, 104),
                  far = ROUNDS(120, 120, 120);
    assert_int_equal(judge_with_history(old, near, run_variance, 1).verdict, VERDICT_INCONCLUSIVE);
    assert_close(judge_with_history(old, far, run_variance, 1).low, 1.131071665359518);
}

TEST(a_step_in_the_history_is_no_noise_and_a_regression_taken_back_is_little) {
    assert_true(sqrt(RUN_VARIANCE(100, 101, 99, 100, 150, 151, 149, 150).variance) < 0.01);
    double deviation = sqrt(RUN_VARIANCE(100, 101, 99, 130, 100, 101, 99, 100).variance);
    assert_true(deviation > 0.02 && deviation < 0.04);
}

TEST(a_cost_that_most_samples_miss_is_found_by_their_sum) {
    g_autoptr(Benchmark) benchmark = benchmark_new("b");
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    g_autoptr(Result) old = result_new(cell, &(Metric){.name = "time", .unit = "seconds"}),
                      new = result_new(cell, &old->metric);
    for (int pair = 0; pair < 8; pair++) {
        result_add_round(old, (double[]){1, 1, 1, 1, 1}, 5);
        result_add_round(new, (double[]){1, 1, 3, 1, 1}, 5);
    }
    const Pairs pairs = pairs_of_results(old, new);
    Judgement judgement =
        verdict_judge_pairs(&pairs, &(VerdictRule){.threshold = 0.02, .comparison_count = 20});
    assert_int_equal(judgement.verdict, VERDICT_REGRESSED);
    assert_close(judgement.ratio, 1.4);
}

TEST(with_history_one_slow_round_hides_nothing_and_mostly_slow_rounds_prove_nothing) {
    const RunVariance run_variance = RUN_VARIANCE(100, 102, 99, 101, 98, 100, 103);
    const Summary old = ROUNDS(100, 101, 99, 100, 100);
    const Summary slower = ROUNDS(120, 121, 190, 119, 120),
                  disturbed = ROUNDS(100, 130, 135, 101, 132);
    assert_int_equal(judge_with_history(old, slower, run_variance, 20).verdict, VERDICT_REGRESSED);
    assert_int_equal(judge_with_history(old, disturbed, run_variance, 20).verdict,
                     VERDICT_INCONCLUSIVE);
}

TEST(a_change_at_one_level_of_crowding_that_the_other_does_not_show_is_inconclusive) {
    RecordedPair pair = {.sides = {ROUNDS(100, 100, 100), ROUNDS(114, 114, 114)},
                         .is_undisturbed = true,
                         .has_second_estimate = true,
                         .second_estimate = 0.003};
    const VerdictRule rule = {.threshold = 0.05, .comparison_count = 20};
    assert_int_equal(recorded_judge(&pair, &rule, 1).verdict, VERDICT_INCONCLUSIVE);
    pair.second_estimate = 0.1;
    assert_int_equal(recorded_judge(&pair, &rule, 1).verdict, VERDICT_REGRESSED);
}

TEST(two_slow_undisturbed_rounds_of_three_prove_no_change) {
    const RecordedPair pair = {.sides = {ROUNDS(100, 100, 100, 100, 100), ROUNDS(103, 116, 116)},
                               .is_undisturbed = true};
    const Judgement judgement =
        recorded_judge(&pair, &(VerdictRule){.threshold = 0.05, .comparison_count = 1}, 1);
    assert_true(judgement.low > 1);
    assert_int_equal(judgement.verdict, VERDICT_INCONCLUSIVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_match_scipy),
        cmocka_unit_test(tail_probabilities_match_scipy),
        cmocka_unit_test(
            a_change_at_one_level_of_crowding_that_the_other_does_not_show_is_inconclusive),
        cmocka_unit_test(two_slow_undisturbed_rounds_of_three_prove_no_change),
        cmocka_unit_test(moments_match_numpy),
        cmocka_unit_test(the_bootstrap_interval_matches_scipy),
        cmocka_unit_test(the_bootstrap_resamples_rounds_first),
        cmocka_unit_test(the_ratio_interval_is_welchs_on_logarithms),
        cmocka_unit_test(the_better_direction_decides_what_a_change_is),
        cmocka_unit_test(a_sure_change_within_the_threshold_is_unchanged),
        cmocka_unit_test(twice_the_median_with_a_wide_spread_is_inconclusive),
        cmocka_unit_test(zeros_and_negative_values_are_judged_by_differences),
        cmocka_unit_test(single_values_are_judged_by_the_threshold_and_say_so),
        cmocka_unit_test(the_paired_interval_is_yuens_at_its_looks_share_of_the_error_rate),
        cmocka_unit_test(all_looks_together_spend_no_more_than_the_error_rate),
        cmocka_unit_test(earlier_runs_widen_the_interval_of_rounds_that_agree),
        cmocka_unit_test(a_step_in_the_history_is_no_noise_and_a_regression_taken_back_is_little),
        cmocka_unit_test(a_cost_that_most_samples_miss_is_found_by_their_sum),
        cmocka_unit_test(
            with_history_one_slow_round_hides_nothing_and_mostly_slow_rounds_prove_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
