#include "device/device.h"
#include "host/files.h"
#include "host/machine.h"
#include "tests/unit/unit.h"

static void put_file(const char *root, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(root, name, NULL), *folder = g_path_get_dirname(path);
    assert_true(files_make_folder(folder, NULL) && g_file_set_contents(path, text, -1, NULL));
}

TEST(the_memory_limit_is_the_least_of_a_cgroup_and_its_ancestors) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put_file(root, "job/memory.max", "1000\n");
    put_file(root, "job/step/memory.max", "max\n");
    put_file(root, "memory/old/memory.limit_in_bytes", "2000\n");
    assert_close(machine_cgroup_limit(root, "0::/job/step"), 1000);
    assert_close(machine_cgroup_limit(root, "5:cpu:/job\n4:memory:/old"), 2000);
    assert_true(isinf(machine_cgroup_limit(root, "0::/other")));
    files_remove_tree(root);
}

TEST(a_model_keeps_its_id_whatever_the_clock_speed) {
    assert_text(device_slug("Intel(R) Xeon(R) Gold 6130 CPU @ 2.10GHz"), "intel-xeon-gold-6130");
    assert_text(device_slug("NVIDIA H100 80GB HBM3"), "nvidia-h100-80gb-hbm3");
}

TEST(a_device_is_named_by_id_back_end_index_or_part_of_its_name) {
    const Device device = {.id = "cuda:nvidia-h100-80gb-hbm3", .backend = "cuda", .index = 1};
    const char *const names[] = {device.id, "cuda", "cuda:1", "H100", "h100 80GB"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        assert_true(device_matches(&device, names[i]));
    assert_false(device_matches(&device, "cuda:0"));
    assert_false(device_matches(&device, "cpu"));
    assert_false(device_matches(&device, "A100"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_limit_is_the_least_of_a_cgroup_and_its_ancestors),
        cmocka_unit_test(a_model_keeps_its_id_whatever_the_clock_speed),
        cmocka_unit_test(a_device_is_named_by_id_back_end_index_or_part_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
