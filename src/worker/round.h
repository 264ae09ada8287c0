/* What one process gave for a cell: values, or the reason why it gave none. */
#pragma once

#include "host/process.h"
#include "model/record.h"

typedef struct {
    Cell *cell;         /* borrowed; NULL when a worker is only asked for its list */
    GPtrArray *results; /* Result, each with the samples of this round */
    Status status;
    char *reason;
    char *output; /* what a process that failed had printed */
    cJSON *check; /* when one was made: "passed", and perhaps "error", "rtol" and "atol" */
    /* What a worker said of its round. The texts are interned. */
    GPtrArray *throttled; /* the reasons */
    const char *note;
    bool on_host;
} Round;

Round round_new(Cell *cell);
void round_clear(Round *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

/* NULL when the round has no sample of that metric. */
Result *round_find(const Round *round, const char *metric);

/* Adds a sample, and lends the result that holds it. */
Result *round_add(Round *round, const Metric *metric, double value);

/* Adds metrics given as {"name": {"value": 1, "unit": "ms", "better": "lower"}}. */
bool round_add_reported(Round *round, const Reader *reader, const cJSON *metrics);

/* Keeps the first trouble, with the output of `process` when there is one. Returns false. */
bool round_fail(Round *round, Status status, const Process *process, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The same for a wait of `seconds` on `subject` that ended without the answer wanted. */
bool round_fail_waiting(Round *round, Process *process, Wait wait, const char *subject,
                        double seconds);
