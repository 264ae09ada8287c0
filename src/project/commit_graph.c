#include "project/commit_graph.h"

typedef struct {
    Repository *repository;
    GPtrArray *commits;
    GHashTable *indices; /* a copy of a hash -> the commit's index in `commits` */
} CommitGraph;

static Commit **find(const CommitGraph *graph, const char *hash) {
    void *index = NULL;
    if (!g_hash_table_lookup_extended(graph->indices, hash, NULL, &index))
        return NULL;
    return (Commit **)&graph->commits->pdata[GPOINTER_TO_UINT(index)];
}

/* A CommitKnown. */
static bool has_parents(const char *hash, void *graph) {
    Commit **commit = find(graph, hash);
    return commit && !(*commit)->is_placeholder;
}

/* Takes the commit, which is new or replaces a placeholder. */
static void put_commit(CommitGraph *graph, Commit *commit) {
    Commit **placeholder = find(graph, commit->hash);
    if (placeholder) {
        commit_free(*placeholder);
        *placeholder = commit;
        return;
    }
    g_hash_table_insert(graph->indices, g_strdup(commit->hash),
                        GUINT_TO_POINTER(graph->commits->len));
    g_ptr_array_add(graph->commits, commit);
}

/* Returns whether git had anything to add. */
static bool fill_from(CommitGraph *graph, const char *hash) {
    if (has_parents(hash, graph))
        return false;
    g_autoptr(GPtrArray) found = repository_ancestry(graph->repository, hash, has_parents, graph);
    EACH(const Commit, commit, found)
        put_commit(graph, commit_copy(commit));
    return found->len > 0;
}

/* Only the stored commits are starting points, so the limit of one walk holds. */
static bool fill_gaps(CommitGraph *graph) {
    bool has_changed = false;
    for (guint i = graph->commits->len; i-- > 0;) {
        const Commit *commit = graph->commits->pdata[i];
        if (commit->is_placeholder) {
            g_autofree char *hash = g_strdup(commit->hash); /* the commit may be replaced */
            has_changed |= fill_from(graph, hash);
            continue;
        }
        for (char **parent = commit->parents; *parent; parent++)
            has_changed |= fill_from(graph, *parent);
    }
    return has_changed;
}

GPtrArray *commit_graph_load(Project *project, GError **error) {
    GPtrArray *commits = store_commits(project->store, error);
    Repository *repository = project_repository(project, NULL);
    if (!commits || !repository)
        return commits;

    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < commits->len; i++)
        g_hash_table_insert(indices, g_strdup(((const Commit *)commits->pdata[i])->hash),
                            GUINT_TO_POINTER(i));
    if (fill_gaps(&(CommitGraph){.repository = repository, .commits = commits, .indices = indices}))
        commits_sort(commits);
    return commits;
}
