/* The timed loop: samples, pauses and stages. The device is idle whenever the clock starts or
 * stops. */
#include "lib/device.h"

#include <stdlib.h>
#include <string.h>

/* Reading the clocks after a shorter one could make it seem long enough to end calibration. */
enum { LONG_SAMPLE_NANOSECONDS = 1000000 };

/* Nanoseconds since the sample began, without its pauses. */
static int64_t timed(const State *state) {
    return (state->paused ? state->paused : bstore_nanoseconds()) - state->began;
}

void bstore_pause(bstore_state *shared) {
    State *state = state_of(shared);
    if (state->paused)
        return;
    bstore_device_end(state);
    state->paused = bstore_nanoseconds();
    bstore_device_account(state);
}

void bstore_resume(bstore_state *shared) {
    State *state = state_of(shared);
    if (!state->paused)
        return;
    bstore_wait(shared);
    state->began += bstore_nanoseconds() - state->paused;
    state->paused = 0;
    state->has_run = true;
    if (state->phase == PHASE_LOOP)
        bstore_device_begin(state);
}

static void end_stage(State *state) {
    int64_t now = timed(state);
    if (state->stage)
        state->stage->seconds += (double)(now - state->stage_began) / 1e9;
    state->stage = NULL;
    state->stage_began = now;
}

void bstore_stage(bstore_state *shared, const char *name) {
    State *state = state_of(shared);
    if (state->staging == STAGES_OFF || state->phase != PHASE_LOOP)
        return;
    if (state->staging == STAGES_EXACT)
        bstore_wait(shared);
    end_stage(state);
    size_t i = 0;
    while (i < state->stage_count && strcmp(state->stages[i].name, name) != 0)
        i++;
    if (i == state->stage_count) {
        state->stages = bstore_grow(state->stages, state->stage_count++, sizeof(Stage));
        state->stages[i].name = bstore_format("%s", name);
    }
    state->stage = &state->stages[i];
}

/* Reports the sample, or the set-up, that has just ended. Returns the next one's iterations. */
static uint64_t turn_over(State *state) {
    if (state->phase == PHASE_CLEANUP)
        bstore_fail(&state->shared,
                    "a benchmark has one bstore_keep_running() loop, and this has two");
    if (state->phase == PHASE_LOOP && !state->has_run)
        bstore_fail(&state->shared,
                    "nothing was timed; follow bstore_pause() with bstore_resume()");
    end_stage(state);
    if (state->phase == PHASE_LOOP && timed(state) >= LONG_SAMPLE_NANOSECONDS)
        bstore_device_read_clocks(state);
    uint64_t iterations = given_up(state) ? 0 : state->director(state, (double)timed(state) / 1e9);

    if (iterations == 0 && state->clocks.core_hz <= 0)
        bstore_device_read_clocks(state);
    state->phase = iterations ? PHASE_LOOP : PHASE_CLEANUP;
    state->began = state->paused;
    state->has_run = false;
    state->device_seconds = 0;
    for (size_t i = 0; i < state->stage_count; i++)
        state->stages[i].seconds = 0;
    return iterations;
}

uint64_t bstore_next_sample(bstore_state *shared) {
    State *state = state_of(shared);
    bool was_paused = state->paused;
    bstore_pause(shared);
    uint64_t iterations = state->held_back > 0 ? state->held_back : turn_over(state);
    if (iterations > 0 && state->benchmark->is_cold) {
        /* They are handed out one at a time, so that the cache is emptied before each. */
        state->held_back = iterations - 1;
        iterations = 1;
        bstore_device_evict_cache(state);
    }
    if (iterations > 0 && !was_paused)
        bstore_resume(shared);
    if (iterations > 0 && !given_up(state))
        return iterations;
    state->phase = PHASE_CLEANUP;
    state->held_back = 0;
    bstore_device_end_loop(state);
    return 0;
}
