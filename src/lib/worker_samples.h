/* The worker's answers to the requests "sample" and "short_samples", which docs/formats.md defines.
 */
#pragma once

#include "lib/cell.h"
#include "lib/controls.h"
#include "lib/wire.h"

#pragma GCC visibility push(hidden)

/* One short sample, and the reading of the controls that followed it. */
typedef struct {
    double seconds, lost, chain, wide;
} ShortSampleRow;

/* The request that is being answered. Only `wire` needs to be set at first. */
typedef struct {
    Wire *wire;
    uint64_t iterations;
    bool reports_usage; /* the reply to "sample" is to say what the thread did meanwhile */
    Controls controls;
    ShortSampleRow *rows; /* NULL unless short samples are being taken */
    size_t rows_done, rows_wanted;
} SampleRequest;

/* The worker's SampleController, whose data is a SampleRequest. It sends bstore the times that it
 * asked for, and waits for the next request. */
uint64_t bstore_serve_samples(CellState *cell, double seconds);

/* Frees the rows of a request that the benchmark cut short. */
void bstore_clear_sample_request(SampleRequest *request);

#pragma GCC visibility pop
