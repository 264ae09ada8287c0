/* An instrument wraps each round of a run, to learn something other than plain timings. It may
 * change how the round's process is started, and it may rewrite what the round gave.
 *
 * Instruments work with every kind of benchmark. A new one is a file in this folder that fills in
 * an Instrument, and an option that puts it in MeasureSettings. */
#pragma once

#include "worker/round.h"

/* How the measured process of a round is started, beyond the benchmark's own command. */
typedef struct {
    ExecEnv env;
    GStrv wrapper; /* a tool and its arguments, which go before the command; NULL for none */
    const char *stage_mode; /* the mode of --stages that is sent to a worker */
} ProcessSetup;

typedef struct Instrument Instrument;
struct Instrument {
    const char *name;

    /* Records in a new run that it is measured with this instrument. The mark must be one that
     * run_is_instrumented() knows, or --skip-existing would take the run for an ordinary one. */
    void (*mark_run)(const Instrument *self, Run *run);

    /* Is called before each round, and before a cell's check. The setup owns what is put in it. */
    void (*before_round)(const Instrument *self, ProcessSetup *setup);

    /* Is called for each round that gave values, just before its results are recorded. The setup is
     * the one that before_round() filled in. */
    void (*after_round)(const Instrument *self, const ProcessSetup *setup, Round *round);
};
