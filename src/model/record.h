/* The record: a run and its results. Whatever measures makes these; whatever reports reads them.
 * Each enum has a NULL-terminated list of the names that it goes by in JSON. The store keeps the
 * numbers, so new members go last. */
#pragma once

#include "model/benchmark.h"

#define METRIC_TIME "time"
#define METRIC_PEAK_RSS "peak_rss"
#define METRIC_STAGE "stage:" /* starts the name of each metric of `run --stages` */

typedef enum { STATUS_OK, STATUS_SKIPPED, STATUS_FAILED, STATUS_TIMEOUT, STATUS_INCORRECT } Status;
enum { STATUS_COUNT = STATUS_INCORRECT + 1 };
extern const char *const STATUS_NAMES[];

/* Failed, timed out or incorrect. */
bool status_is_failure(Status status);

typedef enum {
    QUALIFICATION_UNVALIDATED, /* no check was made */
    QUALIFICATION_VALIDATED,
    QUALIFICATION_INHERITED,  /* a smaller size was validated */
    QUALIFICATION_UNQUALIFIED /* the timing was kept although the check failed */
} Qualification;
extern const char *const QUALIFICATION_NAMES[];

typedef enum { SOURCE_VERIFIED, SOURCE_ASSERTED, SOURCE_DIRTY, SOURCE_IMPORTED } Source;
extern const char *const SOURCE_NAMES[];

typedef enum { BETTER_LOWER, BETTER_HIGHER } Better;
extern const char *const BETTER_NAMES[];

typedef enum {
    ROLE_PRIMARY,   /* judged by comparisons */
    ROLE_DERIVED,   /* the time again, in terms of the declared work */
    ROLE_DIAGNOSTIC /* explains a result, such as the time of set-up */
} Role;
extern const char *const ROLE_NAMES[];

typedef struct {
    char *name;
    char *unit; /* as units_normalise() spells it */
    Better better;
    Role role;
} Metric;

void metric_copy(Metric *to, const Metric *from);
void metric_clear(Metric *metric);

/* By role, and in each time first. */
int metric_order(const Metric *a, const Metric *b);

typedef struct {
    double mean;
    double variance;
} Moments;

/* What is known of a result without its samples. Whatever is unknown is NaN. */
typedef struct {
    double value;     /* the median */
    double low, high; /* its 95% interval */
    guint rounds;
    Moments linear;    /* of the round medians */
    Moments log;       /* of their logarithms, when all are positive */
    bool is_described; /* it came without rounds, so its moments follow from value and variance */
} Summary;

extern const Summary NO_SUMMARY;

/* A summary is stored and hashed without what follows from the rest, and completed when read. */
Summary summary_reduce(Summary summary);
Summary summary_complete(Summary summary);

typedef struct Run Run;

typedef struct {
    const Run *run; /* set when a run takes the result */
    Cell *cell;
    Metric metric;
    Status status;
    char *reason; /* for every status but ok */
    Qualification qualification;
    bool smoke;
    Summary summary;
    GArray *samples;     /* double, round after round */
    GArray *round_sizes; /* guint32 */
    /* An object of what else is known, such as "iterations" and "check"; see docs/output.md. */
    cJSON *details;
    /* A baseline keeps how much the value varied from run to run. Other results have all zeros. */
    struct {
        double deviation; /* the standard deviation of the runs' values */
        double runs;      /* how many runs that rests on */
    } between_runs;
} Result;

Result *result_new(Cell *cell, const Metric *metric);

/* The one result of a cell that gave no values. */
Result *result_new_status(Cell *cell, Status status, const char *reason);

void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
GPtrArray *result_array_new(void);

/* Whether a change of its value may fail a gate: a primary metric, and no smoke test. */
bool result_is_gating(const Result *result);

void result_add_round(Result *result, const double *samples, guint count);

/* The order for display: by context, cell and metric. */
int result_order(const Result *a, const Result *b);

/* For hash tables of results: the same metric of the same cell in the same context. */
guint series_hash(gconstpointer result);
gboolean series_equal(gconstpointer a, gconstpointer b);

typedef struct {
    char *machine;
    char *device;
    char *environment;
} Context;

/* Copies the names. */
Context context_of(const char *machine, const char *device, const char *environment);
void context_clear(Context *context);
void context_free(Context *context);

int context_order(const Context *a, const Context *b);

/* "cpu:amd-epyc on host-gpu, environment default" */
char *context_label(const Context *context);

#define PURPOSE_RUN "run"
#define PURPOSE_CONTINUOUS "continuous"
#define PURPOSE_CALIBRATE "calibrate"
#define PURPOSE_FIND "find"
#define PURPOSE_IMPORT "import"

/* The device of a run whose build failed. */
#define NO_DEVICE "none"

/* That of imported results whose file names none. */
#define UNKNOWN_DEVICE "unknown"

#define DEFAULT_ENVIRONMENT "default"

/* Results of one context and commit. */
struct Run {
    char *id;         /* a UUID, the same in every store */
    char *invocation; /* shared by the runs of one command */
    char *purpose;
    Context context;
    char *commit;
    char *diff; /* the hash of a dirty tree's changes, else NULL */
    Source source;
    gint64 started; /* microseconds since 1970 */
    bool partial;   /* it was interrupted */
    char *partner;  /* the id of the run that was measured beside it; the old side started first */
    char *failure;  /* why it did not build, with the build's output; it then has no results */
    gint64 row;     /* in the store that it was read from */
    char *sha256;   /* its digest, where that is known */
    cJSON *provenance;
    GPtrArray *results; /* Result */
};

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
GPtrArray *run_array_new(void);

/* Whether they measured the same code. */
bool run_same_revision(const Run *a, const Run *b);

/* Whether they were measured beside each other. */
bool run_is_partner(const Run *a, const Run *b);

/* Takes the result. */
void run_add(Run *run, Result *result);
