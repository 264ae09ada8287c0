#include "measure/undisturbed_run.h"

#include "base/units.h"
#include "stats/descriptive.h"
#include "stats/undisturbed.h"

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

/* A run keeps its rounds of the shared level only if this share of its samples was disturbed. */
static const double MIN_SHARE_FOR_SHARED = 0.3;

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
    CrowdingLevels levels;
    double usual_shared; /* the level of the latest run that had one, or INFINITY */
    CrowdingHistogram histogram;
    GHashTable *cells; /* Cell -> UndisturbedCell */
    GArray *counts;    /* SampleCounts */
    bool is_calm;
};

static void undisturbed_cell_free(UndisturbedCell *cell) {
    g_array_unref(cell->rounds);
    g_free(cell);
}

/* A store that cannot be read gives no levels. It is reported when the run is written to it. */
static CrowdingLevels remembered_levels(Store *store, const Context *context) {
    g_autoptr(GArray) readings =
        store ? store_recent_readings(store, context, REMEMBERED_RUNS, NULL) : NULL;
    CrowdingLevels levels = {.floor = INFINITY, .shared = INFINITY};
    for (guint i = 0; readings && i < readings->len; i++) {
        const ControlReadings *own = &g_array_index(readings, ControlReadings, i);
        levels.floor = fmin(levels.floor, own->floor);
        if (isinf(levels.shared))
            levels.shared = fmin(levels.shared, own->shared);
    }
    return levels;
}

