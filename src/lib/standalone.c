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
    double spent_seconds;
    int64_t requested_ns; /* when the latest sample was */
} Sampler;

static uint64_t control_check(CellState *cell, double seconds) {
    (void)seconds;
    return cell->phase == CELL_SETUP;
}

static uint64_t control_timing(CellState *cell, double seconds) {
    Sampler *sampler = cell->controller_data;
    /* With the parts that the benchmark leaves untimed. */
    double cost = (double)(bstore_nanoseconds() - sampler->requested_ns) / 1e9;
    sampler->requested_ns = bstore_nanoseconds();
    if (cell->phase == CELL_SETUP)
        return sampler->iterations = 1;
    if (sampler->count == 0 && cost < SAMPLE_SECONDS && sampler->iterations < UINT32_MAX)
        return sampler->iterations *= 2;
    sampler->samples[sampler->count++] = seconds / (double)sampler->iterations;
    sampler->spent_seconds += cost;
    return sampler->count < SAMPLES && sampler->spent_seconds < CELL_SECONDS ? sampler->iterations
                                                                             : 0;
}

static int order_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_time(Sampler *sampler) {
    static const char *const UNITS[] = {"s ", "ms", "µs", "ns"};
    qsort(sampler->samples, sampler->count, sizeof *sampler->samples, order_doubles);
    double time = sampler->samples[sampler->count / 2];
    size_t unit = 0;
    for (; time < 1 && unit < 3; unit++)
        time *= 1000;
    printf("%7.2f %s", time, UNITS[unit]);
}

/* Prints why the cell has no time, if that is so. */
static bool print_failure(const CellState *cell, bool *failed) {
    if (cell->skip_reason)
        printf("skipped: %s", cell->skip_reason);
    else if (cell->fail_reason)
        printf("failed: %s", cell->fail_reason);
    else if (cell->check.failure)
        printf("incorrect: %s", cell->check.failure);
    else
        return false;
    *failed = *failed || !cell->skip_reason;
    return true;
}

static void measure(CellState *trial, bool *failed) {
    double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (trial->description.memory > MEMORY_FRACTION * ram)
        bstore_skip(&trial->base, "needs over a quarter of this machine's memory");
    trial->checking = true;
    bstore_run_cell(trial, control_check, NULL);
    if (print_failure(trial, failed))
        return;

    Sampler sampler = {0};
    CellState cell = bstore_describe_cell(trial->benchmark, trial->index);
    bstore_run_cell(&cell, control_timing, &sampler);
    if (!print_failure(&cell, failed)) {
        print_time(&sampler);
        printf("  %s", trial->check.was_made ? "validated" : "unvalidated");
        for (const CustomMetric *each = cell.metrics;
             each && each < cell.metrics + cell.metric_count; each++)
            printf("  %s %g %s", each->name, each->value, each->unit);
    }
    bstore_clear_cell(&cell);
}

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

static bool is_selected(const CellState *cell, char **arguments) {
    bool any_named = false;
    bool named = false;
    for (; *arguments; arguments++) {
        bool is_name = strcmp(*arguments, cell->benchmark->name) == 0;
        bool is_param = !is_name && strchr(*arguments, '=');
        if (is_param && !has_param(cell, *arguments))
            return false;
        any_named = any_named || !is_param;
        named = named || is_name;
    }
    return named || !any_named;
}

static int print_label(const CellState *cell) {
    int width = printf("%s", cell->benchmark->name);
    for (size_t i = 0; i < cell->benchmark->axis_count; i++)
        width += printf(" %s=%s", cell->benchmark->axes[i].name, bstore_axis_value(cell, i));
    return width;
}

int bstore_standalone_main(int argc, char **argv) {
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
    for (const bstore_benchmark *each = bstore_first_benchmark(); each; each = each->next) {
        for (size_t i = 0; i < bstore_cell_count(each); i++) {
            CellState cell = bstore_describe_cell(each, i);
            if (is_selected(&cell, argv + (argc > 0) + list)) {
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
