#include "history/paired_steps.h"

#include <math.h>

/* Small changes may add up to a step. Each commit is another chance for noise to do the same, so
 * the whole interval of their sum must be beyond this share of the threshold. */
static const double CREEP_SHARE = 0.5;

enum { NO_NODE = -1 };

/* What the search knows of one node of the fit. */
typedef struct {
    int previous; /* the node of its component that it is compared with, or NO_NODE */
    int start;    /* the node at which its level began */
    int newest;   /* for the first node of a component: the last one that the search has met */
    guint rank;   /* how many nodes of its component came before it */
} NodeState;

typedef struct {
    const Stretch *stretch;
    const GArray *points; /* one for each node */
    const LevelFit *fit;
    NodeState *nodes;
    double threshold; /* of logarithms */
} PairedSearch;

static int node_at(const GArray *points, guint commit_index) {
    return points_find(points, commit_index) ? (int)points_seek(points, commit_index) : NO_NODE;
}

/* The commits of a merged branch lie between those of the main one on the timeline, so a commit is
 * compared with its nearest ancestor, where that is known. */
static int find_previous(const PairedSearch *search, guint node) {
    const Timeline *timeline = search->stretch->timeline;
    guint component = search->fit->components[node];
    int first =
        (int)MAX(point_at(search->points, component)->commit_index, search->stretch->first_commit);
    int ancestor =
        timeline_commit(timeline, point_at(search->points, node)->commit_index)->ancestor;
    for (; ancestor >= first; ancestor = timeline_commit(timeline, (guint)ancestor)->ancestor) {
        int other = node_at(search->points, (guint)ancestor);
        if (other != NO_NODE && search->fit->components[other] == component &&
            search->nodes[other].start != NO_NODE)
            return other;
    }
    return search->nodes[component].newest;
}

static double change_between(const PairedSearch *search, int from, int to) {
    return search->fit->levels[to] - search->fit->levels[from];
}

/* Whether the change between two nodes is past the threshold, with its interval beyond `least`. */
static bool is_step(const PairedSearch *search, int from, int to, double least) {
    double size = fabs(change_between(search, from, to));
    return size > search->threshold &&
           size - level_fit_margin(search->fit, (guint)from, (guint)to) > least;
}

/* Returns the node after `from`, up to `to`, that made the largest part of the change between them.
 */
static int find_largest_move(const PairedSearch *search, int from, int to) {
    double direction = change_between(search, from, to), largest = -INFINITY;
    int found = to;
    for (int node = to; node != from; node = search->nodes[node].previous) {
        double move = direction * change_between(search, search->nodes[node].previous, node);
        if (move > largest) {
            largest = move;
            found = node;
        }
    }
    return found;
}

static FoundStep describe_step(const PairedSearch *search, int from, int to) {
    const Point *before = point_at(search->points, (guint)from),
                *after = point_at(search->points, (guint)to);
    double change = change_between(search, from, to),
           margin = level_fit_margin(search->fit, (guint)from, (guint)to);
    int at = find_largest_move(search, from, to);
    return (FoundStep){
        .step = {.before = before->value,
                 .after = after->value,
                 .low = exp(change - margin),
                 .high = exp(change + margin),
                 .counts = {search->nodes[at].rank}},
        .evidence = EVIDENCE_PAIRED,
        .component = search->fit->components[to],
        .commit_index = point_at(search->points, (guint)at)->commit_index,
        .previous_index = point_at(search->points, (guint)search->nodes[at].previous)->commit_index,
        .likely_after = before->commit_index,
        .likely_by = after->commit_index};
}

static void visit_node(PairedSearch *search, int node, GArray *found) {
    NodeState *state = &search->nodes[node],
              *component = &search->nodes[search->fit->components[node]];
    state->previous = find_previous(search, (guint)node);
    state->rank = component->newest == NO_NODE ? 0 : search->nodes[component->newest].rank + 1;
    state->start = component->newest = node;
    if (state->previous == NO_NODE)
        return;

    int from = state->previous, start = search->nodes[from].start;
    if (!is_step(search, from, node, 0)) {
        if (!is_step(search, start, node, CREEP_SHARE * search->threshold)) {
            state->start = start;
            return;
        }
        from = start;
    }
    const FoundStep step = describe_step(search, from, node);
    g_array_append_val(found, step);
}

void paired_steps_find(const Stretch *stretch, GArray *found) {
    const PointsByEvidence *sorted = &stretch->series->by_evidence;
    if (!sorted->fit)
        return;
    g_autofree NodeState *nodes = g_new(NodeState, sorted->fit->count);
    for (guint node = 0; node < sorted->fit->count; node++)
        nodes[node] = (NodeState){.previous = NO_NODE, .start = NO_NODE, .newest = NO_NODE};
    PairedSearch search = {.stretch = stretch,
                           .points = sorted->of[EVIDENCE_PAIRED],
                           .fit = sorted->fit,
                           .nodes = nodes,
                           .threshold = log1p(stretch->sensitivity.threshold)};

    guint first_found = found->len;
    g_autoptr(GPtrArray) points = stretch_points(stretch, EVIDENCE_PAIRED);
    EACH(const Point, point, points)
        visit_node(&search, node_at(search.points, point->commit_index), found);
    for (guint i = first_found; i < found->len; i++) {
        FoundStep *own = &g_array_index(found, FoundStep, i);
        own->step.counts[1] = nodes[nodes[own->component].newest].rank + 1 - own->step.counts[0];
    }
}

bool paired_steps_contradict(const Stretch *stretch, const FoundStep *found) {
    const PointsByEvidence *sorted = &stretch->series->by_evidence;
    if (!sorted->fit || found->evidence == EVIDENCE_PAIRED)
        return false;
    int from = node_at(sorted->of[EVIDENCE_PAIRED], found->likely_after);
    int to = node_at(sorted->of[EVIDENCE_PAIRED], found->likely_by);
    if (from == NO_NODE || to == NO_NODE)
        return false;

    double recorded = log(found->step.after / found->step.before);
    double paired = sorted->fit->levels[to] - sorted->fit->levels[from];
    return fabs(recorded) >
           copysign(1, recorded) * paired + level_fit_margin(sorted->fit, (guint)from, (guint)to);
}
