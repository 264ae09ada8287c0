#include "history/change_groups.h"

#include "base/text.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/record.h"

#include <string.h>

/* Breaks every tie, so that the order in which threads found the change points does not show. */
static int order_by_series(const ChangePoint *a, const ChangePoint *b) {
    int order = cell_order(a->cell, b->cell);
    if (order == 0)
        order = metric_order(a->metric, b->metric);
    if (order == 0)
        order = strcmp(a->metric->unit, b->metric->unit);
    if (order == 0)
        order = order_numbers(a->context, b->context);
    if (order == 0)
        order = order_numbers(a->commit_index, b->commit_index);
    return order;
}

static int narrowest_range_first(gconstpointer first, gconstpointer second) {
    const ChangePoint *a = first, *b = second;
    int order = order_numbers(a->likely_by - a->likely_after, b->likely_by - b->likely_after);
    if (order == 0)
        order = order_by_series(a, b);
    return order;
}

static int worst_first(gconstpointer first, gconstpointer second) {
    const ChangePoint *a = *(const ChangePoint *const *)first;
    const ChangePoint *b = *(const ChangePoint *const *)second;
    int order = order_numbers(a->status, b->status);
    if (order == 0)
        order = order_numbers(change_point_size(b), change_point_size(a));
    if (order == 0)
        order = order_by_series(a, b);
    return order;
}

static int most_urgent_first(gconstpointer first, gconstpointer second) {
    const ChangeGroup *a = *(const ChangeGroup *const *)first;
    const ChangeGroup *b = *(const ChangeGroup *const *)second;
    int order = order_numbers(b->is_regression, a->is_regression);
    if (order == 0)
        order = order_numbers(a->status, b->status);
    if (order == 0)
        order = order_numbers(b->commit_index, a->commit_index);
    return order;
}

/* Returns an empty group at the change point's commit. */
static ChangeGroup *change_group_new(const ChangePoint *change_point) {
    ChangeGroup *group = g_new(ChangeGroup, 1);
    *group = (ChangeGroup){.change_points = g_ptr_array_new(),
                           .commit_index = change_point->commit_index,
                           .previous_index = change_point->previous_index,
                           .branch = change_point->branch,
                           .is_regression = change_point->is_regression};
    return group;
}

static void change_group_free(ChangeGroup *group) {
    g_ptr_array_unref(group->change_points);
    g_free(group);
}

/* Only change points of the same kind share a group. */
typedef enum {
    GROUP_REGRESSIONS,
    GROUP_IMPROVEMENTS,
    GROUP_UNCONFIRMED_REGRESSIONS,
    GROUP_UNCONFIRMED_IMPROVEMENTS,
    GROUP_KIND_COUNT
} GroupKind;

static GroupKind group_kind_of(const ChangePoint *change_point) {
    bool is_regression = change_point->is_regression;
    if (change_point->status == STEP_UNCONFIRMED)
        return is_regression ? GROUP_UNCONFIRMED_REGRESSIONS : GROUP_UNCONFIRMED_IMPROVEMENTS;
    return is_regression ? GROUP_REGRESSIONS : GROUP_IMPROVEMENTS;
}

/* The groups at one commit. A kind that has none there is NULL. */
typedef struct {
    ChangeGroup *of_kind[GROUP_KIND_COUNT];
} CommitGroups;

/* Returns the largest group of its kind within a change point's likely range, or NULL. */
static ChangeGroup *find_group(const CommitGroups *by_commit, const ChangePoint *change_point) {
    GroupKind kind = group_kind_of(change_point);
    ChangeGroup *largest = NULL;
    for (guint i = change_point->likely_after + 1; i <= change_point->likely_by; i++) {
        ChangeGroup *group = by_commit[i].of_kind[kind];
        if (!group || group->branch != change_point->branch)
            continue;
        if (!largest || group->change_points->len > largest->change_points->len)
            largest = group;
    }
    return largest;
}

GPtrArray *change_groups_gather(GArray *change_points, const Timeline *timeline) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)change_group_free);
    g_autofree CommitGroups *by_commit = g_new0(CommitGroups, timeline->commits->len);
    /* The change points whose commits are most certain start the groups, and the others join. */
    g_array_sort(change_points, narrowest_range_first);
    for (guint i = 0; i < change_points->len; i++) {
        ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
        ChangeGroup *group = find_group(by_commit, change_point);
        if (!group) {
            group = change_group_new(change_point);
            by_commit[group->commit_index].of_kind[group_kind_of(change_point)] = group;
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->change_points, change_point);
    }
    EACH(ChangeGroup, group, groups) {
        g_ptr_array_sort(group->change_points, worst_first);
        group->status = change_group_worst(group)->status;
    }
    g_ptr_array_sort(groups, most_urgent_first);
    return groups;
}

static void add_other_causes(GPtrArray *sentences, const ChangePoint *change_point,
                             const Timeline *timeline) {
    /* Both sides of a pairing met the same driver, compiler and kernel. */
    if (change_point->evidence == EVIDENCE_PAIRED)
        return;
    const GArray *changes = timeline->provenance_changes;
    for (guint i = 0; i < changes->len; i++) {
        const ProvenanceChange *change = &g_array_index(changes, ProvenanceChange, i);
        bool is_between = change->commit_index > change_point->previous_index &&
                          change->commit_index <= change_point->commit_index;
        if (!is_between || change->context != change_point->context ||
            !timeline_is_on_branch(timeline, change->commit_index, change_point->branch))
            continue;
        for (char **sentence = change->sentences; *sentence; sentence++)
            text_add_once(sentences, *sentence);
    }
}

GPtrArray *change_point_other_causes(const ChangePoint *change_point, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    add_other_causes(sentences, change_point, timeline);
    return sentences;
}

GPtrArray *change_group_other_causes(const ChangeGroup *group, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    EACH(const ChangePoint, change_point, group->change_points)
        add_other_causes(sentences, change_point, timeline);
    return sentences;
}

char *change_group_range(const ChangeGroup *group, const Timeline *timeline) {
    g_autofree char *commit = commit_abbreviate(timeline_hash(timeline, group->commit_index));
    if (timeline_gap(timeline, group->previous_index, group->commit_index) == 0)
        return g_steal_pointer(&commit);
    g_autofree char *previous = commit_abbreviate(timeline_hash(timeline, group->previous_index));
    return g_strconcat(previous, "..", commit, NULL);
}

static char *describe_acceptance(const ChangeGroup *group, const Note *note) {
    enum { NAMED_BENCHMARKS = 3 };
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    guint count = 0;
    EACH(const ChangePoint, change_point, group->change_points) {
        if (change_point->acceptance != note)
            continue;
        count++;
        if (names->len <= NAMED_BENCHMARKS)
            text_add_once(names, change_point->cell->benchmark->name);
    }
    if (count == group->change_points->len)
        return g_strdup_printf("Accepted: %s", note->text);
    if (names->len > NAMED_BENCHMARKS)
        names->pdata[NAMED_BENCHMARKS] = "and others";
    g_autofree char *benchmarks = g_strjoinv(", ", (GStrv)names->pdata);
    return g_strdup_printf("Accepted for %u series of %s: %s", count, benchmarks, note->text);
}

GStrv change_group_acceptances(const ChangeGroup *group) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *lines = g_ptr_array_new();
    EACH(const ChangePoint, change_point, group->change_points)
        if (change_point->acceptance && g_hash_table_add(seen, (void *)change_point->acceptance))
            g_ptr_array_add(lines, describe_acceptance(group, change_point->acceptance));
    return text_sort(lines);
}
