#include "history/branch_graph.h"

#include <string.h>

static void count_ancestors(const Graph *graph, GraphNode *node) {
    EACH_PARENT(parent, graph, node) {
        node->generation = MAX(node->generation, parent->generation);
        node->measured_depth = MAX(node->measured_depth, parent->measured_depth);
    }
    for (char **hash = node->commit->parents; *hash; hash++) {
        const GraphNode *parent = g_hash_table_lookup(graph->by_hash, *hash);
        node->is_cut |= !parent || parent->is_cut || parent->commit->is_placeholder;
    }
    const char *first_hash = node->commit->parents[0];
    const GraphNode *first = first_hash ? g_hash_table_lookup(graph->by_hash, first_hash) : NULL;
    node->ancestor = NO_COMMIT;
    if (first)
        node->ancestor = is_measured(first) ? first->commit_index : first->ancestor;
    if (!node->commit->is_placeholder)
        node->generation++;
    if (is_measured(node))
        node->measured_depth++;
}

/* Whether the line that ends at `node` leads through `earlier`. Every line leads through NULL. */
static bool leads_through(const GraphNode *node, const GraphNode *earlier) {
    while (earlier && node && node > earlier)
        node = node->predecessor;
    return !earlier || node == earlier;
}

static bool is_on_branch_of(const GraphNode *end, const GraphNode *node) {
    return end && node->branch_name && g_strcmp0(end->branch_name, node->branch_name) == 0;
}

/* After a merge of the main branch into another, and a fast-forward to that merge, the main branch
 * goes on from the second parent. The names that the runs recorded show this. */
static void find_predecessor(const Graph *graph, GraphNode *node) {
    EACH_PARENT(parent, graph, node) {
        const GraphNode *chosen = node->predecessor;
        bool has_better_name = chosen && chosen->branch_name && !is_on_branch_of(chosen, node) &&
                               is_on_branch_of(line_end(parent), node) &&
                               !leads_through(chosen, line_end(parent));
        if (has_better_name || leads_through(line_end(parent), chosen))
            node->predecessor = line_end(parent);
    }
}

Graph graph_new(const Timeline *timeline, Repository *repository) {
    Graph graph = {.nodes = g_new(GraphNode, timeline->all_commits->len),
                   .count = timeline->all_commits->len,
                   .by_hash = g_hash_table_new(g_str_hash, g_str_equal),
                   .repository = repository};
    /* The measured commits come in the same order as all commits do. */
    guint next_measured = 0;
    for (guint i = 0; i < graph.count; i++) {
        GraphNode *node = &graph.nodes[i];
        *node = (GraphNode){.commit = timeline->all_commits->pdata[i],
                            .commit_index = NO_COMMIT,
                            .fork = NO_COMMIT};
        if (next_measured < timeline->commits->len &&
            timeline_commit(timeline, next_measured)->commit == node->commit) {
            node->branch_name = timeline_commit(timeline, next_measured)->recorded_branch;
            node->commit_index = (int)next_measured++;
        }
        count_ancestors(&graph, node);
        find_predecessor(&graph, node);
        g_hash_table_insert(graph.by_hash, node->commit->hash, node);
    }
    return graph;
}

void graph_clear(Graph *graph) {
    g_free(graph->nodes);
    g_hash_table_unref(graph->by_hash);
}

GraphNode *graph_split_ref(const Graph *graph, char *ref) {
    char *space = strrchr(ref, ' ');
    *space = '\0';
    return g_hash_table_lookup(graph->by_hash, space + 1);
}

typedef struct {
    const Graph *graph;
    GPtrArray *met; /* GraphNode */
} AncestorSearch;

/* A CommitKnown, which stops git's walk at the commits of the graph. */
static bool stop_at_node(const char *hash, void *data) {
    AncestorSearch *search = data;
    GraphNode *node = g_hash_table_lookup(search->graph->by_hash, hash);
    if (node)
        g_ptr_array_add(search->met, node);
    return node != NULL;
}

/* Returns the nodes at which the ancestry of a commit enters the graph. */
static GPtrArray *find_entries(const Graph *graph, const char *hash) {
    AncestorSearch search = {.graph = graph, .met = g_ptr_array_new()};
    g_ptr_array_unref(repository_ancestry(graph->repository, hash, stop_at_node, &search));
    return search.met;
}

GraphNode *graph_find_ancestor(const Graph *graph, const char *hash) {
    g_autoptr(GPtrArray) entries = find_entries(graph, hash);
    GraphNode *latest = NULL;
    EACH(GraphNode, node, entries)
        if (!latest || node > latest)
            latest = node;
    return latest;
}

static void mark_entries(const Graph *graph, const char *hash) {
    g_autoptr(GPtrArray) entries = find_entries(graph, hash);
    EACH(GraphNode, node, entries)
        node->has_ref = true;
}

void graph_mark_refs(Graph *graph) {
    g_autofree char *head = repository_resolve(graph->repository, "HEAD");
    if (head)
        mark_entries(graph, head);
    g_auto(GStrv) refs = repository_refs(graph->repository, "refs/");
    for (char **ref = refs; *ref; ref++)
        mark_entries(graph, strrchr(*ref, ' ') + 1);
    for (guint i = graph->count; i-- > 0;) {
        const GraphNode *node = &graph->nodes[i];
        EACH_PARENT(parent, graph, node)
            parent->has_ref |= node->has_ref;
    }
}
