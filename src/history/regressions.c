#include "history/regressions.h"

#include "base/text.h"

Regressions *regressions_new(Project *project, bool redact, GError **error) {
    g_autoptr(Regressions) own = g_new0(Regressions, 1);
    own->change_points = change_point_array_new();
    bool is_loaded = (own->timeline = timeline_load(project, redact, error)) &&
                     (own->dictionary = store_dictionary(project->store, error)) &&
                     (own->detector = change_detector_new(project, own->timeline, error));
    return is_loaded ? g_steal_pointer(&own) : NULL;
}

void regressions_free(Regressions *regressions) {
    g_clear_pointer(&regressions->groups, g_ptr_array_unref);
    g_array_unref(regressions->change_points);
    g_clear_pointer(&regressions->detector, change_detector_free);
    g_clear_pointer(&regressions->dictionary, dictionary_free);
    g_clear_pointer(&regressions->timeline, timeline_free);
    g_free(regressions);
}

static bool is_smoke(const Series *series) {
    return series_point(series, series->points->len - 1)->state->smoke;
}

bool regressions_watch(const Series *series) {
    return series->series_key->metric.role == ROLE_PRIMARY && !is_smoke(series);
}

void regressions_add(Regressions *regressions, GArray *change_points) {
    G_LOCK_DEFINE_STATIC(adding);
    gsize count = 0;
    g_autofree ChangePoint *taken = g_array_steal(change_points, &count);
    G_LOCK(adding);
    g_array_append_vals(regressions->change_points, taken, (guint)count);
    regressions->series_count++;
    G_UNLOCK(adding);
}

typedef struct {
    Regressions *regressions;
    const View *view;
    int branch; /* -1 for any */
    bool all;
} RegressionSearch;

static bool search_benchmark(const BenchmarkSeries *benchmark_series, void *data,
                             G_GNUC_UNUSED GError **error) {
    const RegressionSearch *search = data;
    const Filter *filter = search->view->filter;
    EACH(const Series, series, benchmark_series->series) {
        bool is_asked_for = filter->metrics
                                ? g_strv_contains((const char *const *)filter->metrics,
                                                  series->series_key->metric.name)
                                : search->view->all_metrics || regressions_watch(series);
        if (!is_asked_for || !filter_cell(filter, series->cell, is_smoke(series)))
            continue;
        g_autoptr(GArray) change_points = change_point_array_new();
        change_detector_search(search->regressions->detector, series, change_points);
        for (guint i = change_points->len; i-- > 0;) {
            const ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
            if (!(change_point->is_regression || search->all) ||
                (search->branch >= 0 &&
                 !timeline_is_on_branch(search->regressions->timeline, change_point->commit_index,
                                        (guint)search->branch)))
                g_array_remove_index(change_points, i);
        }
        regressions_add(search->regressions, change_points);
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
    RegressionSearch search = {.regressions = regressions, .view = view, .all = all};
    const SeriesScan scan = {.timeline = regressions->timeline,
                             .dictionary = regressions->dictionary,
                             .filter = view->filter,
                             .visit = search_benchmark,
                             .data = &search};
    if (!find_branch(regressions->timeline, branch, &search.branch, error) ||
        !series_for_each(store, &scan, error))
        return false;
    regressions->groups = change_groups_gather(regressions->change_points);
    return regressions->series_count > 0 || regressions->timeline->commits->len == 0 ||
           error_set(error, "no series matches the options given; `bstore show REV` lists the "
                            "cells of a revision");
}

Note *regressions_accept(const Regressions *regressions, Project *project, const char *revision,
                         const char *text, const Filter *filter, GError **error) {
    g_autoptr(RevisionResults) recorded = revision_results_load(project, revision, error);
    if (!recorded)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *benchmarks = g_ptr_array_new();
    for (guint i = 0; i < regressions->change_points->len; i++) {
        const ChangePoint *change_point =
            &g_array_index(regressions->change_points, ChangePoint, i);
        for (guint commit_index = change_point->likely_after + 1;
             change_point->is_regression && commit_index <= change_point->likely_by; commit_index++)
            if (g_str_equal(timeline_commit(regressions->timeline, commit_index)->commit->hash,
                            recorded->commit->hash) &&
                g_hash_table_add(names, change_point->cell->benchmark->name))
                g_ptr_array_add(benchmarks, g_strdup(change_point->cell->benchmark->name));
    }
    g_autoptr(Note) note = note_new(ACTION_ACCEPT);
    note->benchmarks = text_sort(benchmarks);
    note->commit = g_strdup(recorded->commit->hash);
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
