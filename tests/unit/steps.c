/* The detector of steps, on seeded histories. */
#include "stats/steps.h"
#include "tests/unit/unit.h"

enum { LENGTH = 200, TRIALS = 100 };

typedef struct {
    double noise;  /* the standard deviation of logarithms */
    double spikes; /* the share of values that are up to three times too large */
    struct {
        guint at;
        double factor;
    } steps[4];
    guint length; /* 0 for LENGTH */
} Recipe;

static GArray *search(const Recipe *recipe, guint seed, double threshold) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Observation history[LENGTH];
    double level = 1e-3;
    for (guint i = 0, next = 0; i < LENGTH; i++) {
        if (i > 0 && recipe->steps[next].at == i)
            level *= recipe->steps[next++].factor;
        double normal =
            sqrt(-2 * log1p(-g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
        double spike =
            g_rand_double(random) < recipe->spikes ? g_rand_double_range(random, 1.2, 3) : 1;
        history[i] = (Observation){.value = level * exp(recipe->noise * normal) * spike};
    }
    return steps_find(history, recipe->length ? recipe->length : LENGTH,
                      &(Sensitivity){.threshold = threshold, .better = BETTER_LOWER});
}

TEST(noise_and_spikes_raise_an_alarm_in_at_most_3_of_100_histories) {
    guint alarms = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) steps = search(&(Recipe){.noise = 0.05, .spikes = 0.05}, seed, 0.05);
        alarms += steps->len > 0;
    }
    assert_in_range(alarms, 0, 3);
}

TEST(three_steps_among_spikes_are_each_found_within_two_commits) {
    const Recipe recipe = {.noise = 0.03,
                           .spikes = 0.05,
                           .steps = {{.at = 40, .factor = 1.2},
                                     {.at = 70, .factor = 1 / 1.2},
                                     {.at = 150, .factor = 1.15}}};
    guint right = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) steps = search(&recipe, seed, 0.05);
        bool is_right = steps->len == 3;
        for (guint i = 0; is_right && i < 3; i++)
            is_right = abs((int)g_array_index(steps, Step, i).at - (int)recipe.steps[i].at) <= 2;
        right += is_right;
    }
    assert_in_range(right, 90, TRIALS);
}

TEST(a_dozen_noisy_values_show_a_tripling_9_times_in_10_and_noise_alone_seldom) {
    guint found = 0, alarms = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) steps = search(
            &(Recipe){.noise = 0.2, .steps = {{.at = 5, .factor = 3}}, .length = 12}, seed, 0.05);
        g_autoptr(GArray) none = search(&(Recipe){.noise = 0.2, .length = 12}, seed, 0.05);
        found += steps->len == 1 && g_array_index(steps, Step, 0).at == 5;
        alarms += none->len > 0;
    }
    assert_in_range(found, 90, TRIALS);
    assert_in_range(alarms, 0, 1);
}

TEST(the_interval_of_a_clear_step_covers_its_ratio_9_times_in_10) {
    guint covered = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) steps =
            search(&(Recipe){.noise = 0.03, .steps = {{.at = 120, .factor = 1.3}}}, seed, 0.05);
        assert_int_equal(steps->len, 1);
        const Step *step = &g_array_index(steps, Step, 0);
        covered += step->low <= 1.3 && 1.3 <= step->high;
    }
    assert_in_range(covered, 90, TRIALS);
}

TEST(a_step_counts_only_past_the_threshold) {
    const Recipe recipe = {.noise = 0.002, .steps = {{.at = 100, .factor = 1.04}}};
    g_autoptr(GArray) coarse = search(&recipe, 1, 0.05), fine = search(&recipe, 1, 0.03);
    assert_int_equal(coarse->len, 0);
    assert_int_equal(fine->len, 1);
}

TEST(a_change_within_the_stored_errors_is_no_step) {
    Observation history[6];
    for (guint is_sure = 0; is_sure < 2; is_sure++) {
        for (guint i = 0; i < 6; i++)
            history[i] = (Observation){.value = i < 3 ? 1 : 1.2, .error = is_sure ? 0.001 : 0.3};
        g_autoptr(GArray) steps =
            steps_find(history, 6, &(Sensitivity){.threshold = 0.05, .better = BETTER_LOWER});
        assert_int_equal(steps->len, is_sure);
    }
}

TEST(a_level_of_one_value_hides_neither_step_beside_it) {
    const Observation history[] = {{.value = 101}, {.value = 100}, {.value = 101}, {.value = 151},
                                   {.value = 150}, {.value = 152}, {.value = 151}, {.value = 102},
                                   {.value = 304}, {.value = 302}, {.value = 303}};
    g_autoptr(GArray) steps = steps_find(history, G_N_ELEMENTS(history),
                                         &(Sensitivity){.threshold = 0.05, .better = BETTER_LOWER});
    assert_int_equal(steps->len, 2);
    assert_int_equal(g_array_index(steps, Step, 0).at, 3);
    assert_int_equal(g_array_index(steps, Step, 1).at, 8);
}

TEST(histories_may_be_short_or_start_from_zero) {
    const Observation history[] = {{.value = 0}, {.value = 0}, {.value = 0}, {.value = 0},
                                   {.value = 8}, {.value = 8}, {.value = 8}, {.value = 8}};
    for (guint count = 0; count <= G_N_ELEMENTS(history); count++) {
        g_autoptr(GArray) steps =
            steps_find(history, count, &(Sensitivity){.threshold = 0.05, .better = BETTER_LOWER});
        assert_int_equal(steps->len, count >= 6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_and_spikes_raise_an_alarm_in_at_most_3_of_100_histories),
        cmocka_unit_test(three_steps_among_spikes_are_each_found_within_two_commits),
        cmocka_unit_test(a_dozen_noisy_values_show_a_tripling_9_times_in_10_and_noise_alone_seldom),
        cmocka_unit_test(the_interval_of_a_clear_step_covers_its_ratio_9_times_in_10),
        cmocka_unit_test(a_step_counts_only_past_the_threshold),
        cmocka_unit_test(a_change_within_the_stored_errors_is_no_step),
        cmocka_unit_test(a_level_of_one_value_hides_neither_step_beside_it),
        cmocka_unit_test(histories_may_be_short_or_start_from_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