UndisturbedRun *undisturbed_run_new(Store *store, const Context *context) {
    const CrowdingLevels levels = remembered_levels(store, context);
    UndisturbedRun *run = g_new(UndisturbedRun, 1);
    *run = (UndisturbedRun){
        .levels = levels,
        .usual_shared = levels.shared,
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

CrowdingLevels *undisturbed_run_levels(UndisturbedRun *run) {
    return &run->levels;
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

/* Returns how many of the round's samples are at the level. */
static guint add_at_level(UndisturbedCell *cell, const Round *round, const CrowdingLevels *levels,
                          LevelKind kind) {
    const GArray *samples = round->short_samples;
    UndisturbedRound reduced =
        undisturbed_reduce((const ShortSample *)samples->data, samples->len, levels, kind);
    reduced.seconds /= (double)round->short_iterations;
    if (reduced.is_enough)
        g_array_append_val(cell->rounds, reduced);
    return reduced.count;
}

void undisturbed_run_add(UndisturbedRun *run, const Round *round, bool is_extra) {
    const ShortSample *samples = (const ShortSample *)round->short_samples->data;
    guint count = round->short_samples->len;
    UndisturbedCell *cell = find_or_add_cell(run, round->cell);
    cell->takes_short_samples = count > 0;
    cell->plain_reason = round->plain_reason;
    if (count == 0)
        return;

    double floor = run->levels.floor;
    crowding_histogram_add(&run->histogram, samples, count);
    run->levels.shared = crowding_find_shared(&run->histogram, floor, run->usual_shared);
    add_at_level(cell, round, &run->levels, LEVEL_SHARED);
    const SampleCounts counts = {.floor = floor,
                                 .undisturbed =
                                     add_at_level(cell, round, &run->levels, LEVEL_FLOOR),
                                 .all = count};
    if (!is_extra)
        g_array_append_val(run->counts, counts);
    run->is_calm = short_sample_is_at(&samples[count - 1], floor);
}

bool undisturbed_run_is_calm(const UndisturbedRun *run) {
    return run->is_calm;
}

/* Returns the cell's rounds that were picked at a level. `cell` may be NULL. */
static GArray *rounds_at(const UndisturbedCell *cell, double level) {
    GArray *valid = g_array_new(FALSE, FALSE, sizeof(UndisturbedRound));
    for (guint i = 0; cell && i < cell->rounds->len; i++) {
        const UndisturbedRound *round = &g_array_index(cell->rounds, UndisturbedRound, i);
        if (crowding_same_level(round->level, level))
            g_array_append_vals(valid, round, 1);
    }
    undisturbed_add_rare_costs((UndisturbedRound *)valid->data, valid->len);
    return valid;
}

RoundCounts undisturbed_run_count(const UndisturbedRun *run, const Cell *cell) {
    const UndisturbedCell *own = g_hash_table_lookup(run->cells, cell);
    g_autoptr(GArray) undisturbed = rounds_at(own, run->levels.floor);
    g_autoptr(GArray) shared = rounds_at(own, run->levels.shared);
    return (RoundCounts){.undisturbed = undisturbed->len, .shared = shared->len};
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
    g_autoptr(GArray) rounds = rounds_at(own, run->levels.floor);
    if (rounds->len < MAX(wanted, MIN_ROUNDS_KEPT))
        return true;
    return rounds->len < MAX_ROUNDS_FACTOR * wanted &&
           relative_error_of_mean(rounds) > WANTED_ERROR;
}

static double disturbed_share(const UndisturbedRun *run) {
    double undisturbed = 0, all = 0;
    for (guint i = 0; i < run->counts->len; i++) {
        const SampleCounts *counts = &g_array_index(run->counts, SampleCounts, i);
        if (crowding_same_level(counts->floor, run->levels.floor))
            undisturbed += counts->undisturbed;
        all += counts->all;
    }
    return all > 0 ? rint(1000 * (1 - undisturbed / all)) / 1000 : NAN;
}

/* Returns the median crowding of the run's rounds at a level, or NaN, and adds their readings of
 * the chain to `chains`. The floor is recorded as this typical reading, and not as the lowest,
 * which would sink a little with each run that remembers it. */
static double typical_reading(const UndisturbedRun *run, double level, GArray *chains) {
    g_autoptr(GArray) crowdings = g_array_new(FALSE, FALSE, sizeof(double));
    GHashTableIter cells;
    void *cell = NULL;
    g_hash_table_iter_init(&cells, run->cells);
    while (g_hash_table_iter_next(&cells, NULL, &cell)) {
        g_autoptr(GArray) rounds = rounds_at(cell, level);
        for (guint i = 0; i < rounds->len; i++) {
            g_array_append_val(chains, g_array_index(rounds, UndisturbedRound, i).chain);
            g_array_append_val(crowdings, g_array_index(rounds, UndisturbedRound, i).crowding);
        }
    }
    return crowdings->len > 0 ? stats_median((double *)crowdings->data, crowdings->len) : NAN;
}

ControlReadings undisturbed_run_readings(const UndisturbedRun *run) {
    g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(double));
    ControlReadings readings = {.disturbed = disturbed_share(run), .shared = NAN};
    readings.floor = typical_reading(run, run->levels.floor, chains);
    if (readings.disturbed >= MIN_SHARE_FOR_SHARED)
        readings.shared = typical_reading(run, run->levels.shared, chains);
    readings.chain = chains->len > 0 ? stats_median((double *)chains->data, chains->len) : NAN;
    return readings;
}

static Result *make_companion(const Result *time, const char *name, const GArray *rounds,
                              double chain) {
    const Metric metric = {.name = (char *)name, .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};
    Result *companion = result_new(time->cell, &metric);
    companion->status = time->status;
    companion->reason = g_strdup(time->reason);
    companion->qualification = time->qualification;
    companion->smoke = time->smoke;

    bool follows_clock =
        undisturbed_follows_clock((const UndisturbedRound *)rounds->data, rounds->len);
    result_set_follows_clock(companion, follows_clock);
    for (guint i = 0; i < rounds->len; i++) {
        const UndisturbedRound *round = &g_array_index(rounds, UndisturbedRound, i);
        double seconds = follows_clock ? undisturbed_at_clock(round, chain) : round->seconds;
        result_add_round(companion, &seconds, 1);
    }
    result_round_to_floats(companion);
    return companion;
}

GPtrArray *undisturbed_run_finish_cell(const UndisturbedRun *run, const ControlReadings *readings,
                                       Result *time) {
    GPtrArray *companions = result_array_new();
    const UndisturbedCell *cell = g_hash_table_lookup(run->cells, time->cell);
    if (!cell)
        return companions;
    Sampling sampling = cell->takes_short_samples ? SAMPLING_DISTURBED : cell->plain_reason;

    g_autoptr(GArray) shared = rounds_at(cell, run->levels.shared);
    if (shared->len >= MIN_ROUNDS_KEPT && !isnan(readings->shared)) {
        g_ptr_array_add(companions,
                        make_companion(time, METRIC_SHARED_CORE_TIME, shared, readings->chain));
        sampling = SAMPLING_SHARED_CORE;
    }
    g_autoptr(GArray) undisturbed = rounds_at(cell, run->levels.floor);
    if (undisturbed->len >= MIN_ROUNDS_KEPT) {
        g_ptr_array_add(companions, make_companion(time, METRIC_UNDISTURBED_TIME, undisturbed,
                                                   readings->chain));
        sampling = SAMPLING_UNDISTURBED;
    }
    if (sampling != SAMPLING_PLAIN)
        result_set_sampling(time, sampling);
    return companions;
}
