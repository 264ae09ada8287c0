#include "history/retirement.h"

#include <math.h>

/* What the absence of a series from a commit's runs weighs, by how much of the suite they covered.
 */
static const guint WEIGHTS[] = {[EXTENT_PART] = 0, [EXTENT_UNKNOWN] = 1, [EXTENT_WHOLE] = 3};

/* A series is retired once its absence weighs this much, and more than so many times as much as the
 * longest from which it has returned. The latter spares a suite that runs only once a week. */
enum { RETIRING_WEIGHT = 3, LONGER_THAN_USUAL = 2 };

/* A branch's usual absences are judged by its own points, and this many before its fork. */
enum { POINTS_BEFORE_FORK = 20 };

struct Retirement {
    const Timeline *timeline;
    guint *totals; /* for each commit and context, the weight of all commits of its history */
};

static guint total_at(const Retirement *retirement, int commit_index, guint context) {
    gsize context_count = retirement->timeline->contexts->len;
    return commit_index == NO_COMMIT ? 0
                                     : retirement->totals[commit_index * context_count + context];
}

Retirement *retirement_new(const Timeline *timeline) {
    gsize context_count = timeline->contexts->len;
    Retirement *retirement = g_new(Retirement, 1);
    *retirement = (Retirement){.timeline = timeline,
                               .totals = g_new0(guint, timeline->commits->len * context_count)};
    for (guint i = 0; context_count > 0 && i < timeline->commits->len; i++) {
        const TimelineCommit *measured = timeline_commit(timeline, i);
        guint *totals = &retirement->totals[i * context_count];
        for (guint k = 0; k < measured->runs->len; k++) {
            const TimelineRun *run = &g_array_index(measured->runs, TimelineRun, k);
            totals[run->context] = MAX(totals[run->context], WEIGHTS[run->extent]);
        }
        for (guint context = 0; context < context_count; context++)
            totals[context] += total_at(retirement, measured->previous, context);
    }
    return retirement;
}

void retirement_free(Retirement *retirement) {
    g_free(retirement->totals);
    g_free(retirement);
}

/* Returns the weight of the commits after one, up to and including another. */
static guint weight_between(const Retirement *retirement, int after, int up_to, guint context) {
    return total_at(retirement, up_to, context) - total_at(retirement, after, context);
}

static guint longest_absence(const Retirement *retirement, const Series *series, guint branch) {
    const Timeline *timeline = retirement->timeline;
    guint first = points_before_fork(series->points, POINTS_BEFORE_FORK, timeline, branch);
    guint longest = 0;
    int last = NO_COMMIT;
    EACH_POINT_ON_BRANCH(point, series->points, first, timeline, branch) {
        int previous = timeline_commit(timeline, point->commit_index)->previous;
        if (last != NO_COMMIT)
            longest = MAX(longest, weight_between(retirement, last, previous, series->context));
        last = (int)point->commit_index;
    }
    return longest;
}

/* Returns the index of the last commit of a branch's history that has one of the points, or 0. */
static guint last_commit_of(const GArray *points, const Timeline *timeline, guint branch,
                            bool only_without_value) {
    guint after_tip = (guint)(timeline_branch(timeline, branch)->tip + 1);
    for (guint i = points_seek(points, after_tip); i-- > 0;) {
        const Point *point = point_at(points, i);
        if (timeline_is_on_branch(timeline, point->commit_index, branch))
            return only_without_value && !isnan(point->value) ? 0 : point->commit_index;
    }
    return 0;
}

SeriesEnd retirement_find_end(const Retirement *retirement, const Series *series, guint branch) {
    const Timeline *timeline = retirement->timeline;
    guint last = last_commit_of(series->points, timeline, branch, false);
    if (series->status_series) {
        guint without_value = last_commit_of(series->status_series->points, timeline, branch, true);
        last = MAX(last, without_value);
    }
    guint absence = weight_between(retirement, (int)last, timeline_branch(timeline, branch)->tip,
                                   series->context);
    bool is_retired = absence >= RETIRING_WEIGHT &&
                      absence > LONGER_THAN_USUAL * longest_absence(retirement, series, branch);
    return (SeriesEnd){.last_index = last, .is_retired = is_retired};
}
