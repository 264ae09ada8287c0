/* Runs cells in this one process and prints a table: for a debugger or a profiler. */
#include "lib/internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLES = 15, EXIT_USAGE = 2, EXIT_CELL_FAILED = 3 };

static const double SAMPLE_SECONDS = 0.01;
static const double CELL_SECONDS = 2;
static const double MEMORY_FRACTION = 0.25;

static const char USAGE[] =
    "Usage: %s [--list] [BENCHMARK...] [AXIS=VALUE...]\n"
    "Checks and times the cells named, in this one process. Nothing is recorded: for that, name\n"
    "this program in bstore.json and use `bstore run`. BSTORE_DEVICE=cuda:1 picks a device.\n";

typedef struct {
    uint64_t iterations;
    double samples[SAMPLES];
    size_t count;
    double spent;
    int64_t asked; /* when the latest sample was */
} Timing;

static uint64_t run_once(State *state, double seconds) {
    (void)seconds;
    return state->phase == PHASE_SETUP;
}

static uint64_t run_timed(State *state, double seconds) {
    Timing *timing = state->director_data;
    /* With the parts that the benchmark leaves untimed. */
    double cost = (double)(bstore_nanoseconds() - timing->asked) / 1e9;
    timing->asked = bstore_nanoseconds();
    if (state->phase == PHASE_SETUP)
        return timing->iterations = 1;
    if (timing->count == 0 && cost < SAMPLE_SECONDS && timing->iterations < UINT32_MAX)
        return timing->iterations *= 2;
    timing->samples[timing->count++] = seconds / (double)timing->iterations;
    timing->spent += cost;
    return timing->count < SAMPLES && timing->spent < CELL_SECONDS ? timing->iterations : 0;
}

static int order_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_time(Timing *timing) {
    static const char *const UNITS[] = {"s ", "ms", "µs", "ns"};
    qsort(timing->samples, timing->count, sizeof *timing->samples, order_doubles);
    double time = timing->samples[timing->count / 2];
    size_t unit = 0;
    for (; time < 1 && unit < 3; unit++)
        time *= 1000;
    printf("%7.2f %s", time, UNITS[unit]);
}

/* Prints why the cell has no time, if that is so. */
static bool print_trouble(const State *state, bool *failed) {
    if (state->skipped)
        printf("skipped: %s", state->skipped);
    else if (state->failed)
        printf("failed: %s", state->failed);
    else if (state->check.failure)
        printf("incorrect: %s", state->check.failure);
    else
        return false;
    *failed = *failed || !state->skipped;
    return true;
}

static void measure(State *trial, bool *failed) {
    double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (trial->demands.memory > MEMORY_FRACTION * ram)
        bstore_skip(&trial->shared, "needs over a quarter of this machine's memory");
    trial->checking = true;
    bstore_run_cell(trial, run_once, NULL);
    if (print_trouble(trial, failed))
        return;

    Timing timing = {0};
    State state = bstore_describe(trial->benchmark, trial->index);
    bstore_run_cell(&state, run_timed, &timing);
    if (!print_trouble(&state, failed)) {
        print_time(&timing);
        printf("  %s", trial->check.made ? "validated" : "unvalidated");
        for (const Reading *each = state.readings;
             each && each < state.readings + state.reading_count; each++)
            printf("  %s %g %s", each->name, each->value, each->unit);
    }
    bstore_clear_state(&state);
}

static bool has_param(const State *state, const char *argument) {
    bool found = false;
    for (size_t i = 0; i < state->benchmark->axis_count && !found; i++) {
        char *param =
            bstore_format("%s=%s", state->benchmark->axes[i].name, bstore_value_at(state, i));
        found = strcmp(param, argument) == 0;
        free(param);
    }
    return found;
}

static bool is_selected(const State *state, char **arguments) {
    bool any_named = false;
    bool named = false;
    for (; *arguments; arguments++) {
        bool is_name = strcmp(*arguments, state->benchmark->name) == 0;
        bool is_param = !is_name && strchr(*arguments, '=');
        if (is_param && !has_param(state, *arguments))
            return false;
        any_named = any_named || !is_param;
        named = named || is_name;
    }
    return named || !any_named;
}

static int print_label(const State *state) {
    int width = printf("%s", state->benchmark->name);
    for (size_t i = 0; i < state->benchmark->axis_count; i++)
        width += printf(" %s=%s", state->benchmark->axes[i].name, bstore_value_at(state, i));
    return width;
}

int bstore_run_alone(int argc, char **argv) {
    enum { LABEL_WIDTH = 52 };
    bool list = argc > 1 && strcmp(argv[1], "--list") == 0;
    if (argc > 1 && !list && argv[1][0] == '-') {
        bool wanted = strcmp(argv[1], "--help") == 0;
        fprintf(wanted ? stdout : stderr, USAGE, argv[0]);
        return wanted ? EXIT_SUCCESS : EXIT_USAGE;
    }

    if (bstore_has_too_many_cells())
        bstore_die("the suite is over the limit of a million cells; split it");
    bool any = false;
    bool failed = false;
    for (const bstore_benchmark *each = bstore_benchmarks(); each; each = each->next) {
        for (size_t i = 0; i < bstore_cell_count(each); i++) {
            State state = bstore_describe(each, i);
            if (is_selected(&state, argv + (argc > 0) + list)) {
                any = true;
                int width = print_label(&state);
                if (!list) {
                    printf("%*s  ", width < LABEL_WIDTH ? LABEL_WIDTH - width : 0, "");
                    fflush(stdout);
                    measure(&state, &failed);
                }
                putchar('\n');
            }
            bstore_clear_state(&state);
        }
    }
    if (!any)
        bstore_die("no cell matches; --list shows them all");
    return failed ? EXIT_CELL_FAILED : EXIT_SUCCESS;
}
