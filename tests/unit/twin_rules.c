/* Checks the rules that the site repeats in JavaScript against the cases of tests/twin_rules.json.
 * tests/site/twin_rules.mjs checks the site's twins against the same cases. */
#include "base/json.h"
#include "base/units.h"
#include "model/provenance_diff.h"
#include "model/results.h"
#include "stats/comparison_count.h"
#include "stats/recorded.h"
#include "stats/summary.h"
#include "stats/verdict.h"
#include "tests/unit/unit.h"

static const char *const CODE_CHANGE_NAMES[] = {"same", "other", "under test", NULL};

static int index_of(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    fail_msg("\"%s\" is not a known name", name);
    return 0;
}

/* Lends the cases of one rule, of which there must be some. */
static const cJSON *cases_of(void **state, const char *rule) {
    const cJSON *cases = json_get(*state, rule);
    assert_non_null(json_first(cases));
    return cases;
}

static VerdictRule rule_of(const cJSON *vector) {
    const cJSON *rule = json_get(vector, "rule");
    return (VerdictRule){.threshold = json_number(rule, "threshold"),
                         .comparison_count = (guint)json_number(rule, "comparison_count"),
                         .better = index_of(BETTER_NAMES, json_text(rule, "better"))};
}

static void assert_judgement(Judgement judgement, const cJSON *vector) {
    const cJSON *expected = json_get(vector, "expected");
    print_message("# %s\n", json_text(vector, "name"));
    assert_string_equal(VERDICT_NAMES[judgement.verdict], json_text(expected, "verdict"));
    assert_close(judgement.ratio, json_number(expected, "ratio"));
    assert_close(judgement.low, json_number(expected, "low"));
    assert_close(judgement.high, json_number(expected, "high"));
}

static Result *empty_result(const char *benchmark_name, const char *metric) {
    g_autoptr(Benchmark) benchmark = benchmark_new(benchmark_name);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    return result_new(cell, &(Metric){.name = (char *)metric, .unit = "seconds"});
}

static GArray *numbers_of(const cJSON *list) {
    GArray *numbers = g_array_new(false, false, sizeof(double));
    EACH_JSON(number, list)
        g_array_append_val(numbers, number->valuedouble);
    return numbers;
}

static Result *result_of_rounds(const cJSON *rounds) {
    Result *result = empty_result("b", METRIC_TIME);
    EACH_JSON(round, rounds) {
        g_autoptr(GArray) samples = numbers_of(round);
        result_add_round(result, (double *)samples->data, samples->len);
    }
    return result;
}

/* Summarises rounds of one sample each. */
static Summary summary_of(const GArray *values) {
    g_autofree guint32 *sizes = g_new(guint32, values->len);
    for (guint i = 0; i < values->len; i++)
        sizes[i] = 1;
    return stats_summarise((double *)values->data, sizes, values->len);
}

static RunVariance run_variance_of(const cJSON *history, guint rounds, bool is_undisturbed) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(RunSummary));
    EACH_JSON(entry, history) {
        double value = json_number(entry, "value");
        g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
        for (guint i = 0; i < rounds; i++)
            g_array_append_val(values, value);
        RunSummary run = {.summary = summary_of(values),
                          .code = index_of(CODE_CHANGE_NAMES, json_text(entry, "code"))};
        g_array_append_val(runs, run);
    }
    return run_variance_estimate((RunSummary *)runs->data, runs->len, is_undisturbed);
}

static Run *run_of_results(const cJSON *results) {
    Run *run = run_new();
    run->context = context_of("machine", "cpu", DEFAULT_ENVIRONMENT);
    EACH_JSON(entry, results) {
        Result *result = empty_result(json_text(entry, "benchmark"), json_text(entry, "metric"));
        result->status = index_of(STATUS_NAMES, json_text(entry, "status"));
        result->smoke = json_flag(entry, "smoke");
        if (json_text(entry, "role"))
            result->metric.role = index_of(ROLE_NAMES, json_text(entry, "role"));
        run_add(run, result);
    }
    return run;
}

static void assert_moments(Moments moments, const cJSON *expected) {
    assert_close(moments.mean, json_number(expected, "mean"));
    assert_close(moments.variance, json_number(expected, "variance"));
}

static void assert_pairs(const Pairs *pairs, const cJSON *expected) {
    assert_int_equal(pairs->count, json_number(expected, "count"));
    assert_int_equal(pairs->kept, json_number(expected, "kept"));
    assert_int_equal(pairs->is_log, json_flag(expected, "isLog"));
    assert_moments(pairs->moments, json_get(expected, "medians"));
    assert_moments(pairs->of_sums, json_get(expected, "sums"));
}

