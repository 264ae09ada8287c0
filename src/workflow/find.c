#include "workflow/find.h"

#include "workflow/continuous.h"

#include <string.h>

typedef struct {
    Project *project;
    const MeasureRequest *request;
    char *machine;
} FindArgs;

/* Returns a filter for exactly the cell and the context of a result. */
static Filter filter_for(const Result *tracked) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, tracked->cell);
    return filter_for_cells(&tracked->run->context, cells);
}

static Comparison *compare_stored(const BisectQuery *query, void *data) {
    const FindArgs *args = data;
    Filter narrowed = query->tracked ? filter_for(query->tracked) : (Filter){0};
    Filter asked_for = args->request->selection->filter;
    asked_for.machine = args->machine;
    const ComparisonView view = {.filter = query->tracked ? &narrowed : &asked_for};
    Comparison *comparison = compare_recorded(args->project, query->old, query->new, &view, NULL);
    filter_clear(&narrowed);
    return comparison;
}

static Comparison *measure_pairing(Project *project, const MeasureRequest *request,
                                   const BisectQuery *query, GError **error) {
    g_autoptr(Invocation) invocation = invocation_new(project, request, PURPOSE_FIND, error);
    if (!invocation)
        return NULL;
    const Pairing pairing = {
        .targets = {[SIDE_OLD] = {.kind = TARGET_COMMIT,
                                  .name = (char *)query->old,
                                  .is_past = true},
                    [SIDE_NEW] = {.kind = TARGET_COMMIT, .name = (char *)query->new}},
        .names = {[SIDE_OLD] = query->old, [SIDE_NEW] = query->new},
    };
    return continuous_compare(invocation, &pairing, false,
                              &(ComparisonView){.filter = &(Filter){0}}, error);
}

static Comparison *measure(const BisectQuery *query, guint max_pairs, void *data, GError **error) {
    const FindArgs *args = data;
    MeasureRequest request = *args->request;
    MeasureSettings settings = *request.settings;
    settings.pairs = max_pairs;
    request.settings = &settings;
    if (!query->tracked)
        return measure_pairing(args->project, &request, query, error);

    Selection narrowed = {.filter = filter_for(query->tracked)};
    request.selection = &narrowed;
    Comparison *comparison = measure_pairing(args->project, &request, query, error);
    filter_clear(&narrowed.filter);
    return comparison;
}

static bool failed_to_build(const BisectQuery *query, void *data) {
    const FindArgs *args = data;
    g_autoptr(RevisionResults) recorded = revision_results_load(args->project, query->new, NULL);
    return recorded && revision_results_failed_to_build(recorded, args->machine,
                                                        query->tracked->run->context.environment);
}

/* Returns the hashes of the range along first parents, after that of the commit before it. */
static GPtrArray *list_commits(Project *project, const char *range, GError **error) {
    if (!strstr(range, "..") || strstr(range, "...")) {
        error_set(error, "'%s' is no range; give a good and a bad revision, as in v2.0..main",
                  range);
        return NULL;
    }
    g_auto(GStrv) hashes =
        target_commits(project, range, &(CommitChoice){.first_parent = true}, error);
    if (!hashes)
        return NULL;
    g_autofree char *parent = g_strconcat(hashes[0], "^", NULL);
    char *start = repository_resolve(project->repository, parent);
    if (!start) {
        error_set(error,
                  "the ends of %s have no common ancestor here; fetch more history, or choose a "
                  "later start",
                  range);
        return NULL;
    }

    GPtrArray *commits = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(commits, start);
    for (char **hash = hashes; *hash; hash++)
        g_ptr_array_add(commits, g_strdup(*hash));
    return commits;
}

BisectResult *find_regression(Project *project, const MeasureRequest *request, const char *range,
                              GError **error) {
    g_autoptr(GPtrArray) commits = list_commits(project, range, error);
    if (!commits || !project_open_store(project, STORE_WRITE, error))
        return NULL;

    const Filter *filter = &request->selection->filter;
    g_autofree char *machine = project_machine(project, filter->machine);
    FindArgs args = {.project = project, .request = request, .machine = machine};
    const BisectRequest search = {
        .range = range,
        .commits = commits,
        .metrics = filter->metrics,
        .max_pairs = request->settings->pairs,
        .source = {.compare_stored = compare_stored,
                   .measure = measure,
                   .failed_to_build = failed_to_build,
                   .data = &args},
        .observer = request->observer,
    };
    return bisect(&search, error);
}
