/* Bisection over scripted histories. Each comparison is measured by the real scheduler. */
#include "workflow/bisect.h"

#include "tests/doubles/mock_executor.h"
#include "tests/unit/unit.h"

#include <string.h>

/* A history has a character for each commit, which are named c0, c1 and so on. A digit is the time
 * of a call in milliseconds, and "-" is a commit that does not build. */
static const char *history;

static char commit_in_history(const char *revision) {
    return history[g_ascii_strtoull(revision + 1, NULL, 10)];
}

/* The cell "steady" never changes, so the search has to choose the other. */
static double call_seconds(const char *revision, const Cell *cell) {
    return cell_is(cell, "steady") ? 0.001
                                   : 0.001 * g_ascii_digit_value(commit_in_history(revision));
}

static Comparison *compare_stored(const BisectQuery *query, void *mock) {
    return mock_compare(mock, query->old, query->new);
}

static Comparison *measure(const BisectQuery *query, guint max_pairs, void *data, GError **error) {
    MockProject *mock = data;
    if (commit_in_history(query->new) == '-') {
        error_set(error, "it does not build");
        return NULL;
    }
    mock->script.settings.pairs = max_pairs;
    mock_pair(mock, query->old, query->new, UNTIL_VERDICT);
    return mock_compare(mock, query->old, query->new);
}

static bool failed_to_build(G_GNUC_UNUSED const BisectQuery *query, G_GNUC_UNUSED void *data) {
    return false;
}

static MockProject *project_with(const char *commits) {
    history = commits;
    return mock_project_new(&(MockScript){
        .declaration = "{\"name\": \"b\", \"params\": {\"k\": [\"steady\", \"changing\"]}}",
        .call_seconds = call_seconds,
        .settings = {.repeat = 1}});
}

static BisectResult *bisect_history(MockProject *mock, GError **error) {
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < strlen(history); i++)
        g_ptr_array_add(commits, g_strdup_printf("c%zu", i));
    const BisectRequest request = {
        .range = "the range",
        .commits = commits,
        .source = {.compare_stored = compare_stored,
                   .measure = measure,
                   .failed_to_build = failed_to_build,
                   .data = mock},
        .observer = &SILENT_OBSERVER,
    };
    return bisect(&request, error);
}

/* "GOOD..BAD" */
static char *step_of(const BisectResult *result) {
    assert_non_null(result);
    return g_strconcat(result->confirmation->old->commit->hash, "..",
                       result->confirmation->new->commit->hash, NULL);
}

/* Eight commits take three comparisons, and the ends and the confirmation one each. */
TEST(a_step_is_found_wherever_it_is_with_logarithmically_few_comparisons) {
    for (int first_bad = 1; first_bad <= 8; first_bad++) {
        char commits[] = "222222222";
        memset(commits, '1', (size_t)first_bad);
        g_autoptr(MockProject) mock = project_with(commits);
        g_autoptr(BisectResult) result = bisect_history(mock, NULL);
        g_autofree char *expected = g_strdup_printf("c%d..c%d", first_bad - 1, first_bad);
        assert_text(step_of(result), expected);
        assert_true(cell_is(result->row->new->cell, "changing"));
        assert_close(result->row->judgement.ratio, 2);
        assert_int_equal(result->measured + result->reused, 5);
    }
}

/* The whole change is from 4 to 9. Half of it, as a ratio, is at 6. */
TEST(of_two_steps_it_finds_the_one_that_takes_the_cell_past_half_of_the_change) {
    g_autoptr(MockProject) mock = project_with("445555999");
    g_autoptr(BisectResult) result = bisect_history(mock, NULL);
    assert_text(step_of(result), "c5..c6");
}

TEST(a_commit_that_does_not_build_is_stepped_over) {
    g_autoptr(MockProject) mock = project_with("1111-1222");
    g_autoptr(BisectResult) result = bisect_history(mock, NULL);
    assert_text(step_of(result), "c5..c6");
    assert_null(result->untested[0]);
}

TEST(commits_that_do_not_build_right_at_the_step_are_named_as_possible_causes) {
    g_autoptr(MockProject) mock = project_with("111--2222");
    g_autoptr(BisectResult) result = bisect_history(mock, NULL);
    assert_text(step_of(result), "c2..c5");
    assert_text(g_strjoinv(" ", result->untested), "c3 c4");
}

TEST(a_second_search_measures_nothing) {
    g_autoptr(MockProject) mock = project_with("111222222");
    g_autoptr(BisectResult) first = bisect_history(mock, NULL);
    g_string_truncate(mock->log, 0);
    g_autoptr(BisectResult) second = bisect_history(mock, NULL);
    assert_text(step_of(second), "c2..c3");
    assert_int_equal(second->reused, first->measured + first->reused);
    assert_string_equal(mock->log->str, "");
}

TEST(ends_that_do_not_differ_are_an_error_whatever_lies_between) {
    g_autoptr(MockProject) mock = project_with("11991");
    g_autoptr(GError) error = NULL;
    assert_null(bisect_history(mock, &error));
    assert_non_null(
        strstr(error->message, "no cell chosen is clearly worse at the end of the range"));
}

TEST(a_gradual_change_whose_steps_are_each_under_the_threshold_blames_no_commit) {
    g_autoptr(MockProject) mock = project_with("456789");
    mock->project->config->threshold_pct = 30;
    g_autoptr(GError) error = NULL;
    assert_null(bisect_history(mock, &error));
    assert_non_null(strstr(error->message, "The change may be gradual"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_found_wherever_it_is_with_logarithmically_few_comparisons),
        cmocka_unit_test(of_two_steps_it_finds_the_one_that_takes_the_cell_past_half_of_the_change),
        cmocka_unit_test(a_commit_that_does_not_build_is_stepped_over),
        cmocka_unit_test(commits_that_do_not_build_right_at_the_step_are_named_as_possible_causes),
        cmocka_unit_test(a_second_search_measures_nothing),
        cmocka_unit_test(ends_that_do_not_differ_are_an_error_whatever_lies_between),
        cmocka_unit_test(
            a_gradual_change_whose_steps_are_each_under_the_threshold_blames_no_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
