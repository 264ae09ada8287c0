#include "history/branches.h"

#include "host/git.h"
#include "model/commit.h"
#include "project/main_branch.h"

#include <string.h>

/* A commit that the store has, whether measured or not. */
typedef struct {
    const Commit *commit;
    int commit_index;        /* in the timeline, or NO_COMMIT if it is not measured */
    const char *branch_name; /* of a branch that it is known to be on, or NULL */
    guint generation;        /* the number of commits in its longest line of ancestry */
    guint measured_depth;    /* the same, but counting only measured commits */
    int ancestor; /* the index of its nearest measured one along first parents, or NO_COMMIT */
    bool may_be_main_tip;
    bool is_main;
    bool descends_from_main; /* it, or an ancestor, is an ancestor of the main branch's tip */
    int fork; /* the index of its last measured ancestor on the main branch, or NO_COMMIT */
} GraphNode;

typedef struct {
    GraphNode *nodes; /* with parents before their children */
    guint count;
    GHashTable *by_hash;    /* a commit's hash -> its GraphNode */
    Repository *repository; /* may be NULL */
} Graph;

/* Loops over those parents of a node that the store has. */
// NOLINTBEGIN(bugprone-macro-parentheses): `parent` is a declaration.
#define EACH_PARENT(parent, graph, node)                                                           \
    for (char **hash = (node)->commit->parents; *hash; hash++)                                     \
        for (GraphNode *parent = g_hash_table_lookup((graph)->by_hash, *hash); parent;             \
             parent = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static bool is_measured(const GraphNode *node) {
    return node->commit_index != NO_COMMIT;
}

/* Building the graph */

static void count_ancestors(const Graph *graph, GraphNode *node) {
    EACH_PARENT(parent, graph, node) {
        node->generation = MAX(node->generation, parent->generation);
        node->measured_depth = MAX(node->measured_depth, parent->measured_depth);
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

static Graph graph_new(const Timeline *timeline, Repository *repository) {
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
        g_hash_table_insert(graph.by_hash, node->commit->hash, node);
    }
    return graph;
}

static void graph_clear(Graph *graph) {
    g_free(graph->nodes);
    g_hash_table_unref(graph->by_hash);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

/* Cuts a ref, given as "NAME HASH", down to its name. Returns the node that it points to, or NULL
 * if the store does not have that commit. */
static GraphNode *split_ref(const Graph *graph, char *ref) {
    char *space = strrchr(ref, ' ');
    *space = '\0';
    return g_hash_table_lookup(graph->by_hash, space + 1);
}

/* Names the commit at the head of each local branch after that branch, unless a run has recorded
 * another. Returns the names of all local branches, which the nodes borrow. */
static GStrv name_local_heads(Graph *graph) {
    if (!graph->repository)
        return g_new0(char *, 1);
    GStrv heads = repository_refs(graph->repository, "refs/heads/");
    for (char **head = heads; *head; head++) {
        GraphNode *node = split_ref(graph, *head);
        if (node && !node->branch_name)
            node->branch_name = *head;
    }
    return heads;
}

/* Finding the main branch */

static bool some_commit_is_on(const Graph *graph, const char *branch_name) {
    for (guint i = 0; i < graph->count; i++)
        if (g_strcmp0(graph->nodes[i].branch_name, branch_name) == 0)
            return true;
    return false;
}

/* Lends the first of the usual names that is in use, or else the name of the only local branch.
 * Returns NULL if there is neither. */
static const char *guess_main_name(const Graph *graph, GStrv local_branches) {
    for (const char *const *usual = USUAL_MAIN_BRANCHES; *usual; usual++)
        if (g_strv_contains((const char *const *)local_branches, *usual) ||
            some_commit_is_on(graph, *usual))
            return *usual;
    return g_strv_length(local_branches) == 1 ? local_branches[0] : NULL;
}

typedef struct {
    const Graph *graph;
    GraphNode *latest; /* of the nodes that the walk has met */
} AncestorSearch;

/* A CommitKnown, which stops git's walk at the commits that the store has. */
static bool stop_at_stored_commit(const char *hash, void *data) {
    AncestorSearch *search = data;
    GraphNode *node = g_hash_table_lookup(search->graph->by_hash, hash);
    if (node && (!search->latest || node > search->latest))
        search->latest = node;
    return node != NULL;
}

/* Returns the latest commit that the store has, of a commit and its ancestors, or NULL. */
static GraphNode *find_stored_ancestor(const Graph *graph, const char *hash) {
    AncestorSearch search = {.graph = graph};
    g_ptr_array_unref(repository_ancestry(graph->repository, hash, stop_at_stored_commit, &search));
    return search.latest;
}

/* Marks the commits that are nearest to git's tips of the main branch. Returns whether there are
 * any. */
static bool mark_git_tips(Graph *graph, Project *project) {
    g_autoptr(GPtrArray) tips = main_branch_tips(project);
    bool has_git_tip = false;
    EACH(const char, hash, tips) {
        GraphNode *node = find_stored_ancestor(graph, hash);
        if (node) {
            node->may_be_main_tip = true;
            has_git_tip = true;
        }
    }
    return has_git_tip;
}

static bool is_in_repository(const Graph *graph, const GraphNode *node) {
    g_autofree char *hash = repository_resolve(graph->repository, node->commit->hash);
    return hash != NULL;
}

/* Whether a commit may continue the main branch beyond what git knows of it. */
static bool may_continue_main(const Graph *graph, const GraphNode *node, const char *main_name,
                              bool has_git_tip) {
    bool has_parent_on_main = false;
    EACH_PARENT(parent, graph, node)
        has_parent_on_main |= parent->may_be_main_tip;
    if (has_git_tip && !has_parent_on_main)
        return false;
    if (main_name && node->branch_name)
        return g_str_equal(node->branch_name, main_name);
    /* Git would have counted a commit that it has, if that were on the main branch. */
    return !has_git_tip || !is_in_repository(graph, node);
}

/* Returns the tip of the main branch, in a graph that is not empty. Git's own tip is not enough,
 * because the store may be ahead of the repository, or there may be none. So it takes, of that tip
 * and the commits that may continue it, the one with the most measured ancestors. */
static GraphNode *find_main_tip(Graph *graph, Project *project, const char *main_name) {
    bool has_git_tip = mark_git_tips(graph, project);
    GraphNode *deepest = NULL;
    for (guint i = 0; i < graph->count; i++) {
        GraphNode *node = &graph->nodes[i];
        if (!node->may_be_main_tip)
            node->may_be_main_tip = may_continue_main(graph, node, main_name, has_git_tip);
        if (node->may_be_main_tip && (!deepest || node->measured_depth >= deepest->measured_depth))
            deepest = node;
    }
    return deepest ? deepest : &graph->nodes[graph->count - 1];
}

static void mark_ancestors_as_main(Graph *graph, GraphNode *tip) {
    tip->is_main = true;
    for (guint i = (guint)(tip - graph->nodes) + 1; i-- > 0;) {
        const GraphNode *node = &graph->nodes[i];
        EACH_PARENT(parent, graph, node)
            parent->is_main |= node->is_main;
    }
}

/* Finds where each commit leaves the main branch. A commit with no known link to that branch, as in
 * a history that was imported without a repository, is put on it, unless it names another. */
static void find_forks(Graph *graph, const char *main_name) {
    for (guint i = 0; i < graph->count; i++) {
        GraphNode *node = &graph->nodes[i];
        node->descends_from_main = node->is_main;
        EACH_PARENT(parent, graph, node) {
            node->descends_from_main |= parent->descends_from_main;
            node->fork = MAX(node->fork, parent->fork);
        }
        bool names_other_branch = node->branch_name && !g_str_equal(node->branch_name, main_name);
        if (!node->descends_from_main && !names_other_branch)
            node->is_main = true;
        if (node->is_main)
            node->fork = MAX(node->fork, node->commit_index);
    }
}

/* Filling in the timeline */

/* Returns the index of the branch with this name. `fork` is used only if the branch is new. */
static guint find_or_add_branch(Timeline *timeline, const char *name, int fork) {
    for (guint i = 0; i < timeline->branches->len; i++)
        if (g_str_equal(timeline_branch(timeline, i)->name, name))
            return i;
    Branch *branch = g_new(Branch, 1);
    *branch = (Branch){.name = g_strdup(name), .fork = fork};
    g_ptr_array_add(timeline->branches, branch);
    return timeline->branches->len - 1;
}

/* Puts each measured commit that is not on the main branch on another. It goes from children to
 * parents, so that a name passes to the ancestors that have none. A measured commit that still has
 * none starts a branch that is named by its hash. */
static void assign_other_branches(Graph *graph, Timeline *timeline, const char *main_name) {
    for (guint i = graph->count; i-- > 0;) {
        GraphNode *node = &graph->nodes[i];
        if (node->is_main)
            continue;
        /* It was on the main branch once, and has been amended or rebased since. */
        if (g_strcmp0(node->branch_name, main_name) == 0)
            node->branch_name = NULL;
        if (is_measured(node)) {
            g_autofree char *short_hash = commit_abbreviate(node->commit->hash);
            const char *name = node->branch_name ? node->branch_name : short_hash;
            guint branch = find_or_add_branch(timeline, name, node->fork);
            timeline_commit(timeline, (guint)node->commit_index)->branch = branch;
            node->branch_name = timeline_branch(timeline, branch)->name;
        }
        EACH_PARENT(parent, graph, node)
            if (!parent->branch_name)
                parent->branch_name = node->branch_name;
    }
}

static void assign_ancestry(const Graph *graph, Timeline *timeline) {
    for (guint i = 0; i < graph->count; i++) {
        const GraphNode *node = &graph->nodes[i];
        if (!is_measured(node))
            continue;
        TimelineCommit *measured = timeline_commit(timeline, (guint)node->commit_index);
        measured->generation = node->generation;
        measured->ancestor = node->ancestor;
    }
}

/* Returns the index of the commit that shows the tags of a node, or NO_COMMIT. The tags of an
 * unmeasured commit of the main branch are shown at the next measured one, unless that is the first
 * of the timeline: it would collect all the tags of the time before measuring began. */
static int commit_showing_tags(const Graph *graph, const GraphNode *tagged) {
    if (is_measured(tagged))
        return tagged->commit_index;
    if (!tagged->is_main)
        return NO_COMMIT;
    for (const GraphNode *node = tagged; node < graph->nodes + graph->count; node++)
        if (is_measured(node) && node->is_main)
            return node->commit_index > 0 ? node->commit_index : NO_COMMIT;
    return NO_COMMIT;
}

static void assign_tags(const Graph *graph, Timeline *timeline) {
    g_auto(GStrv) tags = repository_refs(graph->repository, "refs/tags/");
    for (char **tag = tags; *tag; tag++) {
        const GraphNode *tagged = split_ref(graph, *tag);
        int commit_index = tagged ? commit_showing_tags(graph, tagged) : NO_COMMIT;
        if (commit_index != NO_COMMIT)
            g_ptr_array_add(timeline_commit(timeline, (guint)commit_index)->tags, g_strdup(*tag));
    }
}

void branches_assign(Timeline *timeline, Project *project) {
    g_auto(Graph) graph = graph_new(timeline, project_repository(project, NULL));
    g_auto(GStrv) local_branches = name_local_heads(&graph);
    g_autofree char *declared = main_branch_declared(project);
    const char *main_name = declared ? declared : guess_main_name(&graph, local_branches);
    GraphNode *tip = timeline->commits->len > 0 ? find_main_tip(&graph, project, main_name) : NULL;
    if (!main_name && tip)
        main_name = tip->branch_name;
    if (!main_name)
        main_name = USUAL_MAIN_BRANCHES[0];
    find_or_add_branch(timeline, main_name, NO_COMMIT);
    if (!tip)
        return;

    mark_ancestors_as_main(&graph, tip);
    find_forks(&graph, main_name);
    assign_other_branches(&graph, timeline, main_name);
    assign_ancestry(&graph, timeline);
    if (graph.repository)
        assign_tags(&graph, timeline);
}
