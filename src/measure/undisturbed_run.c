#include "measure/undisturbed_run.h"

#include "base/units.h"
#include "stats/descriptive.h"

#include <math.h>

/* A floor is remembered for this many runs after it was last seen. It is then forgotten, so that
 * one which this machine can no longer reach does no lasting harm. */
enum { REMEMBERED_RUNS = 10 };

/* A single round says nothing of how much the cell varies from process to process. */
enum { MIN_ROUNDS_KEPT = 2 };

/* A cell gets further rounds until the standard error of their mean is this share of it, or until
 * it has this many times the usual number. */
static const double WANTED_ERROR = 0.007;
enum { MAX_ROUNDS_FACTOR = 4 };

typedef struct {
    GArray *rounds; /* UndisturbedRound: those with enough samples, with `seconds` for one call */
    bool takes_short_samples;
    Sampling plain_reason;
} UndisturbedCell;

/* How many samples of one round were undisturbed, going by the floor that was known then. */
typedef struct {
    double floor;
    guint undisturbed, all;
} SampleCounts;

struct UndisturbedRun {
    double floor;
    GHashTable *cells; /* Cell -> UndisturbedCell */
    GArray *counts;    /* SampleCounts */
    bool is_calm;
};

static void undisturbed_cell_free(UndisturbedCell *cell) {
    g_array_unref(cell->rounds);
    g_free(cell);
}

/* A store that cannot be read gives no floor. It is reported when the run is written to it. */
static double remembered_floor(Store *store, const Context *context) {
    g_autoptr(GArray) readings =
        store ? store_recent_readings(store, context, REMEMBERED_RUNS, NULL) : NULL;
    double floor = INFINITY;
    for (guint i = 0; readings && i < readings->len; i++)
        floor = fmin(floor, g_array_index(readings, ControlReadings, i).floor);
    return floor;
}

UndisturbedRun *undisturbed_run_new(Store *store, const Context *context) {
    UndisturbedRun *run = g_new(UndisturbedRun, 1);
    *run = (UndisturbedRun){
        .floor = remembered_floor(store, context),
        .cells = g_hash_table_new_full(cell_hash, cell_equal, (GDestroyNotify)cell_unref,
                                       (GDestroyNotify)undisturbed_cell_free),
        .counts = g_array_new(FALSE, FALSE, sizeof(SampleCounts)),
    };
    return run;
}

void undisturbed_run_free(UndisturbedRun *run) {
    g_hash_table_unref(run->cells);
    g_array_unref(run->counts);
    g_free(run);
}

double *undisturbed_run_floor(UndisturbedRun *run) {
    return &run->floor;
}

static UndisturbedCell *find_or_add_cell(UndisturbedRun *run, Cell *cell) {
    UndisturbedCell *found = g_hash_table_lookup(run->cells, cell);
    if (!found) {
        found = g_new(UndisturbedCell, 1);
        *found = (UndisturbedCell){.rounds = g_array_new(FALSE, FALSE, sizeof(UndisturbedRound))};
        g_hash_table_insert(run->cells, cell_ref(cell), found);
    }
    return found;
}

void undisturbed_run_add(UndisturbedRun *run, const Round *round, bool is_extra) {
    const ShortSample *samples = (const ShortSample *)round->short_samples->data;
    guint count = round->short_samples->len;
    UndisturbedCell *cell = find_or_add_cell(run, round->cell);
    cell->takes_short_samples = count > 0;
    cell->plain_reason = round->plain_reason;
    if (count == 0)
        return;

    UndisturbedRound reduced = undisturbed_reduce(samples, count, run->floor);
    reduced.seconds /= (double)round->short_iterations;
    if (reduced.is_enough)
        g_array_append_val(cell->rounds, reduced);
    const SampleCounts counts = {.floor = run->floor, .undisturbed = reduced.count, .all = count};
    if (!is_extra)
        g_array_append_val(run->counts, counts);
    run->is_calm = short_sample_is_calm(&samples[count - 1], run->floor);
}

bool undisturbed_run_is_calm(const UndisturbedRun *run) {
    return run->is_calm;
}

/* Returns the cell's rounds that were picked by the present floor. `cell` may be NULL. */
static GArray *valid_rounds(const UndisturbedRun *run, const UndisturbedCell *cell) {
    GArray *valid = g_array_new(FALSE, FALSE, sizeof(UndisturbedRound));
    for (guint i = 0; cell && i < cell->rounds->len; i++) {
        const UndisturbedRound *round = &g_array_index(cell->rounds, UndisturbedRound, i);
        if (undisturbed_same_floor(round->floor, run->floor))
            g_array_append_vals(valid, round, 1);
    }
    undisturbed_add_excess((UndisturbedRound *)valid->data, valid->len);
    return valid;
}

