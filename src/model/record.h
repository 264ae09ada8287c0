/* The central types: a run and its results. Measuring and importing make them, the store keeps
 * them, and the reports read them.
 *
 * Each enum has an array of the names that its members have in JSON, followed by NULL. The store
 * keeps the numbers, so a new member must go last. A function that orders two things returns a
 * negative number, zero or a positive number, as strcmp() does. */
#pragma once

#include "model/benchmark.h"

#define METRIC_TIME "time"
#define METRIC_PEAK_RSS "peak_rss"
#define METRIC_DEVICE_TIME "device_time"
/* These three are the time again, sampled in another way; see model/sampling.h. */
#define METRIC_UNDISTURBED_TIME "undisturbed_time"
#define METRIC_SHARED_CORE_TIME "shared_core_time"
#define METRIC_PLAIN_TIME "plain_time"
#define METRIC_STAGE "stage:" /* starts the name of each metric of `run --stages` */

/* How the measuring of a cell ended. Only STATUS_OK comes with a value. */
typedef enum { STATUS_OK, STATUS_SKIPPED, STATUS_FAILED, STATUS_TIMEOUT, STATUS_INCORRECT } Status;
enum { STATUS_COUNT = STATUS_INCORRECT + 1 };
extern const char *const STATUS_NAMES[];

/* Whether the cell failed, timed out or was incorrect. A skip is no failure. */
bool status_is_failure(Status status);

/* What is known about the correctness of a cell's output. */
typedef enum {
    QUALIFICATION_UNVALIDATED, /* no check was made */
    QUALIFICATION_VALIDATED,
    QUALIFICATION_INHERITED,  /* a smaller size was validated */
    QUALIFICATION_UNQUALIFIED /* the timing was kept although the check failed */
} Qualification;
extern const char *const QUALIFICATION_NAMES[];

/* How bstore knows which code a run measured. */
typedef enum {
    SOURCE_VERIFIED, /* it built the commit itself, or found the checkout clean */
    SOURCE_ASSERTED, /* the user named the commit */
    SOURCE_DIRTY,    /* the checkout had uncommitted changes */
    SOURCE_IMPORTED  /* the results came from another tool's file */
} Source;
extern const char *const SOURCE_NAMES[];

/* The direction in which a metric improves. */
typedef enum { BETTER_LOWER, BETTER_HIGHER } Better;
extern const char *const BETTER_NAMES[];

/* What a metric is for. */
typedef enum {
    ROLE_PRIMARY,   /* judged by comparisons */
    ROLE_DERIVED,   /* the time again, in terms of the declared work */
    ROLE_DIAGNOSTIC /* explains a result, such as the time of set-up */
} Role;
extern const char *const ROLE_NAMES[];

/* A quantity that is measured of a cell, such as its time. */
typedef struct {
    char *name;
    char *unit; /* as units_normalise() spells it */
    Better better;
    Role role;
} Metric;

/* Fills `to` with a deep copy, without freeing what it held. */
void metric_copy(Metric *to, const Metric *from);

/* Frees the metric's texts. */
void metric_clear(Metric *metric);

/* Orders metrics by role. Within a role, the time comes first and the others follow by name. */
int metric_order(const Metric *a, const Metric *b);

/* The mean and the sample variance of some values. */
typedef struct {
    double mean;
    double variance;
} Moments;

/* What is known of a result without its samples. Whatever is unknown is NaN. */
typedef struct {
    double value;     /* the median of all samples */
    double low, high; /* its 95% interval */
    guint rounds;
    Moments linear;     /* of the rounds' values, which are their medians */
    Moments log;        /* of their logarithms, when all are positive */
    bool lacks_samples; /* it came without samples; its moments derive from value and variance */
} Summary;

/* The summary of a result without a value: no rounds, and NaN for all else. */
extern const Summary NO_SUMMARY;

/* Returns the summary that the samples would have if each were multiplied by a positive factor. */
Summary summary_scale(Summary summary, double factor);

/* Returns the summary as it is stored and hashed. Where it `lacks_samples`, the moments that can be
 * derived from the rest become NaN. */
Summary summary_strip_derived(Summary summary);

/* Undoes summary_strip_derived(). A summary that has a value but no mean is marked `lacks_samples`,
 * and gets the derived moments. */
Summary summary_complete(Summary summary);

typedef struct Run Run;

/* One metric of one cell in one run. It owns all that it points to but the run, and holds a
 * reference to its cell. */
