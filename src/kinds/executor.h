/* An executor takes one round of one cell: it starts a process and collects its samples. Each kind
 * of benchmark names its executor. Which cell runs when, and for how long, is decided in
 * src/measure, which knows nothing else about the kinds. */
#pragma once

#include "instruments/profiler.h"
#include "kinds/benchmark_list.h"
#include "worker/fork_pool.h"

/* All that an executor needs to know about the round that it is to take. */
typedef struct {
    const SuiteBenchmark *declared;
    const char *environment; /* its name, for placeholders */
    const char *backend;     /* of the device */
    const char *scratch;     /* a folder for the executor's own files */
    GStrv argv;              /* the benchmark's command, with its placeholders filled in */
    ProcessSetup setup;      /* pinned to the device, and changed by any instrument */
    ForkPool *fork_pool;     /* borrowed; NULL unless the round may be a fork */
    /* For cells that one process measures together: a BenchmarkEntry -> a GPtrArray of what its
     * executions have given so far. It is borrowed, and NULL if the round is to share nothing. */
    GHashTable *executions;
} RoundContext;

void round_context_clear(RoundContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoundContext, round_context_clear)

/* Returns the command to start for a round: any instrument's wrapper, and then the benchmark's own.
 */
GStrv round_context_command(const RoundContext *context);

/* How a cell is sampled. The scheduler sets the first seven members, which an executor heeds as far
 * as it controls the sampling. The executor keeps the others up to date, and finds them again in
 * the cell's next round. */
typedef struct {
    guint samples;           /* in each round */
    guint warm_ups;          /* samples that a worker takes before those, and discards */
    bool has_brief_warm_ups; /* once the iterations are known, a warm-up has only a part of them */
    double sample_seconds;   /* the length of a sample that calibration aims at */
    double round_seconds;    /* for warm-ups and samples; a round takes fewer rather than overrun */
    /* All cells of a run share these, and an executor may lower the floor. It is NULL for plain
     * sampling. */
    CrowdingLevels *levels;
    guint plain_pairs; /* how many more pairs are to take a plain sample too */

    guint64 iterations;    /* in each sample; 0 until the first round has calibrated them */
    double sample_cost;    /* the seconds that the latest sample took, untimed parts included */
    double extra_seconds;  /* that short samples added to the latest round */
    double call_seconds;   /* the least that one call has cost in a round with short samples */
    guint executions_used; /* of those in the context */
    bool has_run; /* a process of the cell has run, if only for its check, and warmed the caches */
    bool was_cut; /* some round took fewer warm-ups or samples, to stay in time */
} SamplingPlan;

/* How long a plain sample lasts, in an ordinary round and beside a pair's short samples. */
#define PLAIN_SAMPLE_SECONDS 0.01

/* Short samples may add this share to the time of a round, and by default to that of a run. */
#define MAX_EXTRA_SHARE 0.85

/* One build's part in a pair of rounds. */
typedef struct {
    const RoundContext *context;
    SamplingPlan *sampling;
    Round *round;
} PairSide;

/* Gives both sides the smaller of their numbers of iterations. A sample's fixed cost, such as
 * filling the caches again, would otherwise weigh more on one side in every pair. */
void equalise_iterations(const PairSide sides[2]);

/* Each function leaves in the round either at least one sample of METRIC_TIME, or a failure. */
typedef struct {
    guint default_rounds;

    /* Calls the benchmark as few times as will give one sample, for --quick. With `check` it also
     * checks the output and sets the round's `check`; it may then leave no sample. */
    void (*call_once)(const RoundContext *context, bool check, Round *round);

    /* Takes a whole round: warm-ups, and then the samples. */
    void (*measure)(const RoundContext *context, SamplingPlan *sampling, Round *round);

    /* Takes an extra round, which has only `short_samples` to keep, of a cell whose earlier round
     * had some. This is NULL for an executor that takes none. */
    void (*measure_short)(const RoundContext *context, SamplingPlan *sampling, Round *round);

    /* Takes a round of each side, with both processes alive and their samples interleaved. The
     * first side starts first. When one side fails, the other's round is left unfinished. This is
     * NULL for an executor whose processes cannot be interleaved. */
    void (*measure_together)(const PairSide sides[2]);

    /* Calls the benchmark so often in one process, for the profiler that the context wraps it in.
     * Any samples that it leaves mean nothing. */
    void (*repeat)(const RoundContext *context, Repetition *repetition, Round *round);

    /* Returns a command that makes those calls by itself, with the terminal as it is, and adds to
     * the context's setup what that needs. A wrapper there goes before the user's tool.
     * `finish_by_hand`, if it is not NULL, then fails the round if the benchmark has reported a
     * failure. */
    GStrv (*by_hand)(RoundContext *context, const Repetition *repetition, Round *round);
    void (*finish_by_hand)(const RoundContext *context, Round *round);
} Executor;
