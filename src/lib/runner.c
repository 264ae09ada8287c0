#include "lib/runner.h"

#include "lib/device.h"
#include "lib/kernels.h"
#include "lib/util.h"

void bstore_run_cell(CellState *cell, SampleController *controller, void *data) {
    cell->controller = controller;
    cell->controller_data = data;
    cell->started_ns = bstore_nanoseconds();
    bstore_device_open(cell);
    if (!is_skipped_or_failed(cell))
        cell->benchmark->function(&cell->base);
    bstore_device_drain(cell);
    bstore_free_buffers_and_kernels(cell);
    bstore_device_close(cell);

    /* A benchmark may return early after a failed check. That check is the error to report. */
    if (cell->check.failure)
        return;
    if (cell->phase == CELL_SETUP)
        bstore_fail(&cell->base, "it returned without a bstore_keep_running() loop");
    if (cell->phase == CELL_LOOP)
        bstore_fail(&cell->base, "it left the bstore_keep_running() loop early; to give up, "
                                 "call bstore_skip() or bstore_fail()");
}
