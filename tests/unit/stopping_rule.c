/* The stopping rule by itself. tests/unit/simulations.c has its error rates. */
#include "measure/stopping_rule.h"

#include "base/units.h"
#include "stats/comparison_count.h"
#include "tests/unit/unit.h"

static const StoppingRule RULE = {.max_pairs = 100, .budget = 30, .stops_at_verdict = true};
static const VerdictRule FIVE_PERCENT = {.threshold = 0.05, .comparison_count = 1};

/* One cell, whose metrics are added one at a time. */
typedef struct {
    Cell *cell;
    guint pairs;
    GPtrArray *old, *new;
} PairedCell;

static PairedCell paired_cell_new(guint pairs) {
    g_autoptr(Benchmark) benchmark = benchmark_new("b");
    return (PairedCell){.cell = cell_new(benchmark, 0),
                        .pairs = pairs,
                        .old = result_array_new(),
                        .new = result_array_new()};
}

static void paired_cell_clear(PairedCell *paired) {
    cell_unref(paired->cell);
    g_ptr_array_unref(paired->old);
    g_ptr_array_unref(paired->new);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PairedCell, paired_cell_clear)

/* The old side is always 1. The new side takes two values in turn. */
static void add_metric(PairedCell *paired, const char *name, Role role, double even, double odd) {
    const Metric metric = {.name = (char *)name, .unit = UNIT_SECONDS, .role = role};
    Result *old = result_new(paired->cell, &metric), *new = result_new(paired->cell, &metric);
    for (guint i = 0; i < paired->pairs; i++) {
        result_add_round(old, &(double){1}, 1);
        result_add_round(new, i % 2 ? &odd : &even, 1);
    }
    g_ptr_array_add(paired->old, old);
    g_ptr_array_add(paired->new, new);
}

static bool ends(const PairedCell *paired, double seconds) {
    const PairProgress progress = {.pairs = paired->pairs,
                                   .seconds = seconds,
                                   .old_results = paired->old,
                                   .new_results = paired->new};
    return stopping_rule_ends_cell(&RULE, &progress, &FIVE_PERCENT);
}

/* The counts are those of docs/statistics.md. */
TEST(a_clear_verdict_ends_a_cell_only_at_a_planned_look) {
    g_autoptr(GString) stops = g_string_new(NULL);
    for (guint pairs = 1; pairs < 50; pairs++) {
        g_auto(PairedCell) paired = paired_cell_new(pairs);
        add_metric(&paired, METRIC_TIME, ROLE_PRIMARY, 2, 2.01);
        if (ends(&paired, 1))
            g_string_append_printf(stops, " %u", pairs);
    }
    assert_string_equal(stops->str, " 8 12 18 27 40");
}

TEST(one_undecided_metric_that_gates_keeps_the_cell_going_and_a_diagnostic_one_does_not) {
    g_auto(PairedCell) paired = paired_cell_new(8);
    add_metric(&paired, METRIC_TIME, ROLE_PRIMARY, 2, 2);
    add_metric(&paired, "setup", ROLE_DIAGNOSTIC, 0.5, 2);
    assert_true(ends(&paired, 1));
    add_metric(&paired, "cpu_time", ROLE_PRIMARY, 0.5, 2);
    assert_false(ends(&paired, 1));
}

/* After 5 pairs in 25 s, a sixth would end at 30 s. */
TEST(an_undecided_cell_ends_when_one_more_pair_would_overrun_the_budget) {
    g_auto(PairedCell) paired = paired_cell_new(5);
    add_metric(&paired, METRIC_TIME, ROLE_PRIMARY, 0.5, 2);
    assert_false(ends(&paired, 25));
    assert_true(ends(&paired, 25.1));
}

TEST(no_budget_ends_a_cell_before_its_third_round) {
    assert_false(budget_is_spent(1, 2, 1000, 500));
    assert_true(budget_is_spent(1, 3, 1500, 500));
}

TEST(the_error_rate_is_shared_by_the_gating_metrics_that_both_sides_have_in_every_context) {
    g_auto(PairedCell) paired = paired_cell_new(3);
    add_metric(&paired, "only_new", ROLE_PRIMARY, 1, 1);
    g_ptr_array_remove_index(paired.old, 0);
    add_metric(&paired, METRIC_TIME, ROLE_PRIMARY, 1, 1);
    add_metric(&paired, "cpu_time", ROLE_PRIMARY, 1, 1);
    add_metric(&paired, "setup", ROLE_DIAGNOSTIC, 1, 1);
    assert_int_equal(paired_comparison_count(paired.old, paired.new, 3), 2 * 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_verdict_ends_a_cell_only_at_a_planned_look),
        cmocka_unit_test(
            one_undecided_metric_that_gates_keeps_the_cell_going_and_a_diagnostic_one_does_not),
        cmocka_unit_test(an_undecided_cell_ends_when_one_more_pair_would_overrun_the_budget),
        cmocka_unit_test(no_budget_ends_a_cell_before_its_third_round),
        cmocka_unit_test(
            the_error_rate_is_shared_by_the_gating_metrics_that_both_sides_have_in_every_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
