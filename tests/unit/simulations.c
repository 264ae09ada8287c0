/* The error rates of verdicts, on seeded machines whose clocks are mocked. */
#include "base/units.h"
#include "stats/summary.h"
#include "stats/verdict.h"
#include "tests/unit/unit.h"

enum { TRIALS = 100, SAMPLES = 7, ROUNDS = 5, EARLIER_RUNS = 10 };

/* All are standard deviations, or sizes, of logarithms. */
typedef struct {
    double jitter;  /* of each sample */
    double offsets; /* of each process */
    double runs;    /* of each recorded run */
    double drift;   /* of a swell that takes a second */
    double bursts;  /* which come a third of the time, for 20 ms on average */
    bool has_heavy_tails;
} Noises;

typedef struct {
    Noises noises;
    GRand *random;
    double clock;
    bool is_bursting;
} Machine;

static const Noises CALM = {.jitter = 0.01, .offsets = 0.003};
static const Noises NOISY[] = {
    {.jitter = 0.02, .drift = 0.2},
    {.jitter = 0.02, .bursts = 0.7},
    {.jitter = 0.01, .offsets = 0.1},
    {.jitter = 0.05, .offsets = 0.03, .has_heavy_tails = true},
    {.jitter = 0.05, .offsets = 0.03, .drift = 0.2, .bursts = 0.7, .has_heavy_tails = true},
};

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static double draw(const Machine *machine, double deviation) {
    double cauchy = tan(G_PI * (g_rand_double(machine->random) - 0.5));
    return deviation *
           (machine->noises.has_heavy_tails ? fmin(fabs(cauchy), 100) : normal(machine->random));
}

/* Of a millisecond's work. */
static double take_sample(Machine *machine, double level) {
    const Noises *noises = &machine->noises;
    if (g_rand_double(machine->random) < (machine->is_bursting ? 0.05 : 0.025))
        machine->is_bursting = !machine->is_bursting;
    machine->clock += 0.001;
    return exp(level + draw(machine, noises->jitter) +
               noises->drift * sin(2 * G_PI * machine->clock) +
               machine->is_bursting * noises->bursts);
}

static void take_pair(Machine *machine, double ratio, Result *const sides[2]) {
    const double summaries[2] = {draw(machine, machine->noises.offsets),
                                 draw(machine, machine->noises.offsets) + log(ratio)};
    double samples[2][SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        int first = g_rand_boolean(machine->random);
        samples[first][i] = take_sample(machine, summaries[first]);
        samples[!first][i] = take_sample(machine, summaries[!first]);
    }
    result_add_round(sides[0], samples[0], SAMPLES);
    result_add_round(sides[1], samples[1], SAMPLES);
}

/* Stops at the first look that decides, as `continuous` does. */
static Judgement judge_paired(Machine *machine, double ratio, const VerdictRule *rule,
                              guint most_pairs) {
    g_autoptr(Benchmark) benchmark = benchmark_new("b");
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    g_autoptr(Result) old = result_new(cell, &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS});
    g_autoptr(Result) new = result_new(cell, &old->metric);
    for (guint count = 1;; count++) {
        take_pair(machine, ratio, (Result *[]){old, new});
        if (count != pairs_next_look(count) && count < most_pairs)
            continue;
        const Pairs pairs = pairs_of_results(old, new);
        Judgement judgement = verdict_judge_pairs(&pairs, rule);
        if (judgement.verdict != VERDICT_INCONCLUSIVE || count == most_pairs)
            return judgement;
    }
}

static Summary take_run(Machine *machine, double ratio) {
    double level = log(ratio) + draw(machine, machine->noises.runs), values[ROUNDS],
           logarithms[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        values[i] = take_sample(machine, level + draw(machine, machine->noises.offsets));
        logarithms[i] = log(values[i]);
    }
    const Moments linear = stats_moments(values, ROUNDS);
    return (Summary){.value = stats_median(values, ROUNDS),
                     .low = NAN,
                     .high = NAN,
                     .rounds = ROUNDS,
                     .linear = linear,
                     .log = stats_moments(logarithms, ROUNDS)};
}

static Judgement judge_recorded(Machine *machine, double ratio, VerdictRule rule, guint earlier) {
    RunSummary summaries[EARLIER_RUNS + 2];
    for (guint i = 0; i <= earlier; i++)
        summaries[i] = (RunSummary){.summary = take_run(machine, 1), .code = CODE_OTHER};
    summaries[earlier + 1] =
        (RunSummary){.summary = take_run(machine, ratio), .code = CODE_UNDER_TEST};
    rule.run_variances[0] = rule.run_variances[1] = run_variance_estimate(summaries, earlier + 2);
    return verdict_judge(&summaries[earlier].summary, &summaries[earlier + 1].summary, &rule);
}

typedef struct {
    Noises noises;
    double ratio; /* the true one */
    VerdictRule rule;
    guint most_pairs;   /* 0 for recorded runs */
    guint earlier_runs; /* of those */
} Scenario;

typedef struct {
    guint fired;                  /* trials in which some cell regressed */
    guint missed;                 /* trials in which some interval missed the truth */
    double shares[VERDICT_COUNT]; /* of all cells */
} Rates;

