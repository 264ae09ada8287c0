#include "lib/standalone.h"

#include "lib/benchmark.h"
#include "lib/cell.h"
#include "lib/runner.h"
#include "lib/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLES = 15, EXIT_USAGE = 2, EXIT_CELL_FAILED = 3 };

static const double SAMPLE_SECONDS = 0.01;  /* calibration makes a sample at least this long */
static const double CELL_SECONDS = 2;       /* no more samples of a cell are started after this */
static const double MEMORY_FRACTION = 0.25; /* a cell that needs more of the memory is skipped */

static const char USAGE[] =
    "Usage: %s [--list] [BENCHMARK...] [AXIS=VALUE...]\n"
    "Checks and times the cells named, in this one process. Nothing is recorded: for that, name\n"
    "this program in bstore.json and use `bstore run`. BSTORE_DEVICE=cuda:1 picks a device.\n";

/* The samples that control_timing() has taken of one cell. */
typedef struct {
    uint64_t iterations;     /* in each sample */
    double samples[SAMPLES]; /* seconds per iteration */
    size_t count;
    double spent_seconds; /* the wall time of those samples */
    int64_t requested_ns; /* when the latest sample was requested */
} Sampler;

/* The SampleController of a check, which runs the body of the loop exactly once. */
static uint64_t control_check(CellState *cell, UNUSED double seconds) {
    return cell->phase == CELL_SETUP ? 1 : 0;
}

/* The SampleController of a measurement. It doubles the iterations until a sample is long enough,
 * and then keeps samples until it has enough or runs out of time. */
static uint64_t control_timing(CellState *cell, double seconds) {
    Sampler *sampler = cell->controller_data;
    /* Unlike `seconds`, this includes the parts of the loop that the benchmark leaves untimed. */
    double wall_seconds = (double)(bstore_nanoseconds() - sampler->requested_ns) / 1e9;
    sampler->requested_ns = bstore_nanoseconds();
    if (cell->phase == CELL_SETUP) {
        sampler->iterations = 1;
        return sampler->iterations;
    }
    bool is_calibrating = sampler->count == 0;
    if (is_calibrating && wall_seconds < SAMPLE_SECONDS && sampler->iterations < UINT32_MAX) {
        sampler->iterations *= 2;
        return sampler->iterations;
    }
    sampler->samples[sampler->count++] = seconds / (double)sampler->iterations;
    sampler->spent_seconds += wall_seconds;
    bool wants_more = sampler->count < SAMPLES && sampler->spent_seconds < CELL_SECONDS;
    return wants_more ? sampler->iterations : 0;
}

static int order_doubles(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_median(Sampler *sampler) {
    static const char *const UNITS[] = {"s ", "ms", "µs", "ns"};
    qsort(sampler->samples, sampler->count, sizeof *sampler->samples, order_doubles);
    double time = sampler->samples[sampler->count / 2];
    size_t unit = 0;
    for (; time < 1 && unit < 3; unit++)
        time *= 1000;
    printf("%7.2f %s", time, UNITS[unit]);
}

/* If the cell was skipped, failed or was incorrect, prints why and returns true. Sets `*failed`
 * in the last two cases. */
static bool print_failure(const CellState *cell, bool *failed) {
    if (cell->skip_reason)
        printf("skipped: %s", cell->skip_reason);
    else if (cell->fail_reason)
        printf("failed: %s", cell->fail_reason);
    else if (cell->check.failure)
        printf("incorrect: %s", cell->check.failure);
    else
        return false;
    if (!cell->skip_reason)
        *failed = true;
    return true;
}

/* Runs the cell once to check its output, then again with a fresh state to time it, and prints
 * the result. Sets `*failed` if either run fails. */
static void measure(CellState *checked, bool *failed) {
    double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (checked->description.memory > MEMORY_FRACTION * ram)
        bstore_skip(&checked->base, "needs over a quarter of this machine's memory");
    checked->checking = true;
    bstore_run_cell(checked, control_check, NULL);
    if (print_failure(checked, failed))
        return;

    Sampler sampler = {0};
    CellState cell = bstore_describe_cell(checked->benchmark, checked->index);
    bstore_run_cell(&cell, control_timing, &sampler);
    if (!print_failure(&cell, failed)) {
        print_median(&sampler);
        printf("  %s", checked->check.was_made ? "validated" : "unvalidated");
        for (size_t i = 0; i < cell.metric_count; i++) {
            const CustomMetric *metric = &cell.metrics[i];
            printf("  %s %g %s", metric->name, metric->value, metric->unit);
        }
    }
    bstore_clear_cell(&cell);
}

/* Returns whether `argument` is AXIS=VALUE for one of the cell's axes and its value there. */
static bool has_param(const CellState *cell, const char *argument) {
    bool found = false;
    for (size_t i = 0; i < cell->benchmark->axis_count && !found; i++) {
        char *param =
            bstore_format("%s=%s", cell->benchmark->axes[i].name, bstore_axis_value(cell, i));
        found = strcmp(param, argument) == 0;
        free(param);
    }
    return found;
}

/* A cell is selected if it has every AXIS=VALUE among the arguments, and if its benchmark is
 * named or no benchmark is. */
static bool is_selected(const CellState *cell, char **arguments) {
    bool any_named = false;
    bool named = false;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--list") == 0)
            continue;
        bool is_name = strcmp(*arguments, cell->benchmark->name) == 0;
        bool is_param = !is_name && strchr(*arguments, '=');
        if (is_param && !has_param(cell, *arguments))
            return false;
        any_named = any_named || !is_param;
        named = named || is_name;
    }
    return named || !any_named;
}

