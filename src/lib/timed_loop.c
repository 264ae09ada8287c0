/* The timer behind bstore_keep_running(): samples, pauses and stages.
 *
 * The loop counts its iterations down inline, in bstore.h, and calls bstore_next_sample() only
 * when they run out. The device is idle whenever the timer starts or stops. */
#include "lib/cell.h"
#include "lib/device.h"
#include "lib/region.h"
#include "lib/util.h"

#include <string.h>

/* Clock rates are read only after a sample at least this long. Reading them is slow, and bstore
 * could mistake that delay for a sample that is long enough to end calibration. */
enum { LONG_SAMPLE_NANOSECONDS = 1000000 };

/* Returns the length of the current sample so far, without its pauses. */
static int64_t timed_nanoseconds(const CellState *cell) {
    int64_t now = cell->paused_ns ? cell->paused_ns : bstore_nanoseconds();
    return now - cell->started_ns;
}

void bstore_pause(bstore_state *state) {
    CellState *cell = cell_of(state);
    if (cell->paused_ns)
        return;
    bstore_device_stop_timing(cell);
    if (cell->is_profiled)
        bstore_region_leave();
    cell->paused_ns = bstore_nanoseconds();
    bstore_device_add_elapsed(cell);
}

void bstore_resume(bstore_state *state) {
    CellState *cell = cell_of(state);
    if (!cell->paused_ns)
        return;
    bstore_wait(state);
    cell->started_ns += bstore_nanoseconds() - cell->paused_ns;
    cell->paused_ns = 0;
    cell->timer_has_run = true;
    if (cell->phase == CELL_LOOP)
        bstore_device_start_timing(cell);
    if (cell->is_profiled)
        bstore_region_enter();
}

static void end_stage(CellState *cell) {
    int64_t now = timed_nanoseconds(cell);
    if (cell->stage)
        cell->stage->seconds += (double)(now - cell->stage_started_ns) / 1e9;
    cell->stage = NULL;
    cell->stage_started_ns = now;
}

void bstore_stage(bstore_state *state, const char *name) {
    CellState *cell = cell_of(state);
    if (cell->stage_mode == STAGES_OFF || cell->phase != CELL_LOOP)
        return;
    if (cell->stage_mode == STAGES_EXACT)
        bstore_wait(state);
    end_stage(cell);
    size_t i = 0;
    while (i < cell->stage_count && strcmp(cell->stages[i].name, name) != 0)
        i++;
    if (i == cell->stage_count) {
        cell->stages = bstore_grow(cell->stages, cell->stage_count++, sizeof(StageTime));
        cell->stages[i].name = bstore_format("%s", name);
    }
    cell->stage = &cell->stages[i];
}

/* Passes the time of the sample that has just ended, or of the set-up, to the controller, and
 * resets the timer, which must be paused. Returns the iterations of the next sample, or 0 if
 * there is none. */
static uint64_t finish_sample(CellState *cell) {
    if (cell->phase == CELL_CLEANUP)
        bstore_fail(&cell->base,
                    "a benchmark has one bstore_keep_running() loop, and this has two");
    if (cell->phase == CELL_LOOP && !cell->timer_has_run)
        bstore_fail(&cell->base, "nothing was timed; follow bstore_pause() with bstore_resume()");
    if (cell->phase == CELL_SETUP)
        bstore_device_begin_loop(cell);
    end_stage(cell);
    if (cell->phase == CELL_LOOP && timed_nanoseconds(cell) >= LONG_SAMPLE_NANOSECONDS)
        bstore_device_read_clocks(cell);
    uint64_t iterations = 0;
    if (!is_skipped_or_failed(cell))
        iterations = cell->controller(cell, (double)timed_nanoseconds(cell) / 1e9);

    /* If every sample was too short for a reading, take one at the end. */
    if (iterations == 0 && cell->clocks.core_hz <= 0)
        bstore_device_read_clocks(cell);
    cell->phase = iterations ? CELL_LOOP : CELL_CLEANUP;
    cell->started_ns = cell->paused_ns;
    cell->timer_has_run = false;
    cell->device_seconds = 0;
    for (size_t i = 0; i < cell->stage_count; i++)
        cell->stages[i].seconds = 0;
    return iterations;
}

uint64_t bstore_next_sample(bstore_state *state) {
    CellState *cell = cell_of(state);
    bool was_paused = cell->paused_ns;
    bstore_pause(state);
    uint64_t iterations =
        cell->pending_iterations > 0 ? cell->pending_iterations : finish_sample(cell);
    if (iterations > 0 && cell->benchmark->wants_cold_cache) {
        /* Give the loop one iteration at a time, so that the cache is emptied before each. */
        cell->pending_iterations = iterations - 1;
        iterations = 1;
        bstore_device_evict_cache(cell);
    }
    /* If the benchmark paused the timer itself, it resumes it in the body of its loop. */
    if (iterations > 0 && !was_paused)
        bstore_resume(state);
    if (iterations > 0 && !is_skipped_or_failed(cell))
        return iterations;
    cell->phase = CELL_CLEANUP;
    cell->pending_iterations = 0;
    bstore_device_end_loop(cell);
    return 0;
}
