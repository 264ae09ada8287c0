/* Linux's perf, which samples the stack as the processor's time passes. It needs no hardware
 * counter. */
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "host/tool.h"
#include "instruments/perf_script.h"
#include "instruments/profiler.h"
#include "lib/region.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define PERIOD_NS 250000

static void wrap(const Capture *capture, ProcessSetup *setup) {
    g_autofree char *output = capture_option(capture, "--output=", "perf.data");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "perf", "record", "--event=cpu-clock",
                            ("--count=" G_STRINGIFY(PERIOD_NS)), "--call-graph=dwarf,16384",
                            "--clockid=CLOCK_MONOTONIC", "--no-buildid", "--no-buildid-cache",
                            "--no-bpf-event", output, NULL);
    if (capture->bounds == LOOP_IS_MARKED) {
        g_autofree char *control = capture_path(capture, "control");
        g_autofree char *option = g_strconcat("--control=fifo:", control, NULL);
        g_autofree char *regions = capture_path(capture, "regions");
        mkfifo(control, 0600); /* if this fails, perf says so */
        g_strv_builder_add_many(words, "--delay=-1", option, NULL);
        exec_env_set(&setup->env, PERF_CONTROL_VARIABLE, control);
        exec_env_set(&setup->env, REGIONS_VARIABLE, regions);
    }
    g_strv_builder_add(words, "--");
    setup->wrapper = g_strv_builder_end(words);
}

/* Returns the regions that the worker has listed, or none. */
static GArray *read_regions(const Capture *capture) {
    g_autofree char *path = capture_path(capture, "regions"), *bytes = NULL;
    gsize size = 0;
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(Region));
    if (g_file_get_contents(path, &bytes, &size, NULL))
        g_array_append_vals(regions, bytes, (guint)(size / sizeof(Region)));
    return regions;
}

/* Google Benchmark's last run of the loop is all but the last thing that its process does. */
static GArray *find_regions(const Capture *capture, const char *samples) {
    if (capture->bounds != LOOP_OF_GOOGLE_BENCHMARK)
        return capture->bounds == LOOP_IS_MARKED ? read_regions(capture) : NULL;
    gint64 end = perf_script_last_time(samples);
    const Region last = {.start = end - (gint64)(capture->repetition.seconds * 1e9), .end = end};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Region)), &last, 1);
}

/* Returns how far the addresses of an object's code are from its offsets in the file. */
static gint64 code_displacement(const char *object) {
    FILE *file = g_file_test(object, G_FILE_TEST_IS_REGULAR) ? fopen(object, "re") : NULL;
    if (!file)
        return 0;
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    gint64 displacement = 0;
    bool is_elf = fread(&header, sizeof header, 1, file) == 1 &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                  fseek(file, (long)header.e_phoff, SEEK_SET) == 0;
    for (int i = 0; is_elf && i < header.e_phnum && fread(&segment, sizeof segment, 1, file) == 1;
         i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            displacement = (gint64)(segment.p_vaddr - segment.p_offset);
    fclose(file);
    return displacement;
}

static void turn_offsets_into_addresses(const CallTree *tree) {
    g_autoptr(GHashTable) displacements = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tree->frames->len; i++) {
        CallFrame *frame = call_tree_frame(tree, i);
        if (!frame->object)
            continue;
        if (!g_hash_table_contains(displacements, frame->object))
            g_hash_table_insert(displacements, (void *)frame->object,
                                GSIZE_TO_POINTER(code_displacement(frame->object)));
        frame->address += GPOINTER_TO_SIZE(g_hash_table_lookup(displacements, frame->object));
    }
}

static bool read_samples(const Capture *capture, CallTree *tree, double *scale, GError **error) {
    g_autofree char *input = capture_option(capture, "--input=", "perf.data");
    const char *const argv[] = {"perf", "script",      input, "--fields=time,ip,sym,dso",
                                "--ns", "--no-inline", NULL};
    g_auto(ToolResult) script = {0};
    if (!tool_run(NULL, argv, NULL, &script, error))
        return false;
    if (!script.succeeded) {
        g_autofree char *line = text_last_line(script.complaint);
        return error_set(error, "`perf script` failed: %s", line);
    }
    g_autoptr(GArray) regions = find_regions(capture, script.output);
    if (!perf_script_read(script.output, regions, tree, error))
        return false;
    turn_offsets_into_addresses(tree);
    *scale *= PERIOD_NS / 1e9;
    return true;
}

const Profiler PERF_PROFILER = {
    .name = "perf",
    .title = "perf",
    .unit = UNIT_SECONDS,
    .program = "perf",
    .advice = "install the package linux-perf, and set kernel.perf_event_paranoid to 2 or less",
    .slowdown = 2,
    .wrap = wrap,
    .read = read_samples,
};
