#include "publish/suite_index.h"

#include "history/scan_plan.h"
#include "publish/data_file.h"

#include <math.h>

/* Changes are summed as integers in this unit, so that the order of the threads does not show. */
static const double LOG_UNIT = 1e-9;

/* What the series of one context did at one commit. */
typedef struct {
    gint64 change;  /* the sum over the series of the changes of their logarithms */
    guint measured; /* how many have a value here */
    guint entering; /* how many of those have their first here */
    guint leaving;  /* how many have their last here, and are retired */
} Tally;

struct SuiteIndex {
    const Timeline *timeline;
    GMutex mutex;
    Tally *tallies; /* see tally_at() */
};

static Tally *tally_at(const SuiteIndex *index, guint commit_index, guint context) {
    return &index->tallies[(gsize)context * index->timeline->commits->len + commit_index];
}

SuiteIndex *suite_index_new(const Timeline *timeline) {
    SuiteIndex *index = g_new(SuiteIndex, 1);
    gsize count = (gsize)timeline->commits->len * timeline->contexts->len;
    *index = (SuiteIndex){.timeline = timeline, .tallies = g_new0(Tally, count)};
    g_mutex_init(&index->mutex);
    return index;
}

void suite_index_free(SuiteIndex *index) {
    g_mutex_clear(&index->mutex);
    g_free(index->tallies);
    g_free(index);
}

/* The level of one series, which goes on unchanged wherever its values cannot be compared. */
typedef struct {
    const Point *last;
    double level;                   /* a logarithm */
    double offsets[EVIDENCE_COUNT]; /* from the values of each basis to the level, or NaN */
} Chain;

/* Returns by how much the point moves the level. */
static double chain_add(Chain *chain, const Point *point) {
    if (!chain->last ||
        g_strcmp0(chain->last->state->benchmark->version, point->state->benchmark->version) != 0)
        for (Evidence basis = 0; basis < EVIDENCE_COUNT; basis++)
            chain->offsets[basis] = NAN;
    double logarithm = log(point->value), before = chain->level;
    if (isnan(chain->offsets[point->basis]))
        chain->offsets[point->basis] = chain->level - logarithm;
    chain->level = logarithm + chain->offsets[point->basis];
    chain->last = point;
    return chain->level - before;
}

void suite_index_add(SuiteIndex *index, const BranchSeries *seen) {
    const Series *series = seen->series;
    if (!series_is_gating(series) || !series_key_holds_statuses(series->key))
        return;
    LOCK(&index->mutex);
    Chain chain = {0};
    Tally *last = NULL;
    EACH(const Point, point, seen->points) {
        if (!point_is_ok(point) || !(point->value > 0) || !isfinite(point->value))
            continue;
        bool is_first = !chain.last;
        double change = chain_add(&chain, point);
        if (timeline_commit(index->timeline, point->commit_index)->branch != seen->branch)
            continue;
        last = tally_at(index, point->commit_index, series->context);
        last->change += llround(change / LOG_UNIT);
        last->measured++;
        last->entering += is_first;
    }
    if (last && seen->end.is_retired)
        last->leaving++;
}

/* The index of one context once a commit has been counted. */
typedef struct {
    double level; /* its logarithm */
    guint count;  /* of the series that make it up */
} IndexState;

static void append_points(cJSON *points, const SuiteIndex *index, guint context) {
    const Timeline *timeline = index->timeline;
    g_autofree IndexState *states = g_new0(IndexState, timeline->commits->len);
    for (guint i = 0; i < timeline->commits->len; i++) {
        int previous = timeline_commit(timeline, i)->previous;
        IndexState *state = &states[i];
        if (previous != NO_COMMIT)
            *state = states[previous];
        const Tally *tally = tally_at(index, i, context);
        if (tally->measured == 0)
            continue;
        /* A branch may measure series that the main branch had retired before the fork. */
        state->count = MAX(state->count, tally->measured - tally->entering);
        state->level += LOG_UNIT * (double)tally->change / MAX(state->count, 1);
        state->count += tally->entering;

        cJSON *point = append_array(points);
        append_number(point, i);
        append_rounded(point, exp(state->level));
        append_number(point, tally->measured);
        append_number(point, state->count);
        state->count -= tally->leaving;
    }
}

cJSON *suite_index_to_json(const SuiteIndex *index) {
    cJSON *contexts = cJSON_CreateArray();
    for (guint context = 0; context < index->timeline->contexts->len; context++)
        append_points(append_array(contexts), index, context);
    return contexts;
}
