/* Serves bstore: the worker's side of docs/formats.md. */
#include "lib/internal.h"
#include "lib/same_cpu.h"
#include "lib/wire.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { PROTOCOL = 1 };

static void put_axes(Wire *wire, const bstore_benchmark *benchmark) {
    bstore_wire_enter(wire, "params", '{');
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const Axis *axis = &benchmark->axes[i];
        bstore_wire_enter(wire, axis->name, '[');
        for (size_t value = 0; value < axis->count; value++)
            bstore_wire_text(wire, NULL, axis->values[value]);
        bstore_wire_leave(wire, ']');
    }
    bstore_wire_leave(wire, '}');

    bstore_wire_enter(wire, "size_axes", '[');
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (benchmark->axes[i].is_size)
            bstore_wire_text(wire, NULL, benchmark->axes[i].name);
    bstore_wire_leave(wire, ']');

    bstore_wire_enter(wire, "defaults", '{');
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (benchmark->axes[i].usual)
            bstore_wire_text(wire, benchmark->axes[i].name, benchmark->axes[i].usual);
    bstore_wire_leave(wire, '}');
}

static void put_cell(Wire *wire, const bstore_benchmark *benchmark, size_t index) {
    State state = bstore_describe(benchmark, index);
    bstore_wire_enter(wire, NULL, '{');
    bstore_wire_enter(wire, "when", '{');
    for (size_t i = 0; i < benchmark->axis_count; i++)
        bstore_wire_text(wire, benchmark->axes[i].name, bstore_value_at(&state, i));
    bstore_wire_leave(wire, '}');
    bstore_wire_number(wire, "memory", state.demands.memory);
    bstore_wire_number(wire, "largest_buffer", state.demands.largest_buffer);
    bstore_wire_number(wire, "work", state.demands.work);
    bstore_wire_text(wire, "needs", state.demands.needs_fp64 ? "fp64" : NULL);
    bstore_wire_flag(wire, "smoke", state.demands.smoke);
    bstore_wire_text(wire, "boundary", state.demands.boundary);
    bstore_wire_leave(wire, '}');
    bstore_clear_state(&state);
}

static void put_benchmark(Wire *wire, const bstore_benchmark *benchmark, bool describes) {
    bstore_wire_enter(wire, NULL, '{');
    bstore_wire_text(wire, "name", benchmark->name);
    put_axes(wire, benchmark);
    bstore_wire_text(wire, "version", benchmark->version);
    bstore_wire_text(wire, "boundary", benchmark->boundary);
    bstore_wire_text(wire, "cache", benchmark->cache);
    bstore_wire_text(wire, "reference", benchmark->reference);
    bstore_wire_text(wire, "work_unit", benchmark->work_unit);
    if (benchmark->backend_count > 0) {
        bstore_wire_enter(wire, "backends", '[');
        for (size_t i = 0; i < benchmark->backend_count; i++)
            bstore_wire_text(wire, NULL, benchmark->backends[i]);
        bstore_wire_leave(wire, ']');
    }
    if (benchmark->timeout != 0)
        bstore_wire_number(wire, "timeout", benchmark->timeout);
    bstore_wire_enter(wire, "cells", '[');
    for (size_t i = 0; describes && i < bstore_cell_count(benchmark); i++)
        put_cell(wire, benchmark, i);
    bstore_wire_leave(wire, ']');
    bstore_wire_leave(wire, '}');
}

/* The file behind a library's links usually carries its full version: libzstd.so.1.5.4. */
static int put_library(struct dl_phdr_info *library, size_t size, void *wire) {
    (void)size;
    char *file = strchr(library->dlpi_name, '/') ? realpath(library->dlpi_name, NULL) : NULL;
    if (file)
        bstore_wire_text(wire, basename(library->dlpi_name), basename(file));
    free(file);
    return 0;
}

static void send_suite(Wire *wire, const char *compiler, bool optimised) {
    bstore_wire_begin(wire, "suite");
    bstore_wire_text(wire, "compiler", compiler);
    bstore_wire_flag(wire, "optimised", optimised);
    bstore_wire_enter(wire, "packages", '{');
    dl_iterate_phdr(put_library, wire);
    bstore_wire_leave(wire, '}');
    bstore_wire_enter(wire, "benchmarks", '[');
    bool will_be_refused = bstore_has_too_many_cells();
    for (const bstore_benchmark *each = bstore_benchmarks(); each; each = each->next)
        put_benchmark(wire, each, each->describe && !will_be_refused);
    bstore_wire_leave(wire, ']');
    bstore_wire_send(wire);
}

static bool asked(const Wire *wire, const char *type) {
    return bstore_wire_is(bstore_wire_find(wire->line, "type"), type);
}

static uint64_t ask_bstore(State *state, double seconds) {
    Wire *wire = state->director_data;
    bstore_wire_begin(wire, state->phase == PHASE_SETUP ? "ready" : "sample");
    bstore_wire_number(wire, "seconds", seconds);
    if (state->has_device_time)
        bstore_wire_number(wire, "device_seconds", state->device_seconds);
    if (state->stage_count > 0) {
        bstore_wire_enter(wire, "stages", '{');
        for (size_t i = 0; i < state->stage_count; i++)
            bstore_wire_number(wire, state->stages[i].name, state->stages[i].seconds);
        bstore_wire_leave(wire, '}');
    }
    bstore_wire_send(wire);
    if (!bstore_wire_receive(wire) || !asked(wire, "sample"))
        return 0;
    move_to_same_cpu();
    const char *iterations = bstore_wire_find(wire->line, "iterations");
    return iterations ? (uint64_t)bstore_parse_number(iterations, NULL) : 0;
}

