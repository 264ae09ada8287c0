#include "history/branches.h"

#include "base/text.h"
#include "project/main_branch.h"

#include <string.h>

typedef struct {
    const Commit *commit;
    int commit_index;        /* -1 when it is not measured */
    const char *name;        /* of a branch that it is known to be on */
    guint generation, depth; /* along its longest ancestry: all commits, and the measured ones */
    bool is_tip;             /* of the main branch, or a child of one that may be on it too */
    bool is_main;
    bool is_linked; /* it has an ancestor on the main branch */
    int fork;       /* the latest of those that is measured */
} GraphNode;

typedef struct {
    GraphNode *nodes, *end; /* parents first */
    GHashTable *by_hash;
    Repository *repository; /* may be NULL */
} Graph;

// NOLINTBEGIN(bugprone-macro-parentheses): `parent` is a declaration.
#define EACH_PARENT(parent, graph, node)                                                           \
    for (char **hash = (node)->commit->parents; *hash; hash++)                                     \
        for (GraphNode *parent = g_hash_table_lookup((graph)->by_hash, *hash); parent;             \
             parent = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static void link_nodes(Graph *graph, const Timeline *timeline) {
    guint next = 0;
    for (GraphNode *node = graph->nodes; node < graph->end; node++) {
        *node = (GraphNode){.commit = timeline->all_commits->pdata[node - graph->nodes],
                            .commit_index = -1,
                            .fork = -1};
        if (next < timeline->commits->len &&
            timeline_commit(timeline, next)->commit == node->commit) {
            node->name = timeline_commit(timeline, next)->recorded_branch;
            node->commit_index = (int)next++;
        }
        EACH_PARENT(parent, graph, node) {
            node->generation = MAX(node->generation, parent->generation);
            node->depth = MAX(node->depth, parent->depth);
        }
        node->generation += !node->commit->is_placeholder;
        node->depth += node->commit_index >= 0;
        g_hash_table_insert(graph->by_hash, node->commit->hash, node);
    }
}

typedef struct {
    const Graph *graph;
    GraphNode *latest;
} AncestorSearch;

static bool is_in_graph(const char *hash, void *data) {
    AncestorSearch *search = data;
    GraphNode *node = g_hash_table_lookup(search->graph->by_hash, hash);
    if (node && (!search->latest || node > search->latest))
        search->latest = node;
    return node != NULL;
}

/* The latest of a commit and its ancestors that the store has, or NULL. */
static GraphNode *nearest_node(const Graph *graph, const char *hash) {
    AncestorSearch search = {.graph = graph};
    g_ptr_array_unref(repository_ancestry(graph->repository, hash, is_in_graph, &search));
    return search.latest;
}

static const char *name_main(const Graph *graph, const char *declared, char *const *heads) {
    if (declared)
        return declared;
    for (const char *const *usual = USUAL_MAIN_BRANCHES; *usual; usual++) {
        for (char *const *head = heads; *head; head++)
            if (g_str_equal(*head, *usual))
                return *usual;
        for (const GraphNode *node = graph->nodes; node < graph->end; node++)
            if (g_strcmp0(node->name, *usual) == 0)
                return *usual;
    }
    return heads[0] && !heads[1] ? heads[0] : NULL;
}

static bool is_in_repository(const Graph *graph, const GraphNode *node) {
    g_autofree char *hash = repository_resolve(graph->repository, node->commit->hash);
    return hash != NULL;
}

/* The deepest commit that may be on the main branch, of those that follow what git takes for its
 * tip. The store may be ahead of the repository, or there may be none. */
static GraphNode *find_main_tip(Graph *graph, Project *project, const char *name) {
    g_autoptr(GPtrArray) tips = main_branch_tips(project);
    bool is_told = false;
    EACH(const char, hash, tips) {
        GraphNode *node = nearest_node(graph, hash);
        is_told |= node && (node->is_tip = true);
    }
    GraphNode *deepest = NULL;
    for (GraphNode *node = graph->nodes; node < graph->end; node++) {
        bool follows = !is_told;
        EACH_PARENT(parent, graph, node)
            follows |= parent->is_tip;
        if (follows && !node->is_tip)
            node->is_tip = name && node->name ? g_str_equal(node->name, name)
                                              : !(is_told && is_in_repository(graph, node));
        if (node->is_tip && (!deepest || node->depth >= deepest->depth))
            deepest = node;
    }
    return deepest ? deepest : graph->end - 1;
}

/* A commit that has no known link to it, as in a history without a repository, counts as on it. */
static void mark_main(Graph *graph, GraphNode *tip, const char *name) {
    tip->is_main = true;
    for (GraphNode *node = tip; node >= graph->nodes; node--)
        EACH_PARENT(parent, graph, node)
            parent->is_main |= node->is_main;
    for (GraphNode *node = graph->nodes; node < graph->end; node++) {
        node->is_linked = node->is_main;
        EACH_PARENT(parent, graph, node) {
            node->is_linked |= parent->is_linked;
            node->fork = MAX(node->fork, parent->fork);
        }
        node->is_main |= !node->is_linked && (!node->name || g_strcmp0(node->name, name) == 0);
        if (node->is_main)
            node->fork = MAX(node->fork, node->commit_index);
    }
}

static guint branch_named(Timeline *timeline, const char *name, int fork) {
    for (guint i = 0; i < timeline->branches->len; i++)
        if (g_strcmp0(((const Branch *)timeline->branches->pdata[i])->name, name) == 0)
            return i;
    g_ptr_array_add(timeline->branches,
                    g_memdup2(&(Branch){.name = g_strdup(name), .fork = fork}, sizeof(Branch)));
    return timeline->branches->len - 1;
}

/* A name passes to the ancestors that have none. A tip without one is named by its hash. */
static void name_branches(Graph *graph, Timeline *timeline, const char *main_name) {
    for (GraphNode *node = graph->end - 1; node >= graph->nodes; node--) {
        if (node->is_main)
            continue;
        if (g_strcmp0(node->name, main_name) == 0)
            node->name = NULL; /* it was amended, or rebased */
        if (node->commit_index >= 0) {
            g_autofree char *own = commit_abbreviate(node->commit->hash);
            guint branch = branch_named(timeline, node->name ? node->name : own, node->fork);
            timeline_commit(timeline, (guint)node->commit_index)->branch = branch;
            node->name = ((const Branch *)timeline->branches->pdata[branch])->name;
        }
        EACH_PARENT(parent, graph, node)
            parent->name = parent->name ? parent->name : node->name;
    }
}

/* Cuts a ref's hash off its name, and lends it. */
static const char *split_ref(char *ref) {
    char *space = strrchr(ref, ' ');
    *space = '\0';
    return space + 1;
}

static void place_tags(const Graph *graph, Timeline *timeline) {
    g_auto(GStrv) tags = repository_refs(graph->repository, "refs/tags/");
    for (char **tag = tags; *tag; tag++) {
        const GraphNode *own = g_hash_table_lookup(graph->by_hash, split_ref(*tag)), *node = own;
        while (node && node < graph->end &&
               (node->commit_index < 0 || (node != own && !(own->is_main && node->is_main))))
            node++;
        /* One from before the first measured commit says nothing of that. */
        if (node && node < graph->end && (node == own || node->commit_index > 0))
            g_ptr_array_add(timeline_commit(timeline, (guint)node->commit_index)->tags,
                            g_strdup(*tag));
    }
}

void timeline_assign_branches(Timeline *timeline, Project *project) {
    g_autofree GraphNode *nodes = g_new0(GraphNode, timeline->all_commits->len + 1);
    g_autoptr(GHashTable) by_hash = g_hash_table_new(g_str_hash, g_str_equal);
    /* The first node is spare, so that a loop may step back from the second. */
    Graph graph = {.nodes = nodes + 1,
                   .end = nodes + 1 + timeline->all_commits->len,
                   .by_hash = by_hash,
                   .repository = project_repository(project, NULL)};
    link_nodes(&graph, timeline);
    g_auto(GStrv) heads =
        graph.repository ? repository_refs(graph.repository, "refs/heads/") : g_new0(char *, 1);
    for (char **head = heads; *head; head++) {
        GraphNode *node = g_hash_table_lookup(by_hash, split_ref(*head));
        if (node && !node->name)
            node->name = *head;
    }
    g_autofree char *declared = main_branch_declared(project);
    const char *name = name_main(&graph, declared, heads);
    GraphNode *tip = timeline->commits->len > 0 ? find_main_tip(&graph, project, name) : NULL;
    name = name ? name : tip && tip->name ? tip->name : *USUAL_MAIN_BRANCHES;
    branch_named(timeline, name, -1);
    if (!tip)
        return;
    mark_main(&graph, tip, name);
    name_branches(&graph, timeline, name);
    for (const GraphNode *node = graph.nodes; node < graph.end; node++)
        if (node->commit_index >= 0)
            timeline_commit(timeline, (guint)node->commit_index)->generation = node->generation;
    if (graph.repository)
        place_tags(&graph, timeline);
}