static Rates rates_of(Scenario scenario) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Machine machine = {.noises = scenario.noises, .random = random};
    Rates rates = {0};
    for (int i = 0; i < TRIALS; i++) {
        bool fires = false, misses = false;
        for (guint cell = 0; cell < scenario.rule.comparison_count; cell++) {
            Judgement judgement =
                scenario.most_pairs
                    ? judge_paired(&machine, scenario.ratio, &scenario.rule, scenario.most_pairs)
                    : judge_recorded(&machine, scenario.ratio, scenario.rule,
                                     scenario.earlier_runs);
            fires |= judgement.verdict == VERDICT_REGRESSED;
            misses |= judgement.low > scenario.ratio || judgement.high < scenario.ratio;
            rates.shares[judgement.verdict] += 1.0 / TRIALS / scenario.rule.comparison_count;
        }
        rates.fired += fires;
        rates.missed += misses;
    }
    return rates;
}

TEST(paired_identical_code_fires_in_at_most_2_of_100_gates_whatever_the_noise) {
    for (gsize i = 0; i < G_N_ELEMENTS(NOISY); i++)
        assert_in_range(rates_of((Scenario){.noises = NOISY[i],
                                            .ratio = 1,
                                            .rule = {.threshold = 0.02, .comparison_count = 20},
                                            .most_pairs = 60})
                            .fired,
                        0, 2);
}

TEST(paired_identical_code_ends_unchanged_on_a_calm_machine_and_on_one_that_drifts_by_a_fifth) {
    assert_true(rates_of((Scenario){.noises = CALM,
                                    .ratio = 1,
                                    .rule = {.threshold = 0.02, .comparison_count = 20},
                                    .most_pairs = 60})
                    .shares[VERDICT_UNCHANGED] > 0.99);
    assert_true(rates_of((Scenario){.noises = NOISY[0],
                                    .ratio = 1,
                                    .rule = {.threshold = 0.02, .comparison_count = 20},
                                    .most_pairs = 60})
                    .shares[VERDICT_UNCHANGED] > 0.99);
}

TEST(a_paired_slowdown_of_5_percent_is_found_through_drift_and_bursts) {
    for (gsize i = 0; i < 2; i++)
        assert_true(rates_of((Scenario){.noises = NOISY[i],
                                        .ratio = 1.05,
                                        .rule = {.threshold = 0.02, .comparison_count = 20},
                                        .most_pairs = 60})
                        .shares[VERDICT_REGRESSED] >= 0.95);
}

/* With no threshold, nothing but a false verdict stops the looks early. */
TEST(ten_looks_together_miss_the_truth_in_at_most_5_of_100) {
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1,
                                        .rule = {.threshold = 0, .comparison_count = 1},
                                        .most_pairs = 303})
                        .missed,
                    0, 5);
    assert_in_range(rates_of((Scenario){.noises = NOISY[4],
                                        .ratio = 1,
                                        .rule = {.threshold = 0, .comparison_count = 1},
                                        .most_pairs = 303})
                        .missed,
                    0, 5);
}

TEST(an_interval_at_which_pairing_stopped_still_covers_the_true_ratio) {
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1.05,
                                        .rule = {.threshold = 0.02, .comparison_count = 1},
                                        .most_pairs = 303})
                        .missed,
                    0, 10);
}

TEST(two_hundred_identical_cells_with_noise_between_processes_fire_in_at_most_5_of_100_gates) {
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1,
                                        .rule = {.threshold = 0.05, .comparison_count = 200}})
                        .fired,
                    0, 5);
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1,
                                        .rule = {.threshold = 0.05, .comparison_count = 200},
                                        .earlier_runs = EARLIER_RUNS})
                        .fired,
                    0, 5);
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1,
                                        .rule = {.threshold = 0.05, .comparison_count = 200},
                                        .most_pairs = 12})
                        .fired,
                    0, 5);
}

TEST(earlier_runs_keep_noise_between_runs_from_firing_the_gate) {
    const Noises noises = {.jitter = 0.01, .offsets = 0.005, .runs = 0.05};
    assert_in_range(rates_of((Scenario){.noises = noises,
                                        .ratio = 1,
                                        .rule = {.threshold = 0.02, .comparison_count = 20}})
                        .fired,
                    90, 100);
    assert_in_range(rates_of((Scenario){.noises = noises,
                                        .ratio = 1,
                                        .rule = {.threshold = 0.02, .comparison_count = 20},
                                        .earlier_runs = EARLIER_RUNS})
                        .fired,
                    0, 5);
}

TEST(a_recorded_slowdown_of_a_fifth_is_found_through_2_percent_of_noise_between_runs) {
    const Noises noises = {.jitter = 0.005, .offsets = 0.005, .runs = 0.02};
    const Rates rates = rates_of((Scenario){.noises = noises,
                                            .ratio = 1.2,
                                            .rule = {.threshold = 0.02, .comparison_count = 20},
                                            .earlier_runs = EARLIER_RUNS});
    assert_true(rates.shares[VERDICT_REGRESSED] >= 0.95);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paired_identical_code_fires_in_at_most_2_of_100_gates_whatever_the_noise),
        cmocka_unit_test(
            paired_identical_code_ends_unchanged_on_a_calm_machine_and_on_one_that_drifts_by_a_fifth),
        cmocka_unit_test(a_paired_slowdown_of_5_percent_is_found_through_drift_and_bursts),
        cmocka_unit_test(ten_looks_together_miss_the_truth_in_at_most_5_of_100),
        cmocka_unit_test(an_interval_at_which_pairing_stopped_still_covers_the_true_ratio),
        cmocka_unit_test(
            two_hundred_identical_cells_with_noise_between_processes_fire_in_at_most_5_of_100_gates),
        cmocka_unit_test(earlier_runs_keep_noise_between_runs_from_firing_the_gate),
        cmocka_unit_test(
            a_recorded_slowdown_of_a_fifth_is_found_through_2_percent_of_noise_between_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
