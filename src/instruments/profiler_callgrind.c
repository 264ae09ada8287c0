/* Valgrind's Callgrind, which simulates the processor and counts every instruction. */
#include "base/error.h"
#include "host/files.h"
#include "instruments/callgrind_file.h"
#include "instruments/profiler.h"

#include <string.h>

/* A process writes PREFIX and its id at its end, and adds a dot and a number for each earlier dump.
 */
#define PREFIX "callgrind-"

static void add_bounds(GStrvBuilder *words, LoopBounds bounds) {
    switch (bounds) {
    case LOOP_IS_PROCESS: /* a child would otherwise count again what its parent did so far */
        g_strv_builder_add(words, "--dump-before=fork");
        break;
    case LOOP_IS_MARKED:
        g_strv_builder_add(words, "--instr-atstart=no");
        break;
    case LOOP_OF_GOOGLE_BENCHMARK:
        g_strv_builder_add_many(words, "--zero-before=benchmark::State::StartKeepRunning()",
                                "--dump-before=benchmark::State::FinishKeepRunning()", NULL);
        break;
    }
}

/* The caches are the same on every host, so that their misses are too. */
static void wrap(const Capture *capture, ProcessSetup *setup) {
    g_autofree char *output = capture_option(capture, "--callgrind-out-file=", PREFIX "%p");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "valgrind", "--command-line-only=yes", "--tool=callgrind",
                            "--quiet", "--vgdb=no", "--trace-children=yes", "--fair-sched=yes",
                            "--dump-instr=yes", "--compress-pos=no", "--separate-recs=1", output,
                            NULL);
    if (capture->wants_misses)
        g_strv_builder_add_many(words, "--separate-callers=3", "--cache-sim=yes",
                                "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64",
                                "--LL=8388608,16,64", NULL);
    else
        g_strv_builder_add(words, "--separate-callers=24");
    add_bounds(words, capture->bounds);
    setup->wrapper = g_strv_builder_end(words);
}

static guint64 dump_number(const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? g_ascii_strtoull(dot + 1, NULL, 10) : 0;
}

/* Of a loop that is a part of its process, only the last dump counts. */
static bool read_dumps(const Capture *capture, CallTree *tree, G_GNUC_UNUSED double *scale,
                       GError **error) {
    g_auto(GStrv) names = files_list(capture->folder);
    guint64 last = 1;
    for (char **name = names; *name; name++)
        last = MAX(last, dump_number(*name));
    guint count = 0;
    for (char **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, PREFIX) ||
            (capture->bounds != LOOP_IS_PROCESS && dump_number(*name) != last))
            continue;
        g_autofree char *text = capture_read(capture, *name, error);
        if (!text || !callgrind_read(text, tree, error))
            return false;
        count++;
    }
    if (count == 0 && capture->bounds == LOOP_OF_GOOGLE_BENCHMARK)
        return error_set(error, "it did not see Google Benchmark's loop; do not strip the program");
    return count > 0 || error_set(error, "it wrote no profile");
}

const Profiler CALLGRIND_PROFILER = {
    .name = "callgrind",
    .title = "Callgrind",
    .unit = UNIT_SIMULATED,
    .program = "valgrind",
    .advice = "install the package valgrind",
    .is_exact = true,
    .slowdown = 100,
    .wrap = wrap,
    .read = read_dumps,
};
