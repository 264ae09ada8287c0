#include "lib/worker.h"

#include "lib/benchmark.h"
#include "lib/cell.h"
#include "lib/runner.h"
#include "lib/util.h"
#include "lib/wire.h"
#include "lib/worker_samples.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { PROTOCOL_VERSION = 1 };

/* ---- The "list" request ---- */

static void put_axes(Wire *wire, const bstore_benchmark *benchmark) {
    bstore_wire_begin_object(wire, "params");
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const DeclaredAxis *axis = &benchmark->axes[i];
        bstore_wire_begin_array(wire, axis->name);
        for (size_t value = 0; value < axis->count; value++)
            bstore_wire_put_text(wire, NULL, axis->values[value]);
        bstore_wire_end_array(wire);
    }
    bstore_wire_end_object(wire);

    bstore_wire_begin_array(wire, "size_axes");
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (benchmark->axes[i].is_size)
            bstore_wire_put_text(wire, NULL, benchmark->axes[i].name);
    bstore_wire_end_array(wire);

    bstore_wire_begin_object(wire, "defaults");
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (benchmark->axes[i].default_value)
            bstore_wire_put_text(wire, benchmark->axes[i].name, benchmark->axes[i].default_value);
    bstore_wire_end_object(wire);
}

static void put_cell(Wire *wire, const bstore_benchmark *benchmark, size_t index) {
    CellState cell = bstore_describe_cell(benchmark, index);
    bstore_wire_begin_object(wire, NULL);
    bstore_wire_begin_object(wire, "when");
    for (size_t i = 0; i < benchmark->axis_count; i++)
        bstore_wire_put_text(wire, benchmark->axes[i].name, bstore_axis_value(&cell, i));
    bstore_wire_end_object(wire);
    bstore_wire_put_number(wire, "memory", cell.description.memory);
    bstore_wire_put_number(wire, "largest_buffer", cell.description.largest_buffer);
    bstore_wire_put_number(wire, "work", cell.description.work);
    bstore_wire_put_number(wire, "bytes", cell.description.bytes);
    bstore_wire_put_number(wire, "flops", cell.description.flops);
    bstore_wire_put_text(wire, "needs", cell.description.needs_fp64 ? "fp64" : NULL);
    bstore_wire_put_flag(wire, "smoke", cell.description.smoke);
    bstore_wire_put_flag(wire, "on_host", cell.description.on_host);
    bstore_wire_put_text(wire, "boundary", cell.description.boundary);
    bstore_wire_end_object(wire);
    bstore_clear_cell(&cell);
}

static void put_benchmark(Wire *wire, const bstore_benchmark *benchmark, bool with_cells) {
    bstore_wire_begin_object(wire, NULL);
    bstore_wire_put_text(wire, "name", benchmark->name);
    put_axes(wire, benchmark);
    bstore_wire_put_text(wire, "version", benchmark->version);
    bstore_wire_put_text(wire, "boundary", benchmark->boundary);
    bstore_wire_put_text(wire, "cache", benchmark->cache);
    bstore_wire_put_text(wire, "reference", benchmark->reference);
    bstore_wire_put_text(wire, "work_unit", benchmark->work_unit);
    if (benchmark->backend_count > 0) {
        bstore_wire_begin_array(wire, "backends");
        for (size_t i = 0; i < benchmark->backend_count; i++)
            bstore_wire_put_text(wire, NULL, benchmark->backends[i]);
        bstore_wire_end_array(wire);
    }
    if (benchmark->timeout != 0)
        bstore_wire_put_number(wire, "timeout", benchmark->timeout);
    bstore_wire_begin_array(wire, "cells");
    for (size_t i = 0; with_cells && i < bstore_cell_count(benchmark); i++)
        put_cell(wire, benchmark, i);
    bstore_wire_end_array(wire);
    bstore_wire_end_object(wire);
}

/* A callback of dl_iterate_phdr() that writes a shared library's name and the file that it
 * resolves to. The name of that file usually has the full version, as in libzstd.so.1.5.4. */
static int put_library(struct dl_phdr_info *library, size_t size, void *wire) {
    (void)size;
    char *file = strchr(library->dlpi_name, '/') ? realpath(library->dlpi_name, NULL) : NULL;
    if (file)
        bstore_wire_put_text(wire, basename(library->dlpi_name), basename(file));
    free(file);
    return 0;
}

static void send_suite(Wire *wire, const char *compiler, bool optimised) {
    bstore_wire_begin_message(wire, "suite");
    bstore_wire_put_text(wire, "compiler", compiler);
    bstore_wire_put_flag(wire, "optimised", optimised);
    bstore_wire_begin_object(wire, "packages");
    dl_iterate_phdr(put_library, wire);
    bstore_wire_end_object(wire);
    bstore_wire_begin_array(wire, "benchmarks");
    /* bstore refuses a suite that is too large, so no time is spent on describing its cells. */
    bool will_be_refused = bstore_has_too_many_cells();
    for (const bstore_benchmark *each = bstore_first_benchmark(); each; each = each->next)
        put_benchmark(wire, each, each->describe && !will_be_refused);
    bstore_wire_end_array(wire);
    bstore_wire_send(wire);
}

/* ---- The "start" request ---- */

static bool is_request(const Wire *wire, const char *type) {
    return bstore_wire_equals(bstore_wire_find(wire->line, "type"), type);
}

static void put_check(Wire *wire, const CheckResult *check) {
    bstore_wire_begin_object(wire, "check");
    bstore_wire_put_flag(wire, "passed", !check->failure);
    bstore_wire_put_text(wire, "reason", check->failure);
    if (check->is_numeric) {
        bstore_wire_put_number(wire, "error", check->error);
        bstore_wire_put_number(wire, "rtol", check->tolerance.rtol);
        bstore_wire_put_number(wire, "atol", check->tolerance.atol);
    }
    bstore_wire_end_object(wire);
}

