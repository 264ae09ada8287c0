#include "suite/plan.h"
#include "tests/unit/unit.h"

#include <string.h>

#define GIB 0x1p30

static const Device LARGE = {
    .backend = "cpu", .memory_bytes = 16 * GIB, .largest_buffer_bytes = 16 * GIB, .fp64 = true};
static const Device SMALL = {
    .backend = "cpu", .memory_bytes = 1 * GIB, .largest_buffer_bytes = GIB / 8};

/* The presets are out of order on purpose. */
static const char SIZED[] =
    "{\"name\": \"b\", \"params\": {\"preset\": [\"L\", \"S\", \"M\"], \"precision\": [\"single\", "
    "\"double\"]},"
    " \"size_axes\": [\"preset\"], \"cells\": ["
    "  {\"when\": {\"preset\": \"S\"}, \"memory\": \"1 GiB\"},"
    "  {\"when\": {\"preset\": \"M\"}, \"memory\": \"4 GiB\"},"
    "  {\"when\": {\"preset\": \"L\"}, \"memory\": \"5 GiB\"},"
    "  {\"when\": {\"preset\": \"M\", \"precision\": \"double\"}, \"memory\": \"8 GiB\"},"
    "  {\"when\": {\"preset\": \"L\", \"precision\": \"double\"}, \"memory\": \"10 GiB\"},"
    "  {\"when\": {\"precision\": \"double\"}, \"needs\": [\"fp64\"]}]}";

/* The plan in order: each cell's values, after "-" when skipped and "?" when only checked. */
static char *plan_of(const char *json, const Device *device, const char *param,
                     char **last_reason) {
    g_autoptr(cJSON) object = json_parse(json, strlen(json), "test", NULL);
    g_autoptr(Declaration) declaration =
        declaration_read(&(Reader){.origin = "test"}, object, (FieldSet){0});
    SuiteBenchmark declared = {.declaration = declaration};
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    g_ptr_array_add(benchmarks, &declared);
    Filter filter = {.params = param ? (char *[]){(char *)param, NULL} : NULL};
    g_autoptr(Plan) plan = plan_make(benchmarks, device, 0.25, &filter);

    GString *text = g_string_new(NULL);
    EACH(const PlannedCell, planned, plan->cells) {
        g_string_append(text, planned->skip ? " -" : planned->check_only ? " ?" : " ");
        for (guint axis = 0; axis < planned->cell->benchmark->axes->len; axis++)
            g_string_append_printf(text, "%s%s", axis ? "," : "", cell_value(planned->cell, axis));
        if (last_reason && planned->skip) {
            g_free(*last_reason);
            *last_reason = g_strdup(planned->skip);
        }
    }
    return g_strchug(g_string_free(text, FALSE));
}

TEST(cells_over_the_memory_fraction_are_skipped_and_the_cheapest_go_first) {
    g_autofree char *reason = NULL;
    assert_text(plan_of(SIZED, &LARGE, NULL, &reason),
                "S,single S,double M,single -L,single -M,double -L,double");
    assert_string_equal(reason, "needs 10.0 GiB, over 25% of this device's 16.0 GiB");
}

TEST(the_smallest_size_runs_on_a_device_too_small_for_it_but_not_without_fp64) {
    g_autofree char *reason = NULL;
    assert_text(plan_of(SIZED, &SMALL, NULL, &reason),
                "S,single -S,double -M,single -L,single -M,double -L,double");
    assert_string_equal(reason, "needs fp64, which this device lacks");
}

TEST(a_filter_does_not_make_another_cell_the_smallest) {
    assert_text(plan_of(SIZED, &LARGE, "preset=L", NULL), "-L,single -L,double");
}

TEST(the_smallest_cell_is_checked_for_larger_ones_that_a_filter_chose) {
    assert_text(plan_of(SIZED, &LARGE, "preset=M", NULL), "?S,single M,single -M,double");
}

TEST(without_size_axes_only_the_smallest_cell_of_all_is_forced) {
    assert_text(
        plan_of("{\"name\": \"b\", \"params\": {\"kind\": [\"x\", \"y\"]}, \"memory\": \"3 GiB\","
                " \"cells\": [{\"when\": {\"kind\": \"y\"}, \"memory\": \"2 GiB\"}]}",
                &SMALL, NULL, NULL),
        "y -x");
}

TEST(one_buffer_over_the_largest_allocation_skips_its_cell) {
    g_autofree char *reason = NULL;
    assert_text(plan_of("{\"name\": \"b\", \"params\": {\"n\": [1, 2]}, \"size_axes\": [\"n\"],"
                        " \"memory\": \"200 MiB\", \"largest_buffer\": \"200 MiB\"}",
                        &SMALL, NULL, &reason),
                "1 -2");
    assert_string_equal(reason, "needs a buffer of 200 MiB, over this device's largest of 128 MiB");
}

TEST(sizes_that_declare_no_cost_are_ordered_as_numbers) {
    assert_text(
        plan_of(
            "{\"name\": \"b\", \"params\": {\"n\": [\"1 MiB\", 100, 9]}, \"size_axes\": [\"n\"]}",
            &LARGE, NULL, NULL),
        "9 100 1 MiB");
}

TEST(a_benchmark_for_another_back_end_has_no_cells) {
    assert_text(plan_of("{\"name\": \"b\", \"backends\": [\"cuda\"]}", &LARGE, NULL, NULL), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_over_the_memory_fraction_are_skipped_and_the_cheapest_go_first),
        cmocka_unit_test(the_smallest_size_runs_on_a_device_too_small_for_it_but_not_without_fp64),
        cmocka_unit_test(a_filter_does_not_make_another_cell_the_smallest),
        cmocka_unit_test(the_smallest_cell_is_checked_for_larger_ones_that_a_filter_chose),
        cmocka_unit_test(without_size_axes_only_the_smallest_cell_of_all_is_forced),
        cmocka_unit_test(one_buffer_over_the_largest_allocation_skips_its_cell),
        cmocka_unit_test(sizes_that_declare_no_cost_are_ordered_as_numbers),
        cmocka_unit_test(a_benchmark_for_another_back_end_has_no_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
