/* The facts that bstore reads from the host, and how it names and pins devices. */
#include "device/identity.h"
#include "device/selector.h"
#include "host/files.h"
#include "host/machine.h"
#include "host/noise.h"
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

static char *list_sources(const GPtrArray *noises) {
    GString *text = g_string_new(NULL);
    EACH(const Noise, noise, noises)
        g_string_append_printf(text, "%s;", noise->source);
    return g_string_free(text, FALSE);
}

TEST(settings_that_make_noise_are_named_and_quiet_ones_are_not) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put_file(root, "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    put_file(root, "sys/devices/system/cpu/intel_pstate/no_turbo", "1\n");
    put_file(root, "sys/devices/system/cpu/smt/active", "0\n");
    put_file(root, "sys/fs/cgroup/cpu.max", "50000 100000\n");
    g_autoptr(GPtrArray) noises = noise_array_new();
    noise_of_settings(noises, root);
    assert_text(list_sources(noises), "governor;quota;");
    files_remove_tree(root);
}

/* The columns are those of proc(5): user, nice, system, idle, iowait, irq, softirq and steal. */
TEST(load_and_stolen_time_come_from_the_kernels_ticks) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put_file(root, "proc/stat", "cpu  10 0 10 500 7 0 0 0 0 0\ncpu0 1\ncpu1 1\nintr 5\n");
    const CpuTicks before = cpu_ticks_read(root);
    put_file(root, "proc/stat", "cpu  90 0 20 590 17 0 0 10 0 0\ncpu0 1\ncpu1 1\nintr 5\n");
    const CpuTicks after = cpu_ticks_read(root);
    g_autoptr(GPtrArray) noises = noise_array_new();
    noise_of_load(noises, &after, &after);
    noise_of_load(noises, &before, &after);
    noise_of_steal(noises, &before, &after);
    assert_text(list_sources(noises), "load;steal;");
    assert_non_null(strstr(((Noise *)noises->pdata[0])->finding, "0.9 of 2 CPUs"));
    assert_non_null(strstr(((Noise *)noises->pdata[1])->finding, "10%"));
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

static Device *add_card(GPtrArray *cards, const char *pci, const char *uuid) {
    g_autoptr(cJSON) facts = cJSON_CreateObject();
    json_put_text(facts, "name", "Max 1550");
    json_put_text(facts, "pci", pci);
    json_put_text(facts, "uuid", uuid);
    g_ptr_array_add(cards, device_new("level_zero", cards->len, facts));
    return cards->pdata[cards->len - 1];
}

/* Makes a PCI folder with three cards of one model, at 1a, 3a and 5a, and a network card between
 * them. */
static char *make_bus(void) {
    char *bus = g_dir_make_tmp(NULL, NULL);
    for (const char *digit = "1235"; *digit; digit++) {
        g_autofree char *vendor = g_strdup_printf("0000:%ca:00.0/vendor", *digit);
        g_autofree char *product = g_strdup_printf("0000:%ca:00.0/device", *digit);
        put_file(bus, vendor, "0x8086\n");
        put_file(bus, product, *digit == '2' ? "0x1572\n" : "0x0bd5\n");
    }
    return bus;
}

TEST(cards_that_a_container_hides_count_towards_a_number) {
    g_autofree char *bus = make_bus();
    g_autoptr(GPtrArray) cards = device_array_new();
    assert_text(identity_of(add_card(cards, "0000:3a:00.0", "b"), cards, bus),
                "level_zero:max-1550#1");
    assert_text(identity_of(cards->pdata[0], cards, "/nowhere"), "level_zero:max-1550");
    files_remove_tree(bus);
}

TEST(tiles_of_hidden_cards_count_too) {
    g_autofree char *bus = make_bus();
    g_autoptr(GPtrArray) tiles = device_array_new();
    Device *second = add_card(tiles, "0000:5a:00.0", "c2"),
           *first = add_card(tiles, "0000:5a:00.0", "c1");
    assert_text(identity_of(first, tiles, bus), "level_zero:max-1550#4");
    assert_text(identity_of(second, tiles, bus), "level_zero:max-1550#5");
    files_remove_tree(bus);
}

TEST(sycl_is_pinned_by_its_own_numbering_of_opencl_devices) {
    Device device = {.id = "opencl:arc",
                     .backend = "opencl",
                     .index = 1,
                     .sycl_index = 0,
                     .type = "gpu",
                     .ordinal = "1:0"};
    g_auto(ExecEnv) env = {0};
    selector_pin(&device, &env);
    assert_string_equal(g_environ_getenv(env.variables, ONEAPI_SELECTOR), "opencl:0");
    assert_string_equal(g_environ_getenv(env.variables, "BSTORE_DEVICE_INDEX"), "1");
    assert_true(selector_admits("opencl:0", &device, NULL));

    device.sycl_index = -1;
    selector_pin(&device, &env);
    assert_false(selector_admits(g_environ_getenv(env.variables, ONEAPI_SELECTOR), &device, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_limit_is_the_least_of_a_cgroup_and_its_ancestors),
        cmocka_unit_test(settings_that_make_noise_are_named_and_quiet_ones_are_not),
        cmocka_unit_test(load_and_stolen_time_come_from_the_kernels_ticks),
        cmocka_unit_test(a_model_keeps_its_id_whatever_the_clock_speed),
        cmocka_unit_test(a_device_is_named_by_id_back_end_index_or_part_of_its_name),
        cmocka_unit_test(cards_that_a_container_hides_count_towards_a_number),
        cmocka_unit_test(tiles_of_hidden_cards_count_too),
        cmocka_unit_test(sycl_is_pinned_by_its_own_numbering_of_opencl_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
