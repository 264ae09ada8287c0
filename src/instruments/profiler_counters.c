#include "instruments/profiler_counters.h"

#include "base/error.h"
#include "host/files.h"
#include "host/tool.h"

#include <math.h>
#include <string.h>

#define FILE_NAME "counts.json"

static char *helper_path(void) {
    g_autofree char *folder = files_part_folder(PART_HELPERS);
    return g_build_filename(folder, "bstore-count", NULL);
}

bool counters_are_available(void) {
    static bool is_known, are_available;
    if (!is_known) {
        g_autofree char *helper = helper_path();
        g_auto(ToolResult) result = {0};
        are_available =
            tool_run(NULL, (const char *[]){helper, NULL}, NULL, &result, NULL) && result.succeeded;
    }
    is_known = true;
    return are_available;
}

static void wrap(const Capture *capture, ProcessSetup *setup) {
    g_autofree char *helper = helper_path(), *path = capture_path(capture, FILE_NAME);
    char *extent = capture->bounds == LOOP_IS_MARKED ? "regions" : "all";
    setup->wrapper = g_strdupv((char *[]){helper, extent, path, NULL});
}

static bool read_counts(const Capture *capture, CallTree *tree, G_GNUC_UNUSED double *scale,
                        GError **error) {
    g_autofree char *text = capture_read(capture, FILE_NAME, error);
    g_autoptr(cJSON) counts = text ? json_parse(text, strlen(text), "its counts", error) : NULL;
    if (!counts)
        return false;
    double instructions = json_number(counts, "instructions");
    if (!isfinite(instructions))
        return error_set(error, "another program had the counters for a part of the time");
    call_tree_add(tree, (CallFrame){.caller = NO_CALLER, .name = "all", .count = instructions});
    tree->cache_misses = json_number(counts, "cache_misses");
    tree->branch_misses = json_number(counts, "branch_misses");
    return true;
}

const Profiler COUNTERS_PROFILER = {
    .name = "counters",
    .title = "the processor's counters",
    .unit = UNIT_RETIRED,
    .is_exact = true,
    .slowdown = 2,
    .wrap = wrap,
    .read = read_counts,
};
