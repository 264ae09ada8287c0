/* The graph of commits on which history/branches.c works, and how git's refs lead into it. */
#pragma once

#include "history/timeline.h"

/* A commit of the graph, whether measured or not.
 *
 * A history must be a *line*, in which each commit descends from the one before. Commits that were
 * made side by side cannot be put in an order in which their differences mean anything. */
typedef struct GraphNode GraphNode;
struct GraphNode {
    const Commit *commit;
    int commit_index;        /* in the timeline, or NO_COMMIT if it is not measured */
    const char *branch_name; /* of a branch that it is known to be on, or NULL */
    guint generation;        /* the number of commits in its longest line of ancestry */
    guint measured_depth;    /* the same, but counting only measured commits */
    int ancestor; /* the index of its nearest measured one along first parents, or NO_COMMIT */
    /* The measured commit before it in its line, or NULL. That is along its first parent, unless
     * the line of another parent leads through that commit and has later ones. */
    GraphNode *predecessor;
    bool is_cut;  /* the graph lacks some of its ancestors, as after a shallow clone */
    bool has_ref; /* see graph_mark_refs() */
    bool may_be_main_tip;
    bool is_main;
    bool is_merged;          /* it is an ancestor of a measured commit of the main branch */
    bool descends_from_main; /* it, or an ancestor, is an ancestor of the main branch's tip */
    int fork; /* the index of its last measured ancestor on the main branch, or NO_COMMIT */
};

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

static inline bool is_measured(const GraphNode *node) {
    return node->commit_index != NO_COMMIT;
}

/* Returns the last measured commit of the line that leads to a node, which may be the node. */
static inline GraphNode *line_end(GraphNode *node) {
    return is_measured(node) ? node : node->predecessor;
}

/* Returns the graph of all the timeline's commits, which it borrows. */
Graph graph_new(const Timeline *timeline, Repository *repository);
void graph_clear(Graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

/* Cuts a ref, given as "NAME HASH", down to its name. Returns the node that it points to, or NULL
 * if the graph does not have that commit. */
GraphNode *graph_split_ref(const Graph *graph, char *ref);

/* Returns the latest node, of a commit of the repository and its ancestors, or NULL. */
GraphNode *graph_find_ancestor(const Graph *graph, const char *hash);

/* Sets `has_ref` of each node that HEAD or any branch or tag of the repository leads to. */
void graph_mark_refs(Graph *graph);
