/* Benchmarks for the tests of `run`. Some work, and others fail in a chosen way. */
#include <bstore.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_mode(const char *mode) {
    const char *chosen = getenv("MODE");
    return chosen && strcmp(chosen, mode) == 0;
}

static void sleeps(bstore_state *state) {
    usleep(30000);
    while (bstore_keep_running(state))
        usleep(2000);
    bstore_metric(state, "moved", 2, "MiB", BSTORE_LOWER_IS_BETTER);
    bstore_metric(state, "process", getpid(), "", BSTORE_HIGHER_IS_BETTER);
}

static void describe_sleeps(bstore_state *state) {
    bstore_cell_work(state, 100);
}

/* Spends 50 ms of each iteration paused, and reports how many iterations it ran. */
static void pauses(bstore_state *state) {
    double iterations = 0;
    while (bstore_keep_running(state)) {
        iterations++;
        bstore_pause(state);
        usleep(50000);
        if (!is_mode("forgets"))
            bstore_resume(state);
    }
    bstore_metric(state, "iterations", iterations, "", BSTORE_LOWER_IS_BETTER);
}

/* MODE=wrong makes it ten times faster and wrong, and MODE=cheats does so for the larger size. */
static void squares(bstore_state *state) {
    float actual[3] = {1, 4, 9};
    const double expected[3] = {1, 4, 9};
    bool is_wrong = is_mode("wrong") || (is_mode("cheats") && bstore_is(state, "n", "30"));
    while (bstore_keep_running(state))
        usleep(is_wrong ? 500 : 5000);
    actual[2] += is_wrong ? 0.5F : is_mode("nan") ? NAN : 0.0078125F;
    if (is_mode("zero"))
        memset(actual, 0, sizeof actual);
    bstore_check_floats(state, actual, is_mode("short") ? 2 : 3, expected, 3);
}

static void grows(bstore_state *state) {
    while (bstore_keep_running(state))
        usleep(bstore_int(state, "ms") * 1000);
}

static void describe_grows(bstore_state *state) {
    bstore_cell_work(state, bstore_double(state, "ms"));
}

/* Creates the file "started" to show that the time limit did not end it before it got this far. */
static void hangs(bstore_state *state) {
    fprintf(stderr, "first line\nlast words of hang\n");
    close(creat("started", 0644));
    while (bstore_keep_running(state))
        pause();
}

static void misbehaves(bstore_state *state) {
    fprintf(stderr, "first line\nlast words of %s\n", bstore_string(state, "how"));
    if (bstore_is(state, "how", "skip"))
        bstore_skip(state, "needs %d cards", 2);
    if (bstore_is(state, "how", "return"))
        return;
    for (int line = 0; bstore_is(state, "how", "flood") && line < 200000; line++)
        printf("%d: a line that is long enough to fill any pipe many times over\n", line);
    while (bstore_keep_running(state)) {
        if (bstore_is(state, "how", "crash") || bstore_is(state, "how", "flood"))
            abort();
        if (bstore_is(state, "how", "exit"))
            _exit(0);
    }
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("sleeps", sleeps);
    bstore_cells(benchmark, describe_sleeps);
    bstore_work_unit(benchmark, "naps");
    bstore_boundary(benchmark, "one nap");
    bstore_version(benchmark, getenv("VERSION"));

    bstore_add("pauses", pauses);
    bstore_size_axis(bstore_add("squares", squares), "n", "30", "3");

    benchmark = bstore_add("grows", grows);
    bstore_size_axis(benchmark, "ms", "100000", "10");
    bstore_cells(benchmark, describe_grows);

    const char *limit = getenv("TIME_LIMIT");
    bstore_timeout(bstore_add("hangs", hangs), limit ? strtod(limit, NULL) : 1);

    benchmark = bstore_add("misbehaves", misbehaves);
    bstore_axis(benchmark, "how", "crash", "flood", "exit", "return", "skip", "not");
    return bstore_main(argc, argv);
}
