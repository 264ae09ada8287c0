/* Runs one cell, and keeps what the benchmark says while it runs. */
#include "lib/device.h"

#include <stdlib.h>
#include <string.h>

static void give_up(State *state, char **reason, const char *format, va_list arguments) {
    if (!given_up(state))
        *reason = bstore_format_list(format, arguments);
    state->shared.remaining = 0;
}

void bstore_skip(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_up(state_of(state), &state_of(state)->skipped, format, arguments);
    va_end(arguments);
}

void bstore_fail(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_up(state_of(state), &state_of(state)->failed, format, arguments);
    va_end(arguments);
}

void bstore_metric(bstore_state *shared, const char *name, double value, const char *unit,
                   bstore_better better) {
    State *state = state_of(shared);
    size_t i = 0;
    while (i < state->reading_count && strcmp(state->readings[i].name, name) != 0)
        i++;
    if (i == state->reading_count) {
        state->readings = bstore_grow(state->readings, state->reading_count++, sizeof(Reading));
        state->readings[i].name = bstore_format("%s", name);
    }
    Reading *reading = &state->readings[i];
    free(reading->unit);
    *reading = (Reading){reading->name, bstore_format("%s", unit ? unit : ""), value, better};
}

void bstore_run_cell(State *state, Director *director, void *data) {
    state->director = director;
    state->director_data = data;
    state->began = bstore_nanoseconds();
    bstore_device_open(state);
    if (!given_up(state))
        state->benchmark->function(&state->shared);
    bstore_device_close(state);

    /* After a failed check, a benchmark may well return at once. */
    if (state->check.failure)
        return;
    if (state->phase == PHASE_SETUP)
        bstore_fail(&state->shared, "it returned without a bstore_keep_running() loop");
    if (state->phase == PHASE_LOOP)
        bstore_fail(&state->shared, "it left the bstore_keep_running() loop early; to give up, "
                                    "call bstore_skip() or bstore_fail()");
}

void bstore_clear_state(State *state) {
    for (size_t i = 0; i < state->reading_count; i++) {
        free(state->readings[i].name);
        free(state->readings[i].unit);
    }
    free(state->readings);
    for (size_t i = 0; i < state->stage_count; i++)
        free(state->stages[i].name);
    free(state->stages);
    free(state->demands.boundary);
    free(state->check.failure);
    free(state->skipped);
    free(state->failed);
}

int bstore_start(int argc, char **argv, const char *compiler, bool optimised) {
    int status =
        getenv("BSTORE_WORKER") ? bstore_serve(compiler, optimised) : bstore_run_alone(argc, argv);
    bstore_forget_benchmarks();
    return status;
}