TEST(paired_results_get_the_expected_judgements) {
    EACH_JSON(vector, cases_of(state, "paired")) {
        g_autoptr(Result) old = result_of_rounds(json_get(vector, "old"));
        g_autoptr(Result) new = result_of_rounds(json_get(vector, "new"));
        old->summary = stats_summarise((double *)old->samples->data,
                                       (guint32 *)old->round_sizes->data, old->round_sizes->len);
        Pairs pairs = pairs_of_results(old, new);
        assert_pairs(&pairs, json_get(vector, "pairs"));
        VerdictRule rule = rule_of(vector);
        assert_judgement(verdict_judge_pairs(&pairs, &rule), vector);
    }
}

TEST(recorded_results_get_the_expected_judgements) {
    EACH_JSON(vector, cases_of(state, "recorded")) {
        g_autoptr(GArray) old_values = numbers_of(json_get(vector, "old"));
        g_autoptr(GArray) new_values = numbers_of(json_get(vector, "new"));
        Summary old = summary_of(old_values), new = summary_of(new_values);
        VerdictRule rule = rule_of(vector);
        bool is_undisturbed = json_flag(vector, "undisturbed");
        const RunVariance variance =
            run_variance_of(json_get(vector, "history"), old.rounds, is_undisturbed);
        const RecordedPair pair = {.sides = {old, new},
                                   .run_variances = {variance, variance},
                                   .is_undisturbed = is_undisturbed,
                                   .clock_correction = json_number(vector, "clock_correction"),
                                   .doubt = json_number(vector, "doubt")};
        assert_judgement(recorded_judge(&pair, &rule, (guint)json_number(vector, "discoveries")),
                         vector);
    }
}

TEST(the_expected_results_are_current) {
    EACH_JSON(vector, cases_of(state, "current_results")) {
        print_message("# %s\n", json_text(vector, "name"));
        g_autoptr(GPtrArray) runs = run_array_new();
        EACH_JSON(entry, json_get(vector, "runs")) {
            Run *run = run_of_results(json_get(entry, "results"));
            run->purpose = g_strdup(json_text(entry, "purpose"));
            run->partial = json_flag(entry, "partial");
            run->started = runs->len;
            assert_int_equal(run_precedence(run), json_number(entry, "precedence"));
            g_ptr_array_add(runs, run);
        }
        runs_sort_by_precedence(runs);
        g_autoptr(GPtrArray) results = g_ptr_array_new();
        EACH(Run, run, runs)
            g_ptr_array_extend(results, run->results, NULL, NULL);
        g_autoptr(GPtrArray) current = results_current(results);

        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        EACH(const Result, result, current)
            g_hash_table_add(names,
                             g_strdup_printf("%s %s %d", result->cell->benchmark->name,
                                             result->metric.name, (int)result->run->started));
        const cJSON *expected = json_get(vector, "expected");
        assert_int_equal(current->len, cJSON_GetArraySize(expected));
        EACH_JSON(name, expected)
            assert_true(g_hash_table_contains(names, name->valuestring));
    }
}

TEST(the_expected_number_of_verdicts_shares_the_error_rate_of_a_pairing) {
    EACH_JSON(vector, cases_of(state, "comparison_counts")) {
        print_message("# %s\n", json_text(vector, "name"));
        g_autoptr(Run) old = run_of_results(json_get(vector, "old"));
        g_autoptr(Run) new = run_of_results(json_get(vector, "new"));
        guint contexts = (guint)json_number(vector, "contexts");
        assert_int_equal(paired_comparison_count(old->results, new->results, contexts),
                         (guint)json_number(vector, "expected"));
    }
}

TEST(values_are_formatted_as_expected) {
    EACH_JSON(vector, cases_of(state, "formats")) {
        g_autofree char *text =
            units_format(json_number(vector, "value"), json_text(vector, "unit"));
        assert_string_equal(text, json_text(vector, "expected"));
    }
}

TEST(the_expected_differences_of_provenance_are_found) {
    EACH_JSON(vector, cases_of(state, "differences")) {
        print_message("# %s\n", json_text(vector, "name"));
        g_auto(GStrv) found =
            provenance_differences(json_get(vector, "old"), json_get(vector, "new"));
        const cJSON *expected = json_get(vector, "expected");
        assert_int_equal(g_strv_length(found), cJSON_GetArraySize(expected));
        for (int i = 0; found[i]; i++)
            assert_string_equal(found[i], cJSON_GetArrayItem(expected, i)->valuestring);
    }
}

static int read_cases(void **state) {
    g_autofree char *path = g_build_filename(g_getenv("srcdir"), "tests/twin_rules.json", NULL);
    *state = json_read_file(path, path, NULL);
    return *state ? 0 : -1;
}

static int free_cases(void **state) {
    cJSON_Delete(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paired_results_get_the_expected_judgements),
        cmocka_unit_test(recorded_results_get_the_expected_judgements),
        cmocka_unit_test(the_expected_results_are_current),
        cmocka_unit_test(values_are_formatted_as_expected),
        cmocka_unit_test(the_expected_differences_of_provenance_are_found),
        cmocka_unit_test(the_expected_number_of_verdicts_shares_the_error_rate_of_a_pairing),
    };
    return cmocka_run_group_tests(tests, read_cases, free_cases);
}