/* Prints the benchmark's name and the cell's parameters, and returns how many bytes that took. */
static int print_label(const CellState *cell) {
    int width = printf("%s", cell->benchmark->name);
    for (size_t i = 0; i < cell->benchmark->axis_count; i++)
        width += printf(" %s=%s", cell->benchmark->axes[i].name, bstore_axis_value(cell, i));
    return width;
}

static bool names_a_benchmark(const char *argument) {
    for (const bstore_benchmark *each = bstore_first_benchmark(); each; each = each->next)
        if (strcmp(each->name, argument) == 0)
            return true;
    return false;
}

/* Prints the usage if an argument asks for it, or is none that it lists. Returns the exit status
 * then, and otherwise -1. */
static int check_arguments(const char *program, char **arguments) {
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        if (names_a_benchmark(argument) || strcmp(argument, "--list") == 0 ||
            (argument[0] != '-' && strchr(argument, '=')))
            continue;
        if (strcmp(argument, "--help") == 0) {
            printf(USAGE, program);
            return EXIT_SUCCESS;
        }
        fprintf(stderr, "%s: there is no %s %s\n", program,
                argument[0] == '-' ? "option" : "benchmark", argument);
        fprintf(stderr, USAGE, program);
        return EXIT_USAGE;
    }
    return -1;
}

static bool asks_for_list(char **arguments) {
    while (*arguments && strcmp(*arguments, "--list") != 0)
        arguments++;
    return *arguments != NULL;
}

int bstore_standalone_main(int argc, char **argv) {
    enum { LABEL_WIDTH = 52 };
    /* execve() allows the program's name to be missing. */
    char **selectors = argv + (argc > 0 ? 1 : 0);
    int status = check_arguments(argv[0], selectors);
    if (status >= 0)
        return status;
    if (bstore_has_too_many_cells())
        bstore_die("the suite is over the limit of a million cells; split it");

    bool list = asks_for_list(selectors);
    bool any = false;
    bool failed = false;
    for (const bstore_benchmark *each = bstore_first_benchmark(); each; each = each->next) {
        for (size_t i = 0; i < bstore_cell_count(each); i++) {
            CellState cell = bstore_describe_cell(each, i);
            if (is_selected(&cell, selectors)) {
                any = true;
                int width = print_label(&cell);
                if (!list) {
                    printf("%*s  ", width < LABEL_WIDTH ? LABEL_WIDTH - width : 0, "");
                    fflush(stdout);
                    measure(&cell, &failed);
                }
                putchar('\n');
            }
            bstore_clear_cell(&cell);
        }
    }
    if (!any)
        bstore_die("no cell matches; --list shows them all");
    return failed ? EXIT_CELL_FAILED : EXIT_SUCCESS;
}