typedef struct {
    const Run *run; /* set when a run takes the result */
    Cell *cell;
    Metric metric;
    Status status;
    char *reason; /* why it has this status; with STATUS_OK, see model/implausible.h */
    Qualification qualification;
    bool smoke; /* the cell is declared too small to judge speed by */
    Summary summary;
    GArray *samples;     /* double, round after round */
    GArray *round_sizes; /* guint32, the number of samples in each round */
    /* An object of what else is known, such as "iterations" and "check"; see docs/output.md. */
    cJSON *details;
    /* A baseline keeps how much the value varied from run to run. Other results have all zeros. */
    struct {
        double deviation; /* the standard deviation of the runs' values */
        double runs;      /* how many runs that rests on */
    } between_runs;
    /* The ids of rows in the store from which it was loaded, or 0; see store/scan.h. */
    guint series_key_id, state_id;
} Result;

/* Returns a result with STATUS_OK, a copy of the metric, and no samples or summary yet. */
Result *result_new(Cell *cell, const Metric *metric);

/* Returns the single result that stands for a cell without values. Its metric is the time, and it
 * copies the reason. */
Result *result_new_status(Cell *cell, Status status, const char *reason);

/* Frees a result that no run or array owns. */
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* Returns an empty array that owns its results. */
GPtrArray *result_array_new(void);

/* Whether a change of its value may fail a gate: its metric is primary, and it is no smoke cell. */
bool result_is_gating(const Result *result);

/* Appends the samples of one round. It does not update the summary. */
void result_add_round(Result *result, const double *samples, guint count);

/* Rounds the samples to the seven digits of a float, which the store keeps in half the space. It is
 * for readings of a clock, and does not update the summary. */
void result_round_to_floats(Result *result);

/* Orders results, which must belong to runs, for display: by context, cell and metric. */
int result_order(const Result *a, const Result *b);

/* For hash tables of results that belong to runs. Two are equal if they are of one series: the same
 * metric of the same cell in the same context. */
guint series_hash(gconstpointer result);
gboolean series_equal(gconstpointer a, gconstpointer b);

/* Where results were measured. Only results of one context form a history. */
typedef struct {
    char *machine;
    char *device;
    char *environment;
} Context;

/* Returns a context with copies of the names. */
Context context_of(const char *machine, const char *device, const char *environment);

/* Frees the names. */
void context_clear(Context *context);

/* Frees the names, and the allocated context itself. */
void context_free(Context *context);

/* Orders contexts by machine, device and environment, none of which may be NULL. */
int context_order(const Context *a, const Context *b);

/* Returns a new text such as "cpu:amd-epyc on host-gpu, environment default". */
char *context_label(const Context *context);

/* A run's purpose is the command that recorded it. */
#define PURPOSE_RUN "run"
#define PURPOSE_CONTINUOUS "continuous"
#define PURPOSE_CALIBRATE "calibrate"
#define PURPOSE_FIND "find"
#define PURPOSE_SETTLE "settle"
#define PURPOSE_IMPORT "import"

/* The device of a run whose build failed. */
#define NO_DEVICE "none"

/* The device of imported results whose file names none. */
#define UNKNOWN_DEVICE "unknown"

/* The environment of a project that declares none. */
#define DEFAULT_ENVIRONMENT "default"

/* The results that one command recorded for one revision in one context. A run owns all that it
 * points to. */
struct Run {
    char *id;         /* a UUID, the same in every store */
    char *invocation; /* shared by the runs of one command */
    char *purpose;
    Context context;
    char *commit;
    char *diff; /* the hash of a dirty tree's changes, else NULL */
    Source source;
    gint64 started;     /* microseconds since 1970 */
    bool partial;       /* it was interrupted */
    char *partner;      /* the id of the other run of its pairing, or NULL */
    char *failure;      /* why it did not build, with the build's output; it then has no results */
    gint64 row;         /* its row id in the store that it was read from */
    char *sha256;       /* its digest, where that is known */
    cJSON *provenance;  /* the circumstances of the run; see model/run_facts.h */
    GPtrArray *results; /* Result */
    /* The SHA-256 of each profile that it has loaded -> the folded text; see model/profile.h. It is
     * NULL while there is none. */
    GHashTable *profiles;
};

/* Returns a run with an empty array of results, and zero or NULL in all other fields. */
Run *run_new(void);

/* Frees the run and its results. */
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Returns an empty array that owns its runs. */
GPtrArray *run_array_new(void);

/* Whether two runs measured the same commit with the same uncommitted changes, if any. */
bool run_same_revision(const Run *a, const Run *b);

/* Whether the run is stamped later than `now` by more than clocks usually differ. */
bool run_is_stamped_ahead(const Run *run, gint64 now);

/* Whether two runs are the sides of one pairing. */
bool run_is_partner(const Run *a, const Run *b);

/* Adds a result to the run, which takes it and becomes its `run`. */
void run_add(Run *run, Result *result);
