/* Python's own cProfile, which times every call of a function. The worker runs it. */
#include "base/units.h"
#include "instruments/profiler.h"
#include "instruments/python_profiles.h"

#define FILE_NAME "cprofile.json"

static void wrap(const Capture *capture, ProcessSetup *setup) {
    g_autofree char *path = capture_path(capture, FILE_NAME);
    exec_env_set(&setup->env, "BSTORE_CPROFILE", path);
}

static bool read_graph(const Capture *capture, CallTree *tree, double *scale, GError **error) {
    g_autofree char *text = capture_read(capture, FILE_NAME, error);
    *scale /= 1e9;
    return text && cprofile_read(text, tree, error);
}

const Profiler CPROFILE_PROFILER = {
    .name = "cprofile",
    .title = "cProfile",
    .unit = UNIT_SECONDS,
    .is_for_python = true,
    .slowdown = 10,
    .wrap = wrap,
    .read = read_graph,
};
