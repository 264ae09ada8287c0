/* py-spy, which samples Python's stack from outside, and so does not slow its calls. */
#include "base/units.h"
#include "instruments/profiler.h"
#include "instruments/python_profiles.h"

#define FILE_NAME "py-spy.txt"

static void wrap(const Capture *capture, ProcessSetup *setup) {
    g_autofree char *output = capture_option(capture, "--output=", FILE_NAME);
    setup->wrapper =
        g_strdupv((char *[]){"py-spy", "record", "--format=raw", "--rate=1000", "--idle",
                             "--nonblocking", "--full-filenames", output, "--", NULL});
}

/* py-spy may fall behind its rate, so the samples share the time that the loop is known to take. */
static bool read_samples(const Capture *capture, CallTree *tree, double *scale, GError **error) {
    g_autofree char *text = capture_read(capture, FILE_NAME, error);
    if (!text || !py_spy_read(text, tree, error))
        return false;
    double samples = 0;
    for (guint i = 0; i < tree->frames->len; i++)
        samples += call_tree_frame(tree, i)->count;
    *scale *= capture->repetition.seconds / MAX(samples, 1);
    return true;
}

const Profiler PY_SPY_PROFILER = {
    .name = "py-spy",
    .title = "py-spy",
    .unit = UNIT_SECONDS,
    .program = "py-spy",
    .advice = "install it with pip or conda, and allow it to trace processes",
    .is_for_python = true,
    .slowdown = 2,
    /* On a busy machine, it often stops sampling for good while Python imports its modules. Without
     * --nonblocking it does not, but may then hold the process for minutes. */
    .retries = 9,
    .wrap = wrap,
    .read = read_samples,
};
