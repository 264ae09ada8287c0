/* Runs one cell, and keeps what the benchmark says while it runs. */
#include "lib/device.h"

#include <stdlib.h>
#include <string.h>

static void end_with_reason(CellState *cell, char **reason, const char *format, va_list arguments) {
    if (!is_skipped_or_failed(cell))
        *reason = bstore_vformat(format, arguments);
    cell->base.remaining = 0;
}

void bstore_skip(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_with_reason(cell_of(state), &cell_of(state)->skip_reason, format, arguments);
    va_end(arguments);
}

void bstore_fail(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_with_reason(cell_of(state), &cell_of(state)->fail_reason, format, arguments);
    va_end(arguments);
}

void bstore_metric(bstore_state *state, const char *name, double value, const char *unit,
                   bstore_better better) {
    CellState *cell = cell_of(state);
    size_t i = 0;
    while (i < cell->metric_count && strcmp(cell->metrics[i].name, name) != 0)
        i++;
    if (i == cell->metric_count) {
        cell->metrics = bstore_grow(cell->metrics, cell->metric_count++, sizeof(CustomMetric));
        cell->metrics[i].name = bstore_format("%s", name);
    }
    CustomMetric *metric = &cell->metrics[i];
    free(metric->unit);
    *metric = (CustomMetric){metric->name, bstore_format("%s", unit ? unit : ""), value, better};
}

void bstore_run_cell(CellState *cell, SampleController *controller, void *data) {
    cell->controller = controller;
    cell->controller_data = data;
    cell->started_ns = bstore_nanoseconds();
    bstore_device_open(cell);
    if (!is_skipped_or_failed(cell))
        cell->benchmark->function(&cell->base);
    bstore_device_close(cell);

    /* After a failed check, a benchmark may well return at once. */
    if (cell->check.failure)
        return;
    if (cell->phase == CELL_SETUP)
        bstore_fail(&cell->base, "it returned without a bstore_keep_running() loop");
    if (cell->phase == CELL_LOOP)
        bstore_fail(&cell->base, "it left the bstore_keep_running() loop early; to give up, "
                                 "call bstore_skip() or bstore_fail()");
}

void bstore_clear_cell(CellState *cell) {
    for (size_t i = 0; i < cell->metric_count; i++) {
        free(cell->metrics[i].name);
        free(cell->metrics[i].unit);
    }
    free(cell->metrics);
    for (size_t i = 0; i < cell->stage_count; i++)
        free(cell->stages[i].name);
    free(cell->stages);
    free(cell->description.boundary);
    free(cell->check.failure);
    free(cell->skip_reason);
    free(cell->fail_reason);
}

int bstore_start(int argc, char **argv, const char *compiler, bool optimised) {
    int status = getenv("BSTORE_WORKER") ? bstore_worker_main(compiler, optimised)
                                         : bstore_standalone_main(argc, argv);
    bstore_free_benchmarks();
    return status;
}
