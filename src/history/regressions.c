#include "history/regressions.h"

#include "base/text.h"

Regressions *regressions_new(Project *project, bool is_discreet, GError **error) {
    g_autoptr(Regressions) own = g_new0(Regressions, 1);
    own->shifts = shift_array_new();
    bool is_loaded = (own->timeline = timeline_load(project, is_discreet, error)) &&
                     (own->glossary = store_glossary(project->store, error)) &&
                     (own->detective = detective_new(project, own->timeline, error));
    return is_loaded ? g_steal_pointer(&own) : NULL;
}

void regressions_free(Regressions *regressions) {
    g_clear_pointer(&regressions->events, g_ptr_array_unref);
    g_array_unref(regressions->shifts);
    g_clear_pointer(&regressions->detective, detective_free);
    g_clear_pointer(&regressions->glossary, glossary_free);
    g_clear_pointer(&regressions->timeline, timeline_free);
    g_free(regressions);
}

static bool is_smoke(const Series *series) {
    return series_point(series, series->points->len - 1)->state->smoke;
}

bool regressions_watch(const Series *series) {
    return series->measure->metric.role == ROLE_PRIMARY && !is_smoke(series);
}

void regressions_add(Regressions *regressions, GArray *shifts) {
    G_LOCK_DEFINE_STATIC(adding);
    gsize count = 0;
    g_autofree Shift *taken = g_array_steal(shifts, &count);
    G_LOCK(adding);
    g_array_append_vals(regressions->shifts, taken, (guint)count);
    regressions->series++;
    G_UNLOCK(adding);
}

typedef struct {
    Regressions *regressions;
    const View *view;
    int branch; /* -1 for any */
    bool all;
} Search;

static bool search_sheet(const Sheet *sheet, void *data, G_GNUC_UNUSED GError **error) {
    const Search *search = data;
    const Filter *filter = search->view->filter;
    EACH(const Series, series, sheet->series) {
        bool is_asked_for = filter->metrics
                                ? g_strv_contains((const char *const *)filter->metrics,
                                                  series->measure->metric.name)
                                : search->view->all_metrics || regressions_watch(series);
        if (!is_asked_for || !filter_cell(filter, series->cell, is_smoke(series)))
            continue;
        g_autoptr(GArray) shifts = shift_array_new();
        detective_search(search->regressions->detective, series, shifts);
        for (guint i = shifts->len; i-- > 0;) {
            const Shift *shift = &g_array_index(shifts, Shift, i);
            if (!(shift->is_regression || search->all) ||
                (search->branch >= 0 && !timeline_is_on(search->regressions->timeline,
                                                        shift->moment, (guint)search->branch)))
                g_array_remove_index(shifts, i);
        }
        regressions_add(search->regressions, shifts);
    }
    return true;
}

static bool find_branch(const Timeline *timeline, const char *name, int *branch, GError **error) {
    g_autofree const char **names = g_new0(const char *, timeline->branches->len + 1);
    for (guint i = 0; i < timeline->branches->len; i++)
        names[i] = ((const Branch *)timeline->branches->pdata[i])->name;
    *branch = text_index(names, name);
    g_autofree char *suggestion = name && *branch < 0 ? text_suggest(names, name) : NULL;
    return !suggestion ||
           error_set(error, "no measured commit is on a branch \"%s\"; %s", name, suggestion);
}

bool regressions_search(Regressions *regressions, const Store *store, const View *view,
                        const char *branch, bool all, GError **error) {
    Search search = {regressions, view, .all = all};
    const SeriesTour tour = {regressions->timeline, regressions->glossary, view->filter,
                             search_sheet, &search};
    if (!find_branch(regressions->timeline, branch, &search.branch, error) ||
        !series_tour(store, &tour, error))
        return false;
    regressions->events = events_gather(regressions->shifts);
    return regressions->series > 0 || regressions->timeline->moments->len == 0 ||
           error_set(error, "no series matches the options given; `bstore show REV` lists the "
                            "cells of a revision");
}

Note *regressions_accept(const Regressions *regressions, Project *project, const char *revision,
                         const char *text, const Filter *filter, GError **error) {
    g_autoptr(Snapshot) snapshot = snapshot_load(project, revision, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *benchmarks = g_ptr_array_new();
    for (guint i = 0; i < regressions->shifts->len; i++) {
        const Shift *shift = &g_array_index(regressions->shifts, Shift, i);
        for (guint moment = shift->earliest + 1; shift->is_regression && moment <= shift->latest;
             moment++)
            if (g_str_equal(timeline_moment(regressions->timeline, moment)->commit->hash,
                            snapshot->commit->hash) &&
                g_hash_table_add(names, shift->cell->benchmark->name))
                g_ptr_array_add(benchmarks, g_strdup(shift->cell->benchmark->name));
    }
    g_autoptr(Note) note = note_new(ACTION_ACCEPT);
    note->benchmarks = text_sort(benchmarks);
    note->commit = g_strdup(snapshot->commit->hash);
    note->text = g_strdup(text);
    note->within = context_of(filter->machine, filter->devices ? *filter->devices : NULL,
                              filter->environments ? *filter->environments : NULL);
    if (filter->params || filter->metrics || (filter->devices && filter->devices[1]) ||
        (filter->environments && filter->environments[1]))
        error_set(error, "an acceptance covers whole benchmarks; leave out --param and --metric, "
                         "and give --device and --environment at most once");
    else if (!*note->benchmarks)
        error_set(error, "there is no regression at %s; `bstore regressions` lists their commits",
                  revision);
    else
        return g_steal_pointer(&note);
    return NULL;
}
