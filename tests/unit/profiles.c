/* The readers of profilers' output, and the difference of two profiles. */
#include "host/changed_lines.h"
#include "instruments/callgrind_file.h"
#include "instruments/perf_script.h"
#include "instruments/python_profiles.h"
#include "stats/profile_diff.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

static char *fold(const CallTree *tree) {
    g_autoptr(Profile) profile = profile_new("", "");
    call_tree_fold(tree, NULL, profile);
    return profile_to_folded(profile);
}

/* The example of Callgrind's manual, in which main costs 20, func1 100 and func2 700. */
TEST(callgrinds_costs_of_calls_are_not_counted_twice) {
    g_autoptr(CallTree) tree = call_tree_new();
    assert_true(callgrind_read("positions: instr line\nevents: Ir\n"
                               "fn=(1) main\n0x1 16 20\n"
                               "cfn=(2) func1'main\ncalls=1 0x50 50\n0x2 16 400\n"
                               "cfn=(3) func2'main\ncalls=3 0x70 20\n0x3 16 400\n"
                               "fn=(2)\n0x50 51 100\n"
                               "cfn=(4) func2'func1'main\ncalls=2 0x70 20\n0x51 51 300\n"
                               "fn=(3)\n0x70 20 400\nfn=(4)\n0x70 20 300\ntotals: 820\n",
                               tree, NULL));
    assert_text(fold(tree), "main 20\nmain;func1 100\nmain;func1;func2 300\nmain;func2 400\n");
}

TEST(a_clone_of_a_function_and_the_inside_of_malloc_keep_one_name) {
    g_autoptr(CallTree) tree = call_tree_new();
    assert_true(perf_script_read("1.000000001:\n\t1 _int_malloc (/lib/libc.so.6)\n"
                                 "\t2 __GI___libc_malloc (/lib/libc.so.6)\n"
                                 "\t3 parse.constprop.0 (/my dir/a (1))\n\n"
                                 "2.000000000:\n\t3 parse (/my dir/a (1))\n\n",
                                 NULL, tree, NULL));
    assert_text(fold(tree), "parse 1\nparse;malloc 1\n");
}

TEST(samples_outside_the_timed_regions_are_left_out) {
    g_autoptr(CallTree) tree = call_tree_new();
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Region));
    g_array_append_val(regions, ((Region){.start = 2000000000, .end = 3000000000}));
    assert_true(perf_script_read("1.999999999:\n\t1 set_up (/a)\n\n2.500000000:\n\t1 loop (/a)\n\n"
                                 "3.000000001:\n\t1 check (/a)\n\n",
                                 regions, tree, NULL));
    assert_text(fold(tree), "loop 1\n");
}

TEST(cprofiles_time_is_shared_among_callers_by_what_their_calls_took) {
    g_autoptr(CallTree) tree = call_tree_new();
    assert_true(
        cprofile_read("[{\"name\": \"a\", \"own\": 1e-6, \"total\": 4e-6, \"calls\": [[2, 3e-6]]},"
                      " {\"name\": \"b\", \"own\": 1e-6, \"total\": 2e-6, \"calls\": [[2, 1e-6]]},"
                      " {\"name\": \"c\", \"own\": 4e-6, \"total\": 4e-6, \"calls\": []}]",
                      tree, NULL));
    assert_text(fold(tree), "a 1000\na;c 3000\nb 1000\nb;c 1000\n");
}

/* `texts` has the folded stacks of each process, and then NULL. */
static GPtrArray *side_of(const char *const *texts) {
    GPtrArray *profiles = profile_array_new();
    for (; *texts; texts++) {
        Profile *profile = profile_new("", "");
        assert_true(profile_add_folded(profile, *texts));
        g_ptr_array_add(profiles, profile);
    }
    return profiles;
}

TEST(a_function_that_one_side_inlines_is_counted_with_its_caller) {
    g_autoptr(GPtrArray) old = side_of((const char *[]){"a 10\na;b 100\na;c 50", NULL});
    g_autoptr(GPtrArray) new = side_of((const char *[]){"a 105\na;c 70", NULL});
    g_autoptr(ProfileDiff) diff = profile_diff_new(old, new, false);
    assert_int_equal(diff->functions->len, 2);
    const FunctionChange *first = diff->functions->pdata[0], *second = diff->functions->pdata[1];
    assert_string_equal(first->name, "c");
    assert_close(profile_diff_share(diff, first), 20.0 / 15);
    assert_close(function_growth(second), -5);
    assert_string_equal(second->inlined->pdata[0], "b");
}

/* Each side has the variance 20000 from 2 processes, and t(0.975, 2) is 4.30265273. */
TEST(the_margin_of_a_sampled_change_is_that_of_a_t_interval) {
    g_autoptr(GPtrArray) old = side_of((const char *[]){"a 900", "a 1100", NULL});
    g_autoptr(GPtrArray) new = side_of((const char *[]){"a 1900", "a 2100", NULL});
    g_autoptr(ProfileDiff) diff = profile_diff_new(old, new, true);
    assert_close(diff->growth, 1000);
    assert_close(diff->margin, 4.30265273 * sqrt(20000));
}

TEST(lines_added_between_two_functions_touch_neither) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *old = g_build_filename(folder, "old", NULL);
    g_autofree char *new = g_build_filename(folder, "new", NULL);
    g_file_set_contents(old, "a\nb\nc\nd\n", -1, NULL);
    g_file_set_contents(new, "a\nb\nadded\nc\nd\n", -1, NULL);
    ChangedLines *changed = changed_lines_new(old, new);
    assert_false(changed_lines_overlap(changed, 0, 1, 2) ||
                 changed_lines_overlap(changed, 0, 3, 4));
    assert_false(changed_lines_overlap(changed, 1, 1, 2) ||
                 changed_lines_overlap(changed, 1, 4, 5));
    assert_true(changed_lines_overlap(changed, 0, 2, 3) && changed_lines_overlap(changed, 1, 3, 3));
    changed_lines_free(changed);
    g_unlink(old);
    g_unlink(new);
    g_rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callgrinds_costs_of_calls_are_not_counted_twice),
        cmocka_unit_test(a_clone_of_a_function_and_the_inside_of_malloc_keep_one_name),
        cmocka_unit_test(samples_outside_the_timed_regions_are_left_out),
        cmocka_unit_test(cprofiles_time_is_shared_among_callers_by_what_their_calls_took),
        cmocka_unit_test(a_function_that_one_side_inlines_is_counted_with_its_caller),
        cmocka_unit_test(the_margin_of_a_sampled_change_is_that_of_a_t_interval),
        cmocka_unit_test(lines_added_between_two_functions_touch_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
