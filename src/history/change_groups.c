#include "history/change_groups.h"

#include <string.h>

static int order_series(const ChangePoint *a, const ChangePoint *b) {
    int order = cell_order(a->cell, b->cell);
    if (order == 0)
        order = metric_order(a->metric, b->metric);
    if (order == 0)
        order = strcmp(a->metric->unit, b->metric->unit);
    if (order == 0)
        order = order_numbers(a->context, b->context);
    return order ? order : order_numbers(a->commit_index, b->commit_index);
}

static int surest_first(gconstpointer first, gconstpointer second) {
    const ChangePoint *a = first, *b = second;
    int order = order_numbers(a->likely_by - a->likely_after, b->likely_by - b->likely_after);
    return order ? order : order_series(a, b);
}

static int worst_first(gconstpointer first, gconstpointer second) {
    const ChangePoint *a = *(const ChangePoint *const *)first,
                      *b = *(const ChangePoint *const *)second;
    int order = order_numbers(a->status, b->status);
    if (order == 0)
        order = order_numbers(change_point_size(b), change_point_size(a));
    return order ? order : order_series(a, b);
}

static int most_urgent_first(gconstpointer first, gconstpointer second) {
    const ChangeGroup *a = *(const ChangeGroup *const *)first,
                      *b = *(const ChangeGroup *const *)second;
    int order = b->is_regression - a->is_regression;
    if (order == 0)
        order = order_numbers(a->status, b->status);
    return order ? order : order_numbers(b->commit_index, a->commit_index);
}

static void change_group_free(ChangeGroup *group) {
    g_ptr_array_unref(group->change_points);
    g_free(group);
}

static void *key_of(const ChangePoint *change_point, guint commit_index) {
    return GUINT_TO_POINTER(commit_index << 2 | (guint)change_point->is_regression << 1 |
                            (change_point->status == STEP_UNCONFIRMED));
}

/* A step whose commit is unsure joins the largest event that it may be a part of. */
static ChangeGroup *find_group(GHashTable *by_key, const ChangePoint *change_point) {
    ChangeGroup *largest = NULL;
    for (guint commit_index = change_point->likely_after + 1;
         commit_index <= change_point->likely_by; commit_index++) {
        ChangeGroup *group = g_hash_table_lookup(by_key, key_of(change_point, commit_index));
        if (group && group->branch == change_point->branch &&
            (!largest || group->change_points->len > largest->change_points->len))
            largest = group;
    }
    return largest;
}

GPtrArray *change_groups_gather(GArray *change_points) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)change_group_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_array_sort(change_points, surest_first);
    for (guint i = 0; i < change_points->len; i++) {
        ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
        ChangeGroup *group = find_group(by_key, change_point);
        if (!group) {
            group = g_memdup2(&(ChangeGroup){.change_points = g_ptr_array_new(),
                                             .commit_index = change_point->commit_index,
                                             .previous_index = change_point->previous_index,
                                             .branch = change_point->branch,
                                             .is_regression = change_point->is_regression},
                              sizeof *group);
            g_hash_table_insert(by_key, key_of(change_point, change_point->commit_index), group);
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

static void add_changes(GPtrArray *sentences, const ChangePoint *change_point,
                        const Timeline *timeline) {
    for (guint i = 0; i < timeline->provenance_changes->len; i++) {
        const ProvenanceChange *change =
            &g_array_index(timeline->provenance_changes, ProvenanceChange, i);
        if (change->context != change_point->context ||
            change->commit_index <= change_point->previous_index ||
            change->commit_index > change_point->commit_index)
            continue;
        for (char **sentence = change->sentences; *sentence; sentence++)
            if (!g_ptr_array_find_with_equal_func(sentences, *sentence, g_str_equal, NULL))
                g_ptr_array_add(sentences, *sentence);
    }
}

GPtrArray *change_point_other_causes(const ChangePoint *change_point, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    add_changes(sentences, change_point, timeline);
    return sentences;
}

GPtrArray *change_group_other_causes(const ChangeGroup *group, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    EACH(const ChangePoint, change_point, group->change_points)
        add_changes(sentences, change_point, timeline);
    return sentences;
}

char *change_group_range(const ChangeGroup *group, const Timeline *timeline) {
    g_autofree char *previous =
        commit_abbreviate(timeline_commit(timeline, group->previous_index)->commit->hash);
    g_autofree char *commit =
        commit_abbreviate(timeline_commit(timeline, group->commit_index)->commit->hash);
    return timeline_gap(timeline, group->previous_index, group->commit_index) == 0
               ? g_steal_pointer(&commit)
               : g_strconcat(previous, "..", commit, NULL);
}