static void put_check(Wire *wire, const Check *check) {
    bstore_wire_enter(wire, "check", '{');
    bstore_wire_flag(wire, "passed", !check->failure);
    bstore_wire_text(wire, "reason", check->failure);
    if (check->numeric) {
        bstore_wire_number(wire, "error", check->error);
        bstore_wire_number(wire, "rtol", check->tolerance.rtol);
        bstore_wire_number(wire, "atol", check->tolerance.atol);
    }
    bstore_wire_leave(wire, '}');
}

static void put_diagnostic(Wire *wire, const char *name, double value, const char *unit,
                           const char *better) {
    if (value <= 0)
        return;
    bstore_wire_enter(wire, name, '{');
    bstore_wire_number(wire, "value", value);
    bstore_wire_text(wire, "unit", unit);
    bstore_wire_text(wire, "better", better);
    bstore_wire_flag(wire, "diagnostic", true);
    bstore_wire_leave(wire, '}');
}

static void put_device_state(Wire *wire, const State *state) {
    static const char *const REASONS[THROTTLE_COUNT] = {"power cap", "temperature",
                                                        "hardware slowdown", "power brake"};
    bstore_wire_flag(wire, "on_host", state->demands.on_host);
    if (state->is_unwatched)
        bstore_wire_text(wire, "note",
                         "it gave bstore no queue, so only what it waits for itself is "
                         "timed; see bstore_use_queue()");
    bstore_wire_enter(wire, "throttled", '[');
    for (int reason = 0; reason < THROTTLE_COUNT; reason++)
        bstore_wire_text(wire, NULL, state->clocks.throttled[reason] ? REASONS[reason] : NULL);
    bstore_wire_leave(wire, ']');
}

static void send_outcome(Wire *wire, const State *state) {
    if (state->skipped || state->failed) {
        bstore_wire_begin(wire, state->skipped ? "skipped" : "failed");
        bstore_wire_text(wire, "reason", state->skipped ? state->skipped : state->failed);
        bstore_wire_send(wire);
        return;
    }
    bstore_wire_begin(wire, "done");
    if (state->check.made)
        put_check(wire, &state->check);
    put_device_state(wire, state);
    bstore_wire_enter(wire, "metrics", '{');
    put_diagnostic(wire, "peak_device_bytes", (double)state->peak_device_bytes, "bytes", "lower");
    put_diagnostic(wire, "core_clock", state->clocks.core_hz, "Hz", "higher");
    put_diagnostic(wire, "memory_clock", state->clocks.memory_hz, "Hz", "higher");
    for (size_t i = 0; i < state->reading_count; i++) {
        const Reading *reading = &state->readings[i];
        bstore_wire_enter(wire, reading->name, '{');
        bstore_wire_number(wire, "value", reading->value);
        bstore_wire_text(wire, "unit", reading->unit);
        bstore_wire_text(wire, "better",
                         reading->better == BSTORE_HIGHER_IS_BETTER ? "higher" : "lower");
        bstore_wire_leave(wire, '}');
    }
    bstore_wire_leave(wire, '}');
    bstore_wire_send(wire);
}

static State find_cell(const char *request) {
    const char *name = bstore_wire_find(request, "benchmark");
    const bstore_benchmark *benchmark = bstore_benchmarks();
    while (benchmark && !bstore_wire_is(name, benchmark->name))
        benchmark = benchmark->next;
    if (!benchmark)
        bstore_die("the benchmark is gone; declare the same ones on every start");

    const char *params = bstore_wire_find(request, "params");
    size_t index = 0;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const Axis *axis = &benchmark->axes[i];
        const char *value = bstore_wire_find(params, axis->name);
        size_t position = 0;
        while (position < axis->count && !bstore_wire_is(value, axis->values[position]))
            position++;
        if (position == axis->count)
            bstore_die("axis \"%s\" has changed; declare the same values on every start",
                       axis->name);
        index = index * axis->count + position;
    }
    return bstore_describe(benchmark, index);
}

static void run_requested_cell(Wire *wire) {
    State state = find_cell(wire->line);
    const char *check = bstore_wire_find(wire->line, "check");
    state.checking = check && *check == 't';
    const char *stages = bstore_wire_find(wire->line, "stages");
    if (bstore_wire_is(stages, "aggregate") || bstore_wire_is(stages, "exact"))
        state.staging = bstore_wire_is(stages, "exact") ? STAGES_EXACT : STAGES_AGGREGATE;
    bstore_run_cell(&state, ask_bstore, wire);
    send_outcome(wire, &state);
    bstore_clear_state(&state);
}

int bstore_serve(const char *compiler, bool optimised) {
    Wire wire = bstore_wire_open();
    bstore_wire_begin(&wire, "hello");
    bstore_wire_number(&wire, "protocol", PROTOCOL);
    bstore_wire_send(&wire);

    if (!bstore_wire_receive(&wire))
        bstore_die("bstore sent no request");
    if (asked(&wire, "list"))
        send_suite(&wire, compiler, optimised);
    else if (asked(&wire, "start"))
        run_requested_cell(&wire);
    else
        bstore_die("unknown request; link this program with a newer libbstore");
    bstore_wire_close(&wire);
    return EXIT_SUCCESS;
}
