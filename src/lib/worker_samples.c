#include "lib/worker_samples.h"

#include "lib/region.h"
#include "lib/same_cpu.h"
#include "lib/util.h"

#include <stdlib.h>

enum { MAX_SHORT_SAMPLES = 1000 };

void bstore_clear_sample_request(SampleRequest *request) {
    free(request->rows);
    request->rows = NULL;
}

static void send_sample(SampleRequest *request, const CellState *cell, double seconds) {
    Wire *wire = request->wire;
    if (cell->is_profiled)
        bstore_region_end();
    bool has_usage = request->reports_usage && bstore_controls_read(&request->controls);
    bstore_wire_begin_message(wire, cell->phase == CELL_SETUP ? "ready" : "sample");
    bstore_wire_put_number(wire, "seconds", seconds);
    if (cell->is_profiled)
        bstore_wire_put_flag(wire, "profiled", true);
    if (cell->has_device_time)
        bstore_wire_put_number(wire, "device_seconds", cell->device_seconds);
    if (cell->stage_count > 0) {
        bstore_wire_begin_object(wire, "stages");
        for (size_t i = 0; i < cell->stage_count; i++)
            bstore_wire_put_number(wire, cell->stages[i].name, cell->stages[i].seconds);
        bstore_wire_end_object(wire);
    }
    if (has_usage) {
        bstore_wire_put_number(wire, "waits", request->controls.waits);
        bstore_wire_put_number(wire, "other_threads", request->controls.other_threads);
    }
    bstore_wire_send(wire);
}

static void add_row(SampleRequest *request, double seconds) {
    const Controls *controls = &request->controls;
    bstore_controls_read(&request->controls);
    request->rows[request->rows_done++] = (ShortSampleRow){.seconds = seconds,
                                                           .lost = controls->lost,
                                                           .chain = controls->chain,
                                                           .wide = controls->wide};
}

static void send_rows(SampleRequest *request) {
    Wire *wire = request->wire;
    bstore_wire_begin_message(wire, "short_samples");
    bstore_wire_begin_array(wire, "rows");
    for (size_t i = 0; i < request->rows_done; i++) {
        const ShortSampleRow *row = &request->rows[i];
        bstore_wire_begin_array(wire, NULL);
        bstore_wire_put_number(wire, NULL, row->seconds);
        bstore_wire_put_number(wire, NULL, row->lost);
        bstore_wire_put_number(wire, NULL, row->chain);
        bstore_wire_put_number(wire, NULL, row->wide);
        bstore_wire_end_array(wire);
    }
    bstore_wire_end_array(wire);
    bstore_wire_send(wire);
    bstore_clear_sample_request(request);
}

static uint64_t read_count(const Wire *wire, const char *key) {
    const char *value = bstore_wire_find(wire->line, key);
    return value ? (uint64_t)bstore_parse_number(value, NULL) : 0;
}

static bool read_flag(const Wire *wire, const char *key) {
    const char *value = bstore_wire_find(wire->line, key);
    return value && *value == 't'; /* JSON's true */
}

/* The first row has no sample, and holds the reading before the first one. */
static void begin_short_samples(SampleRequest *request) {
    uint64_t count = read_count(request->wire, "count");
    request->rows_wanted = 1 + (count < MAX_SHORT_SAMPLES ? count : MAX_SHORT_SAMPLES);
    request->rows_done = 0;
    request->rows = bstore_new((request->rows_wanted + 1) * sizeof(ShortSampleRow));
    add_row(request, 0);
}

/* Returns the iterations of the next sample, or 0 if bstore wants no more. */
static uint64_t receive_request(SampleRequest *request, CellState *cell) {
    Wire *wire = request->wire;
    cell->is_profiled = false;
    if (!bstore_wire_receive(wire))
        return 0;
    const char *type = bstore_wire_find(wire->line, "type");
    bool wants_short_samples = bstore_wire_equals(type, "short_samples");
    if (!wants_short_samples && !bstore_wire_equals(type, "sample"))
        return 0;

    move_to_same_cpu();
    request->iterations = read_count(wire, "iterations");

    /* A worker that reports no usage is not asked for short samples. With a cold cache, the
     * emptying of it would come between a sample and its controls. */
    request->reports_usage = read_flag(wire, "usage") && !cell->benchmark->wants_cold_cache;
    if (wants_short_samples)
        begin_short_samples(request);
    else if (request->reports_usage)
        bstore_controls_read(&request->controls);
    cell->is_profiled = read_flag(wire, "profile");
    if (cell->is_profiled)
        bstore_region_begin();
    return request->iterations;
}

uint64_t bstore_serve_samples(CellState *cell, double seconds) {
    SampleRequest *request = cell->controller_data;
    if (request->rows) {
        add_row(request, seconds);
        if (request->rows_done < request->rows_wanted)
            return request->iterations;
        send_rows(request);
    } else {
        send_sample(request, cell, seconds);
    }
    return receive_request(request, cell);
}
