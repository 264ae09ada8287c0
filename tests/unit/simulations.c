/* The error rates of verdicts, on simulated machines with seeded noise. Pairs end where the real
 * stopping rule says, and the last tests also go through the real scheduler and gate. */
#include "base/units.h"
#include "measure/stopping_rule.h"
#include "stats/recorded.h"
#include "stats/summary.h"
#include "stats/verdict.h"
#include "tests/doubles/mock_executor.h"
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
} NoiseModel;

typedef struct {
    NoiseModel noises;
    GRand *random;
    double clock;
    bool is_bursting;
} SimulatedMachine;

static const NoiseModel CALM = {.jitter = 0.01, .offsets = 0.003};
static const NoiseModel NOISY[] = {
    {.jitter = 0.02, .drift = 0.2},
    {.jitter = 0.02, .bursts = 0.7},
    {.jitter = 0.01, .offsets = 0.1},
    {.jitter = 0.05, .offsets = 0.03, .has_heavy_tails = true},
    {.jitter = 0.05, .offsets = 0.03, .drift = 0.2, .bursts = 0.7, .has_heavy_tails = true},
};

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static double draw(const SimulatedMachine *machine, double deviation) {
    double cauchy = tan(G_PI * (g_rand_double(machine->random) - 0.5));
    return deviation *
           (machine->noises.has_heavy_tails ? fmin(fabs(cauchy), 100) : normal(machine->random));
}

/* Of a millisecond's work. */
static double take_sample(SimulatedMachine *machine, double level) {
    const NoiseModel *noises = &machine->noises;
    if (g_rand_double(machine->random) < (machine->is_bursting ? 0.05 : 0.025))
        machine->is_bursting = !machine->is_bursting;
    machine->clock += 0.001;
    return exp(level + draw(machine, noises->jitter) +
               noises->drift * sin(2 * G_PI * machine->clock) +
               machine->is_bursting * noises->bursts);
}

static void take_pair(SimulatedMachine *machine, double ratio, Result *const sides[2]) {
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

/* The scheduler would spend most of its time on folders and summaries here, so these many trials
 * ask the stopping rule directly. */
static Judgement judge_paired(SimulatedMachine *machine, double ratio, const VerdictRule *rule,
                              guint max_pairs) {
    g_autoptr(Benchmark) benchmark = benchmark_new("b");
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    const Metric time = {.name = METRIC_TIME, .unit = UNIT_SECONDS};
    Result *old = result_new(cell, &time), *new = result_new(cell, &time);
    g_autoptr(GPtrArray) old_results = result_array_new(), new_results = result_array_new();
    g_ptr_array_add(old_results, old);
    g_ptr_array_add(new_results, new);

    const StoppingRule stopping_rule = {
        .max_pairs = max_pairs, .budget = DEFAULT_BUDGET, .stops_at_verdict = true};
    PairProgress progress = {.old_results = old_results, .new_results = new_results};
    double started = machine->clock;
    do {
        take_pair(machine, ratio, (Result *[]){old, new});
        progress.pairs++;
        progress.seconds = machine->clock - started;
    } while (!stopping_rule_ends_cell(&stopping_rule, &progress, rule));

    const Pairs pairs = pairs_of_results(old, new);
    return verdict_judge_pairs(&pairs, rule);
}

static Summary take_run(SimulatedMachine *machine, double ratio) {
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

static Judgement judge_recorded(SimulatedMachine *machine, double ratio, VerdictRule rule,
                                guint earlier) {
    RunSummary summaries[EARLIER_RUNS + 2];
    for (guint i = 0; i <= earlier; i++)
        summaries[i] = (RunSummary){.summary = take_run(machine, 1), .code = CODE_OTHER};
    summaries[earlier + 1] =
        (RunSummary){.summary = take_run(machine, ratio), .code = CODE_UNDER_TEST};
    const RunVariance variance = run_variance_estimate(summaries, earlier + 2, false);
    const RecordedPair pair = {
        .sides = {summaries[earlier].summary, summaries[earlier + 1].summary},
        .run_variances = {variance, variance}};
    return recorded_judge(&pair, &rule, 1);
}

typedef struct {
    NoiseModel noises;
    double ratio; /* the true one */
    VerdictRule rule;
    guint max_pairs;    /* 0 for recorded runs */
    guint earlier_runs; /* of those */
} Scenario;

typedef struct {
    guint fired;                  /* trials in which some cell regressed */
    guint missed;                 /* trials in which some interval missed the truth */
    double shares[VERDICT_COUNT]; /* of all cells */
} Rates;

static Rates rates_of(Scenario scenario) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    SimulatedMachine machine = {.noises = scenario.noises, .random = random};
    Rates rates = {0};
    for (int i = 0; i < TRIALS; i++) {
        bool fires = false, misses = false;
        for (guint cell = 0; cell < scenario.rule.comparison_count; cell++) {
            Judgement judgement =
                scenario.max_pairs
                    ? judge_paired(&machine, scenario.ratio, &scenario.rule, scenario.max_pairs)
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
                                            .max_pairs = 60})
                            .fired,
                        0, 2);
}

