#include "history/change_groups.h"

#include <string.h>

static int order_series(const Shift *a, const Shift *b) {
    int order = cell_order(a->cell, b->cell);
    if (order == 0)
        order = metric_order(a->metric, b->metric);
    if (order == 0)
        order = strcmp(a->metric->unit, b->metric->unit);
    if (order == 0)
        order = order_numbers(a->context, b->context);
    return order ? order : order_numbers(a->moment, b->moment);
}

static int surest_first(gconstpointer first, gconstpointer second) {
    const Shift *a = first, *b = second;
    int order = order_numbers(a->latest - a->earliest, b->latest - b->earliest);
    return order ? order : order_series(a, b);
}

static int worst_first(gconstpointer first, gconstpointer second) {
    const Shift *a = *(const Shift *const *)first, *b = *(const Shift *const *)second;
    int order = order_numbers(a->fate, b->fate);
    if (order == 0)
        order = order_numbers(shift_size(b), shift_size(a));
    return order ? order : order_series(a, b);
}

static int most_urgent_first(gconstpointer first, gconstpointer second) {
    const Event *a = *(const Event *const *)first, *b = *(const Event *const *)second;
    int order = b->is_regression - a->is_regression;
    if (order == 0)
        order = order_numbers(a->fate, b->fate);
    return order ? order : order_numbers(b->moment, a->moment);
}

static void event_free(Event *event) {
    g_ptr_array_unref(event->shifts);
    g_free(event);
}

static void *key_of(const Shift *shift, guint moment) {
    return GUINT_TO_POINTER(moment << 2 | (guint)shift->is_regression << 1 |
                            (shift->fate == FATE_UNCONFIRMED));
}

/* A step whose commit is unsure joins the largest event that it may be a part of. */
static Event *find_event(GHashTable *by_key, const Shift *shift) {
    Event *largest = NULL;
    for (guint moment = shift->earliest + 1; moment <= shift->latest; moment++) {
        Event *event = g_hash_table_lookup(by_key, key_of(shift, moment));
        if (event && event->branch == shift->branch &&
            (!largest || event->shifts->len > largest->shifts->len))
            largest = event;
    }
    return largest;
}

GPtrArray *events_gather(GArray *shifts) {
    GPtrArray *events = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_array_sort(shifts, surest_first);
    for (guint i = 0; i < shifts->len; i++) {
        Shift *shift = &g_array_index(shifts, Shift, i);
        Event *event = find_event(by_key, shift);
        if (!event) {
            event = g_memdup2(&(Event){g_ptr_array_new(), shift->moment, shift->previous,
                                       shift->branch, shift->is_regression},
                              sizeof *event);
            g_hash_table_insert(by_key, key_of(shift, shift->moment), event);
            g_ptr_array_add(events, event);
        }
        g_ptr_array_add(event->shifts, shift);
    }
    EACH(Event, event, events) {
        g_ptr_array_sort(event->shifts, worst_first);
        event->fate = event_worst(event)->fate;
    }
    g_ptr_array_sort(events, most_urgent_first);
    return events;
}

static void add_changes(GPtrArray *sentences, const Shift *shift, const Timeline *timeline) {
    for (guint i = 0; i < timeline->changes->len; i++) {
        const Change *change = &g_array_index(timeline->changes, Change, i);
        if (change->context != shift->context || change->moment <= shift->previous ||
            change->moment > shift->moment)
            continue;
        for (char **sentence = change->sentences; *sentence; sentence++)
            if (!g_ptr_array_find_with_equal_func(sentences, *sentence, g_str_equal, NULL))
                g_ptr_array_add(sentences, *sentence);
    }
}

GPtrArray *shift_changes(const Shift *shift, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    add_changes(sentences, shift, timeline);
    return sentences;
}

GPtrArray *event_changes(const Event *event, const Timeline *timeline) {
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    EACH(const Shift, shift, event->shifts)
        add_changes(sentences, shift, timeline);
    return sentences;
}

char *event_range(const Event *event, const Timeline *timeline) {
    g_autofree char *previous =
        commit_abbreviate(timeline_moment(timeline, event->previous)->commit->hash);
    g_autofree char *commit =
        commit_abbreviate(timeline_moment(timeline, event->moment)->commit->hash);
    return timeline_gap(timeline, event->previous, event->moment) == 0
               ? g_steal_pointer(&commit)
               : g_strconcat(previous, "..", commit, NULL);
}