guint undisturbed_run_count(const UndisturbedRun *run, const Cell *cell) {
    g_autoptr(GArray) rounds = valid_rounds(run, g_hash_table_lookup(run->cells, cell));
    return rounds->len;
}

static double relative_error_of_mean(const GArray *rounds) {
    g_autofree double *logarithms = g_new(double, rounds->len);
    for (guint i = 0; i < rounds->len; i++)
        logarithms[i] = log(undisturbed_at_clock(&g_array_index(rounds, UndisturbedRound, i), 1));
    return sqrt(stats_moments(logarithms, rounds->len).variance / rounds->len);
}

bool undisturbed_run_needs_round(const UndisturbedRun *run, const Cell *cell, guint wanted) {
    const UndisturbedCell *own = g_hash_table_lookup(run->cells, cell);
    if (!own || !own->takes_short_samples)
        return false;
    g_autoptr(GArray) rounds = valid_rounds(run, own);
    if (rounds->len < wanted)
        return true;
    return rounds->len < MAX_ROUNDS_FACTOR * wanted &&
           relative_error_of_mean(rounds) > WANTED_ERROR;
}

static double disturbed_share(const UndisturbedRun *run) {
    double undisturbed = 0, all = 0;
    for (guint i = 0; i < run->counts->len; i++) {
        const SampleCounts *counts = &g_array_index(run->counts, SampleCounts, i);
        if (undisturbed_same_floor(counts->floor, run->floor))
            undisturbed += counts->undisturbed;
        all += counts->all;
    }
    return all > 0 ? rint(1000 * (1 - undisturbed / all)) / 1000 : NAN;
}

ControlReadings undisturbed_run_readings(const UndisturbedRun *run) {
    g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) floors = g_array_new(FALSE, FALSE, sizeof(double));
    GHashTableIter cells;
    void *cell = NULL;
    g_hash_table_iter_init(&cells, run->cells);
    while (g_hash_table_iter_next(&cells, NULL, &cell)) {
        g_autoptr(GArray) rounds = valid_rounds(run, cell);
        for (guint i = 0; i < rounds->len; i++) {
            g_array_append_val(chains, g_array_index(rounds, UndisturbedRound, i).chain);
            g_array_append_val(floors, g_array_index(rounds, UndisturbedRound, i).crowding);
        }
    }

    /* The floor that is recorded is the typical reading and not the lowest, which would sink a
     * little with each run that remembers it. */
    bool has_rounds = chains->len > 0;
    return (ControlReadings){
        .disturbed = disturbed_share(run),
        .floor = has_rounds ? stats_median((double *)floors->data, floors->len) : NAN,
        .chain = has_rounds ? stats_median((double *)chains->data, chains->len) : NAN};
}

Result *undisturbed_run_finish_cell(const UndisturbedRun *run, const ControlReadings *readings,
                                    Result *time) {
    const UndisturbedCell *cell = g_hash_table_lookup(run->cells, time->cell);
    g_autoptr(GArray) valid = valid_rounds(run, cell);
    if (valid->len < MIN_ROUNDS_KEPT) {
        if (cell && (cell->takes_short_samples || cell->plain_reason != SAMPLING_PLAIN))
            result_set_sampling(time, cell->takes_short_samples ? SAMPLING_DISTURBED
                                                                : cell->plain_reason);
        return NULL;
    }
    result_set_sampling(time, SAMPLING_UNDISTURBED);

    const Metric metric = {
        .name = METRIC_UNDISTURBED_TIME, .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};
    Result *companion = result_new(time->cell, &metric);
    companion->status = time->status;
    companion->reason = g_strdup(time->reason);
    companion->qualification = time->qualification;
    companion->smoke = time->smoke;

    const UndisturbedRound *rounds = (const UndisturbedRound *)valid->data;
    bool follows_clock = undisturbed_follows_clock(rounds, valid->len);
    result_set_follows_clock(companion, follows_clock);
    for (guint i = 0; i < valid->len; i++) {
        double seconds =
            follows_clock ? undisturbed_at_clock(&rounds[i], readings->chain) : rounds[i].seconds;
        result_add_round(companion, &seconds, 1);
    }
    result_round_to_floats(companion);
    return companion;
}