TEST(paired_identical_code_ends_unchanged_on_a_calm_machine_and_on_one_that_drifts_by_a_fifth) {
    assert_true(rates_of((Scenario){.noises = CALM,
                                    .ratio = 1,
                                    .rule = {.threshold = 0.02, .comparison_count = 20},
                                    .max_pairs = 60})
                    .shares[VERDICT_UNCHANGED] > 0.99);
    assert_true(rates_of((Scenario){.noises = NOISY[0],
                                    .ratio = 1,
                                    .rule = {.threshold = 0.02, .comparison_count = 20},
                                    .max_pairs = 60})
                    .shares[VERDICT_UNCHANGED] > 0.99);
}

TEST(a_paired_slowdown_of_5_percent_is_found_through_drift_and_bursts) {
    for (gsize i = 0; i < 2; i++)
        assert_true(rates_of((Scenario){.noises = NOISY[i],
                                        .ratio = 1.05,
                                        .rule = {.threshold = 0.02, .comparison_count = 20},
                                        .max_pairs = 60})
                        .shares[VERDICT_REGRESSED] >= 0.95);
}

/* With no threshold, nothing but a false verdict stops the looks early. */
TEST(ten_looks_together_miss_the_truth_in_at_most_5_of_100) {
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1,
                                        .rule = {.threshold = 0, .comparison_count = 1},
                                        .max_pairs = 303})
                        .missed,
                    0, 5);
    assert_in_range(rates_of((Scenario){.noises = NOISY[4],
                                        .ratio = 1,
                                        .rule = {.threshold = 0, .comparison_count = 1},
                                        .max_pairs = 303})
                        .missed,
                    0, 5);
}

TEST(an_interval_at_which_pairing_stopped_still_covers_the_true_ratio) {
    assert_in_range(rates_of((Scenario){.noises = NOISY[2],
                                        .ratio = 1.05,
                                        .rule = {.threshold = 0.02, .comparison_count = 1},
                                        .max_pairs = 303})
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
                                        .max_pairs = 12})
                        .fired,
                    0, 5);
}

TEST(earlier_runs_keep_noise_between_runs_from_firing_the_gate) {
    const NoiseModel noises = {.jitter = 0.01, .offsets = 0.005, .runs = 0.05};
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
    const NoiseModel noises = {.jitter = 0.005, .offsets = 0.005, .runs = 0.02};
    const Rates rates = rates_of((Scenario){.noises = noises,
                                            .ratio = 1.2,
                                            .rule = {.threshold = 0.02, .comparison_count = 20},
                                            .earlier_runs = EARLIER_RUNS});
    assert_true(rates.shares[VERDICT_REGRESSED] >= 0.95);
}

/* ---- Whole gates: the scheduler, the store, the comparison and the ruling ---- */

enum { GATES = 20 };

static SimulatedMachine gate_machine;

/* A revision whose name starts with "slow" is 10% slower in the cell "x". */
static double noisy_call(const char *revision, const Cell *cell) {
    bool is_slow = g_str_has_prefix(revision, "slow") && cell_is(cell, "x");
    return 0.001 * take_sample(&gate_machine, is_slow ? log(1.1) : 0);
}

typedef struct {
    guint failed;    /* gates */
    guint undecided; /* rows that are inconclusive although the stopping rule ended their cell early
                      */
} GateCounts;

static GateCounts run_gates(const char *new_prefix) {
    enum { MAX_PAIRS = 60 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gate_machine = (SimulatedMachine){.noises = NOISY[4], .random = random};
    g_autoptr(MockProject) mock = mock_project_new(&(MockScript){
        .declaration = "{\"name\": \"b\", \"params\": {\"k\": [\"x\", \"y\", \"z\"]}}",
        .call_seconds = noisy_call,
        .settings = {.pairs = MAX_PAIRS, .repeat = SAMPLES}});
    GateCounts counts = {0};
    for (int i = 0; i < GATES; i++) {
        g_autofree char *old = g_strdup_printf("base-%d", i);
        g_autofree char *new = g_strdup_printf("%s-%d", new_prefix, i);
        mock_pair(mock, old, new, UNTIL_VERDICT);
        g_autoptr(Gate) gate = gate_new(mock_compare(mock, old, new), NULL, &(GatePolicy){0}, NULL);
        counts.failed += gate->ruling == RULING_FAILED;
        EACH(const Row, row, gate->comparison->rows)
            counts.undecided +=
                row->pairs < MAX_PAIRS && row->judgement.verdict == VERDICT_INCONCLUSIVE;
    }
    return counts;
}

TEST(whole_gates_on_the_noisiest_machine_pass_identical_code_19_times_in_20) {
    const GateCounts counts = run_gates("same");
    assert_in_range(counts.failed, 0, 1);
    assert_int_equal(counts.undecided, 0);
}

TEST(whole_gates_on_the_noisiest_machine_fail_a_slowdown_of_a_tenth_19_times_in_20) {
    const GateCounts counts = run_gates("slow");
    assert_in_range(counts.failed, GATES - 1, GATES);
    assert_int_equal(counts.undecided, 0);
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
        cmocka_unit_test(whole_gates_on_the_noisiest_machine_pass_identical_code_19_times_in_20),
        cmocka_unit_test(
            whole_gates_on_the_noisiest_machine_fail_a_slowdown_of_a_tenth_19_times_in_20),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
