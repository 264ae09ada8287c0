/* The choice of undisturbed samples, on samples that are made up. */
#include "stats/undisturbed.h"
#include "tests/unit/unit.h"

enum { COUNT = 200 };
static const double FLOOR = 0.5, SHARED = 0.9, SECONDS = 0.00025;
static const CrowdingLevels LEVELS = {.floor = FLOOR, .shared = SHARED};

static void fill(ShortSample *samples, guint count, double crowding, double seconds) {
    for (guint i = 0; i < count; i++)
        samples[i] =
            (ShortSample){.seconds = seconds, .chain = 7e-6, .crowding = {crowding, crowding}};
}

static double value_of(const ShortSample *samples) {
    UndisturbedRound round = undisturbed_reduce(samples, COUNT, &LEVELS, LEVEL_FLOOR);
    assert_true(round.is_enough);
    undisturbed_add_rare_costs(&round, 1);
    return round.seconds;
}

TEST(the_floor_is_the_lowest_steady_level_and_not_the_lowest_reading) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, SHARED, SECONDS);
    fill(samples + 50, 10, FLOOR, SECONDS);
    samples[100].crowding[1] = 0.3;
    assert_close(crowding_find_floor(samples, COUNT), FLOOR);
    for (guint i = 0; i < COUNT; i++)
        samples[i].crowding[1] = FLOOR + 0.1 * (i % 5);
    assert_true(isinf(crowding_find_floor(samples, COUNT)));
}

TEST(the_shared_level_stays_the_usual_one_unless_another_is_far_more_common) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, FLOOR, SECONDS);
    fill(samples, 60, SHARED, SECONDS);
    fill(samples + 60, 30, 0.7, SECONDS);
    fill(samples + 90, 5, 1.2, SECONDS);
    CrowdingHistogram histogram = {0};
    crowding_histogram_add(&histogram, samples, COUNT);
    assert_close(crowding_find_shared(&histogram, FLOOR, INFINITY), SHARED);
    assert_close(crowding_find_shared(&histogram, FLOOR, 0.7), 0.7);
    assert_close(crowding_find_shared(&histogram, FLOOR, 1.2), SHARED);
    assert_true(isinf(crowding_find_shared(&histogram, SHARED, INFINITY)));
}

TEST(most_samples_may_be_crowded_or_preempted) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, SHARED, 1.5 * SECONDS);
    fill(samples + 100, 40, FLOOR, SECONDS);
    for (guint i = 100; i < 125; i++) {
        samples[i].lost = 0.004;
        samples[i].seconds += 0.004;
    }
    assert_close(value_of(samples), SECONDS);
    assert_close(undisturbed_reduce(samples, COUNT, &LEVELS, LEVEL_SHARED).seconds, 1.5 * SECONDS);
}

TEST(readings_that_only_touch_the_floor_do_not_count) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, 0.7, SECONDS);
    for (guint i = 0; i + 3 < COUNT; i += 10)
        fill(samples + i + 1, 3, FLOOR, SECONDS);
    assert_int_equal(undisturbed_reduce(samples, COUNT, &LEVELS, LEVEL_FLOOR).count, 0);
}

TEST(a_large_cost_once_in_100_samples_counts_even_if_it_falls_among_crowded_ones) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, SHARED, 1.5 * SECONDS);
    fill(samples + 10, 40, FLOOR, SECONDS);
    samples[99].seconds *= 21;
    samples[199].seconds *= 21;
    assert_close(value_of(samples), 1.2 * SECONDS);
}

TEST(a_stall_in_one_round_of_two_is_no_cost_of_the_benchmark) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, FLOOR, SECONDS);
    UndisturbedRound rounds[2] = {undisturbed_reduce(samples, COUNT, &LEVELS, LEVEL_FLOOR)};
    samples[99].seconds *= 41;
    rounds[1] = undisturbed_reduce(samples, COUNT, &LEVELS, LEVEL_FLOOR);
    undisturbed_add_rare_costs(rounds, 2);
    assert_close(rounds[1].seconds, SECONDS);
}

TEST(a_moderate_cost_in_one_sample_of_four_counts_and_small_interrupts_do_not) {
    ShortSample samples[COUNT];
    fill(samples, COUNT, FLOOR, SECONDS);
    for (guint i = 0; i < COUNT; i += 4)
        samples[i].seconds = 1.8 * SECONDS;
    assert_close(value_of(samples), 1.2 * SECONDS);
    for (guint i = 0; i < COUNT; i += 4)
        samples[i].seconds = 1.1 * SECONDS;
    assert_close(value_of(samples), SECONDS);
}

enum { ROUNDS = 5 };

static bool follows_clock(const double seconds[ROUNDS], const double chains[ROUNDS]) {
    UndisturbedRound rounds[ROUNDS];
    for (guint i = 0; i < ROUNDS; i++)
        rounds[i] = (UndisturbedRound){.seconds = seconds[i], .chain = chains[i]};
    return undisturbed_follows_clock(rounds, ROUNDS);
}

TEST(computing_follows_the_clock_and_waiting_for_memory_does_not) {
    static const double STEADY[] = {1, 1.001, 0.999, 1, 1}, VARYING[] = {1, 1.03, 0.96, 1.1, 0.9};
    assert_true(follows_clock(VARYING, VARYING));
    assert_true(follows_clock((const double[]){1, 1.01, 0.99, 1.005, 1.4}, STEADY));
    assert_false(follows_clock(VARYING, STEADY));
    assert_false(follows_clock(STEADY, (const double[]){1, 1.01, 0.99, 1.02, 0.98}));
    assert_close(undisturbed_at_clock(&(UndisturbedRound){.seconds = 3, .chain = 7}, 14), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floor_is_the_lowest_steady_level_and_not_the_lowest_reading),
        cmocka_unit_test(the_shared_level_stays_the_usual_one_unless_another_is_far_more_common),
        cmocka_unit_test(most_samples_may_be_crowded_or_preempted),
        cmocka_unit_test(readings_that_only_touch_the_floor_do_not_count),
        cmocka_unit_test(
            a_large_cost_once_in_100_samples_counts_even_if_it_falls_among_crowded_ones),
        cmocka_unit_test(a_stall_in_one_round_of_two_is_no_cost_of_the_benchmark),
        cmocka_unit_test(a_moderate_cost_in_one_sample_of_four_counts_and_small_interrupts_do_not),
        cmocka_unit_test(computing_follows_the_clock_and_waiting_for_memory_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
