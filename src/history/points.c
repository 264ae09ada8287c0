#include "history/points.h"

#include "model/implausible.h"
#include "stats/descriptive.h"

#include <math.h>

const char *const EVIDENCE_NAMES[] = {"paired", "undisturbed", "shared core",
                                      "plain",  "short",       NULL};

Evidence evidence_of_metric(const Metric *metric) {
    if (!metric_is_picked_by_controls(metric))
        return EVIDENCE_PLAIN;
    return g_str_equal(metric->name, METRIC_UNDISTURBED_TIME) ? EVIDENCE_UNDISTURBED
                                                              : EVIDENCE_SHARED_CORE;
}

bool point_is_ok(const Point *point) {
    const ResultState *state = point->state;
    return state->status == STATUS_OK && !is_implausible(state->status, state->reason) &&
           !isnan(point->value);
}

guint points_seek(const GArray *points, guint commit_index) {
    guint low = 0, high = points->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (point_at(points, middle)->commit_index < commit_index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint points_next_on_branch(const GArray *points, guint index, const Timeline *timeline,
                            guint branch) {
    const Branch *own = timeline_branch(timeline, branch);
    while (index < points->len) {
        int commit_index = (int)point_at(points, index)->commit_index;
        if (timeline_is_on_branch(timeline, (guint)commit_index, branch))
            return index;
        if (commit_index > own->tip && commit_index > own->fork)
            break;
        bool is_between = commit_index > own->fork && commit_index < own->first;
        index = is_between ? points_seek(points, (guint)own->first) : index + 1;
    }
    return points->len;
}

guint points_before_fork(const GArray *points, guint count, const Timeline *timeline,
                         guint branch) {
    guint index = points_seek(points, (guint)(timeline_branch(timeline, branch)->fork + 1));
    while (index > 0 && count > 0)
        if (timeline_is_on_branch(timeline, point_at(points, --index)->commit_index, branch))
            count--;
    return index;
}

const Point *points_find(const GArray *points, guint commit_index) {
    guint index = points ? points_seek(points, commit_index) : 0;
    bool is_found =
        points && index < points->len && point_at(points, index)->commit_index == commit_index;
    return is_found ? point_at(points, index) : NULL;
}

static void add_point(PointsByEvidence *sorted, Point point, Evidence evidence) {
    point.evidence = point.basis = evidence;
    if (!sorted->of[evidence])
        sorted->of[evidence] = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_append_val(sorted->of[evidence], point);
}

static const PairedResult *paired_at(const GArray *paired, guint index) {
    return &g_array_index(paired, PairedResult, index);
}

/* A paired run samples some metrics, such as the time of a command, just as an ordinary one does.
 */
static void sort_current(const GArray *current, const GArray *paired, PointsByEvidence *sorted) {
    guint next = 0, paired_count = paired ? paired->len : 0;
    for (guint i = 0; i < current->len; i++) {
        const Point *point = point_at(current, i);
        bool is_short = false;
        for (; next < paired_count && paired_at(paired, next)->commit_index <= point->commit_index;
             next++)
            is_short = paired_at(paired, next)->commit_index == point->commit_index &&
                       paired_at(paired, next)->is_short;
        add_point(sorted, *point,
                  is_short && point->evidence == EVIDENCE_SHORT ? EVIDENCE_SHORT : EVIDENCE_PLAIN);
    }
}

/* Fitting the pairings */

static bool has_value_at(const GArray *current, int commit_index) {
    const Point *point =
        commit_index == NO_COMMIT ? NULL : points_find(current, (guint)commit_index);
    return point && point_is_ok(point);
}

/* Makes a point for each commit that has a ratio with another, and fits their levels. */
static void fit_levels(const GArray *current, const GArray *paired, PointsByEvidence *sorted) {
    g_autoptr(GArray) differences = g_array_new(FALSE, FALSE, sizeof(Difference));
    g_autofree bool *is_linked = g_new0(bool, current->len);
    for (guint i = 0; i < paired->len; i++) {
        const PairedResult *result = paired_at(paired, i);
        if (!has_value_at(current, result->reference) ||
            !has_value_at(current, (int)result->commit_index))
            continue;
        const Difference difference = {.from = (guint)result->reference,
                                       .to = result->commit_index,
                                       .difference = result->log_ratio,
                                       .margin = result->margin};
        g_array_append_val(differences, difference);
        is_linked[points_seek(current, difference.from)] =
            is_linked[points_seek(current, difference.to)] = true;
    }
    if (differences->len == 0)
        return;

    for (guint i = 0; i < current->len; i++)
        if (is_linked[i])
            add_point(sorted, *point_at(current, i), EVIDENCE_PAIRED);
    const GArray *nodes = sorted->of[EVIDENCE_PAIRED];
    for (guint i = 0; i < differences->len; i++) {
        Difference *difference = &g_array_index(differences, Difference, i);
        difference->from = points_seek(nodes, difference->from);
        difference->to = points_seek(nodes, difference->to);
    }
    sorted->fit =
        level_fit_new((const Difference *)differences->data, differences->len, nodes->len);
}

/* A value that was measured at a commit of the fit. */
typedef struct {
    guint component;
    Evidence basis;
    double offset; /* of its logarithm from the commit's level */
} Anchor;

static void add_anchor(GArray *anchors, const LevelFit *fit, guint node, Evidence basis,
                       double value) {
    const Anchor anchor = {.component = fit->components[node],
                           .basis = basis,
                           .offset = log(value) - fit->levels[node]};
    if (value > 0)
        g_array_append_val(anchors, anchor);
}

static int order_anchors(gconstpointer first, gconstpointer second) {
    const Anchor *a = first, *b = second;
    int order = order_numbers(a->component, b->component);
    return order != 0 ? order : order_numbers(a->basis, b->basis);
}

/* Returns the anchors by component, and in each with the best basis first. */
static GArray *list_anchors(const GArray *paired, const PointsByEvidence *sorted) {
    const GArray *nodes = sorted->of[EVIDENCE_PAIRED];
    GArray *anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    for (guint node = 0; node < nodes->len; node++) {
        for (Evidence basis = EVIDENCE_UNDISTURBED; basis < EVIDENCE_COUNT; basis++) {
            const Point *measured =
                points_find(sorted->of[basis], point_at(nodes, node)->commit_index);
            if (measured)
                add_anchor(anchors, sorted->fit, node, basis, measured->value);
        }
    }
    /* The plain samples of a pairing count where its commit has no ordinary run. */
    for (guint i = 0; i < paired->len; i++) {
        guint commit_index = paired_at(paired, i)->commit_index;
        if (points_find(nodes, commit_index) &&
            points_find(sorted->of[EVIDENCE_SHORT], commit_index))
            add_anchor(anchors, sorted->fit, points_seek(nodes, commit_index), EVIDENCE_PLAIN,
                       paired_at(paired, i)->plain);
    }
    g_array_sort(anchors, order_anchors);
    return anchors;
}

/* Returns, at the index of each component, its best basis and the median offset of that. */
static Anchor *choose_anchors(const GArray *anchors, guint node_count) {
    Anchor *chosen = g_new0(Anchor, node_count);
    const Anchor *all = (const Anchor *)anchors->data;
    g_autofree double *offsets = g_new(double, anchors->len);
    for (guint first = 0; first < anchors->len; first++) {
        if (first > 0 && all[first - 1].component == all[first].component)
            continue;
        guint count = 0;
        for (guint i = first; i < anchors->len && order_anchors(&all[i], &all[first]) == 0; i++)
            offsets[count++] = all[i].offset;
        chosen[all[first].component] =
            (Anchor){.basis = all[first].basis, .offset = stats_median(offsets, count)};
    }
    return chosen;
}

/* Ratios give no unit, so each component is scaled to what was measured at its commits. */
static void scale_levels(const GArray *paired, PointsByEvidence *sorted) {
    const LevelFit *fit = sorted->fit;
    g_autoptr(GArray) anchors = list_anchors(paired, sorted);
    g_autofree Anchor *chosen = choose_anchors(anchors, fit->count);
    for (guint node = 0; node < fit->count; node++) {
        const Anchor *anchor = &chosen[fit->components[node]];
        Point *point = &g_array_index(sorted->of[EVIDENCE_PAIRED], Point, node);
        double level = fit->levels[node] + anchor->offset, margin = level_fit_own_margin(fit, node);
        point->value = exp(level);
        point->low = (float)exp(level - margin);
        point->high = (float)exp(level + margin);
        point->basis = anchor->basis;
        point->disturbed_pct = UNKNOWN_SHARE;
    }
}

/* A machine that is sometimes calm and sometimes not would make a curve of both levels in turn. So
 * of those two, the one with more points goes first. */
static GArray *choose_best(const GArray *current, const PointsByEvidence *sorted) {
    Evidence order[EVIDENCE_COUNT] = {EVIDENCE_PAIRED, EVIDENCE_UNDISTURBED, EVIDENCE_SHARED_CORE,
                                      EVIDENCE_PLAIN, EVIDENCE_SHORT};
    const GArray *undisturbed = sorted->of[EVIDENCE_UNDISTURBED],
                 *shared = sorted->of[EVIDENCE_SHARED_CORE];
    if (undisturbed && shared && shared->len > undisturbed->len) {
        order[1] = EVIDENCE_SHARED_CORE;
        order[2] = EVIDENCE_UNDISTURBED;
    }
    GArray *best = g_array_sized_new(FALSE, FALSE, sizeof(Point), current->len);
    for (guint i = 0; i < current->len; i++) {
        const Point *point = NULL;
        for (int rank = 0; !point && rank < EVIDENCE_COUNT; rank++)
            point = points_find(sorted->of[order[rank]], point_at(current, i)->commit_index);
        g_array_append_vals(best, point, 1);
    }
    return best;
}

static bool is_all_plain(const GArray *points) {
    for (guint i = 0; i < points->len; i++)
        if (point_at(points, i)->evidence != EVIDENCE_PLAIN)
            return false;
    return true;
}

GArray *points_sort(GArray *current, GArray *const companions[EVIDENCE_COUNT], const GArray *paired,
                    PointsByEvidence *sorted) {
    bool has_companions = companions[EVIDENCE_UNDISTURBED] || companions[EVIDENCE_SHARED_CORE];
    if (!has_companions && !paired && is_all_plain(current)) {
        sorted->of[EVIDENCE_PLAIN] = g_array_ref(current);
        return g_array_ref(current);
    }
    sort_current(current, paired, sorted);
    for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        const GArray *own = companions[evidence];
        for (guint i = 0; own && i < own->len; i++)
            if (has_value_at(current, (int)point_at(own, i)->commit_index))
                add_point(sorted, *point_at(own, i), evidence);
    }
    if (paired)
        fit_levels(current, paired, sorted);
    if (sorted->fit)
        scale_levels(paired, sorted);
    return choose_best(current, sorted);
}

void points_by_evidence_clear(PointsByEvidence *sorted) {
    for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++)
        g_clear_pointer(&sorted->of[evidence], g_array_unref);
    g_clear_pointer(&sorted->fit, level_fit_free);
}