/* Writes a diagnostic metric, unless its value is not positive, which means that it is unknown. */
static void put_diagnostic(Wire *wire, const char *name, double value, const char *unit,
                           const char *better) {
    if (value <= 0)
        return;
    bstore_wire_begin_object(wire, name);
    bstore_wire_put_number(wire, "value", value);
    bstore_wire_put_text(wire, "unit", unit);
    bstore_wire_put_text(wire, "better", better);
    bstore_wire_put_flag(wire, "diagnostic", true);
    bstore_wire_end_object(wire);
}

static void put_device_state(Wire *wire, const CellState *cell) {
    static const char *const REASONS[THROTTLE_COUNT] = {
        [THROTTLE_POWER] = "power cap",
        [THROTTLE_THERMAL] = "temperature",
        [THROTTLE_HARDWARE] = "hardware slowdown",
        [THROTTLE_BRAKE] = "power brake",
    };
    bstore_wire_put_flag(wire, "on_host", cell->description.on_host);
    if (cell->had_no_queue)
        bstore_wire_put_text(wire, "note",
                             "it gave bstore no queue, so only what it waits for itself is "
                             "timed; see bstore_use_queue()");
    bstore_wire_begin_array(wire, "throttled");
    for (int reason = 0; reason < THROTTLE_COUNT; reason++)
        if (cell->clocks.throttled[reason])
            bstore_wire_put_text(wire, NULL, REASONS[reason]);
    bstore_wire_end_array(wire);
}

static void send_outcome(Wire *wire, const CellState *cell) {
    if (is_skipped_or_failed(cell)) {
        bstore_wire_begin_message(wire, cell->skip_reason ? "skipped" : "failed");
        bstore_wire_put_text(wire, "reason",
                             cell->skip_reason ? cell->skip_reason : cell->fail_reason);
        bstore_wire_send(wire);
        return;
    }
    bstore_wire_begin_message(wire, "done");
    if (cell->check.was_made)
        put_check(wire, &cell->check);
    put_device_state(wire, cell);
    bstore_wire_begin_object(wire, "metrics");
    put_diagnostic(wire, "peak_device_bytes", (double)cell->peak_device_bytes, "bytes", "lower");
    put_diagnostic(wire, "core_clock", cell->clocks.core_hz, "Hz", "higher");
    put_diagnostic(wire, "memory_clock", cell->clocks.memory_hz, "Hz", "higher");
    for (size_t i = 0; i < cell->metric_count; i++) {
        const CustomMetric *metric = &cell->metrics[i];
        bstore_wire_begin_object(wire, metric->name);
        bstore_wire_put_number(wire, "value", metric->value);
        bstore_wire_put_text(wire, "unit", metric->unit);
        bstore_wire_put_text(wire, "better",
                             metric->better == BSTORE_HIGHER_IS_BETTER ? "higher" : "lower");
        bstore_wire_end_object(wire);
    }
    bstore_wire_end_object(wire);
    bstore_wire_send(wire);
}

/* Returns a new state for the cell that the request names. Ends the program if there is no such
 * cell, which means that the program declared other benchmarks when it was listed. */
static CellState find_cell(const char *request) {
    const char *name = bstore_wire_find(request, "benchmark");
    const bstore_benchmark *benchmark = bstore_first_benchmark();
    while (benchmark && !bstore_wire_equals(name, benchmark->name))
        benchmark = benchmark->next;
    if (!benchmark)
        bstore_die("the benchmark is gone; declare the same ones on every start");

    const char *params = bstore_wire_find(request, "params");
    size_t index = 0;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const DeclaredAxis *axis = &benchmark->axes[i];
        const char *value = bstore_wire_find(params, axis->name);
        size_t position = 0;
        while (position < axis->count && !bstore_wire_equals(value, axis->values[position]))
            position++;
        if (position == axis->count)
            bstore_die("axis \"%s\" has changed; declare the same values on every start",
                       axis->name);
        index = index * axis->count + position;
    }
    return bstore_describe_cell(benchmark, index);
}

static void run_requested_cell(Wire *wire) {
    CellState cell = find_cell(wire->line);
    const char *check = bstore_wire_find(wire->line, "check");
    cell.checking = check && *check == 't'; /* JSON's true */
    const char *stages = bstore_wire_find(wire->line, "stages");
    if (bstore_wire_equals(stages, "aggregate"))
        cell.stage_mode = STAGES_AGGREGATE;
    else if (bstore_wire_equals(stages, "exact"))
        cell.stage_mode = STAGES_EXACT;
    SampleRequest request = {.wire = wire};
    bstore_run_cell(&cell, bstore_serve_samples, &request);
    bstore_clear_sample_request(&request);
    send_outcome(wire, &cell);
    bstore_clear_cell(&cell);
}

int bstore_worker_main(const char *compiler, bool optimised) {
    Wire wire = bstore_wire_open();
    bstore_wire_begin_message(&wire, "hello");
    bstore_wire_put_number(&wire, "protocol", PROTOCOL_VERSION);
    bstore_wire_send(&wire);

    if (!bstore_wire_receive(&wire))
        bstore_die("bstore sent no request");
    if (is_request(&wire, "list"))
        send_suite(&wire, compiler, optimised);
    else if (is_request(&wire, "start"))
        run_requested_cell(&wire);
    else
        bstore_die("unknown request; link this program with a newer libbstore");
    bstore_wire_close(&wire);
    return EXIT_SUCCESS;
}
