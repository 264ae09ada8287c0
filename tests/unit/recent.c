/* The search for a series' latest values. The store has 100 runs, and the value of a series in a
 * run is that run's number. */
#include "host/files.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "store/store.h"
#include "tests/unit/unit.h"

enum { RUN_COUNT = 100 };

static const Context CONTEXT = {.machine = "m", .device = "cpu", .environment = "default"};

static Result *time_of(const char *name, double value) {
    g_autoptr(Benchmark) benchmark = benchmark_new(name);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    Result *result = result_new(cell, &(Metric){.name = "time", .unit = "seconds"});
    result->summary.value = value;
    return result;
}

static Run *numbered_run(int number) {
    Run *run = run_new();
    run->id = g_strdup_printf("%d", number);
    run->invocation = g_strdup(run->id);
    run->purpose = g_strdup("run");
    run->context = context_of(CONTEXT.machine, CONTEXT.device, CONTEXT.environment);
    run->commit = g_strdup("v1");
    run->started = number;
    run->provenance = cJSON_CreateObject();
    run_add(run, time_of("always", number));
    if (number % 3 == 0)
        run_add(run, time_of("every_third", number));
    if (number % 20 == 0)
        run_add(run, time_of("seldom", number));
    return run;
}

static int open_store(void **state) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "s.db", NULL);
    g_autoptr(GPtrArray) commits = commit_array_new(), runs = run_array_new();
    g_ptr_array_add(commits, commit_new("v1", NULL, 0, ""));
    for (int number = 1; number <= RUN_COUNT; number++)
        g_ptr_array_add(runs, numbered_run(number));
    *state = store_open(path, STORE_WRITE, NULL);
    return !store_add(*state, &(WriteBatch){.commits = commits, .runs = runs}, &(WriteCounts){0},
                      NULL);
}

static int remove_store(void **state) {
    g_autofree char *folder = g_path_get_dirname(store_path(*state));
    store_close(*state);
    return !files_remove_tree(folder);
}

/* Expects `count` values, which fall by `step` from `newest`. */
static void assert_finds(Store *store, const char *name, guint most, guint count, int newest,
                         int step) {
    g_autoptr(Result) result = time_of(name, 0);
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    assert_true(store_recent_values(store, &CONTEXT, result, G_MAXINT64, most, recent, NULL));
    assert_int_equal(recent->len, count);
    for (guint i = 0; i < count; i++) {
        assert_int_equal(g_array_index(recent, RecentValue, i).started, newest - (int)i * step);
        assert_close(g_array_index(recent, RecentValue, i).summary.value, newest - (int)i * step);
    }
}

TEST(the_latest_values_come_newest_first) {
    assert_finds(*state, "always", 22, 22, 100, 1);
    assert_finds(*state, "always", G_MAXUINT, RUN_COUNT, 100, 1);
}

TEST(runs_that_lack_the_series_are_passed_over) {
    assert_finds(*state, "every_third", 22, 22, 99, 3);
    assert_finds(*state, "never", 22, 0, 0, 0);
}

TEST(only_ten_runs_are_searched_for_each_value) {
    assert_finds(*state, "seldom", 4, 2, 100, 20);
}

TEST(series_that_are_read_together_keep_their_own_values) {
    g_autoptr(GPtrArray) results = result_array_new();
    g_autoptr(GPtrArray) recents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    const struct {
        const char *name;
        double last;
    } EXPECTED[] = {{.name = "seldom", .last = 20},
                    {.name = "always", .last = 91},
                    {.name = "every_third", .last = 72}};
    for (gsize i = 0; i < G_N_ELEMENTS(EXPECTED); i++) {
        g_ptr_array_add(results, time_of(EXPECTED[i].name, 0));
        g_ptr_array_add(recents, g_array_new(FALSE, FALSE, sizeof(RecentValue)));
    }
    assert_true(
        store_recent_values_of_each(*state, &CONTEXT, results, G_MAXINT64, 10, recents, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(EXPECTED); i++) {
        const GArray *recent = recents->pdata[i];
        assert_close(g_array_index(recent, RecentValue, recent->len - 1).summary.value,
                     EXPECTED[i].last);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_latest_values_come_newest_first),
        cmocka_unit_test(runs_that_lack_the_series_are_passed_over),
        cmocka_unit_test(only_ten_runs_are_searched_for_each_value),
        cmocka_unit_test(series_that_are_read_together_keep_their_own_values),
    };
    return cmocka_run_group_tests(tests, open_store, remove_store);
}
