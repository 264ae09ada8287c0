#include "history/branches.h"

#include "history/branch_graph.h"
#include "host/git.h"
#include "model/commit.h"
#include "project/main_branch.h"

#include <string.h>

/* Names the commit at the head of each local branch after that branch, unless a run has recorded
 * another. Returns the names of all local branches, which the nodes borrow. */
static GStrv name_local_heads(Graph *graph) {
    if (!graph->repository)
        return g_new0(char *, 1);
    GStrv heads = repository_refs(graph->repository, "refs/heads/");
    for (char **head = heads; *head; head++) {
        GraphNode *node = graph_split_ref(graph, *head);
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

/* Marks the commits that are nearest to git's tips of the main branch. Returns the latest of them,
 * or NULL. */
static const GraphNode *mark_git_tips(Graph *graph, Project *project) {
    g_autoptr(GPtrArray) tips = main_branch_tips(project);
    const GraphNode *latest = NULL;
    EACH(const char, hash, tips) {
        GraphNode *node = graph_find_ancestor(graph, hash);
        if (!node)
            continue;
        node->may_be_main_tip = true;
        if (!latest || node > latest)
            latest = node;
    }
    return latest;
}

static bool is_in_repository(const Graph *graph, const GraphNode *node) {
    g_autoptr(Commit) commit = repository_commit(graph->repository, node->commit->hash);
    return commit != NULL;
}

/* Returns the date up to which the repository has the whole main branch, so that no commit which is
 * as old can be on that unless git says so. It is G_MININT64 where nothing is known. */
static gint64 main_is_known_until(const Graph *graph, Project *project, const GraphNode *git_tip) {
    gint64 date = G_MININT64;
    if (!git_tip || git_tip->is_cut)
        return date;
    g_autoptr(GPtrArray) tips = main_branch_tips(project);
    EACH(const char, hash, tips) {
        g_autoptr(Commit) tip = repository_commit(graph->repository, hash);
        if (tip)
            date = MAX(date, tip->date);
    }
    return date;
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
static GraphNode *find_main_tip(Graph *graph, const char *main_name, bool has_git_tip) {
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

static void mark_ancestors(Graph *graph, GraphNode *tip) {
    tip->descends_from_main = true;
    GraphNode *latest = line_end(tip);
    if (latest)
        latest->is_merged = true;
    for (guint i = (guint)(tip - graph->nodes) + 1; i-- > 0;) {
        const GraphNode *node = &graph->nodes[i];
        EACH_PARENT(parent, graph, node) {
            parent->descends_from_main |= node->descends_from_main;
            parent->is_merged |= node->is_merged;
        }
    }
}

/* Of the tip's measured ancestors, only its line is the main branch. Where that ends at the edge of
 * a shallow clone, the ancestors from before the edge are taken to continue it. */
static void mark_main(Graph *graph, GraphNode *tip) {
    mark_ancestors(graph, tip);
    const GraphNode *first = NULL;
    for (GraphNode *node = line_end(tip); node; node = node->predecessor) {
        node->is_main = true;
        first = node;
    }
    for (GraphNode *node = graph->nodes; node <= tip; node++) {
        bool is_before_edge = first && first->is_cut && node < first;
        node->is_main |= node->descends_from_main && (!is_measured(node) || is_before_edge);
    }
}

/* Finds where each commit leaves the main branch. A commit with no known link to that branch, as in
 * a history that was imported without a repository, is put on it. The exceptions are one that names
 * another branch, and one from a shallow clone that git would have found on the main branch. */
static void find_forks(Graph *graph, const char *main_name, gint64 known_until) {
    for (guint i = 0; i < graph->count; i++) {
        GraphNode *node = &graph->nodes[i];
        EACH_PARENT(parent, graph, node) {
            node->descends_from_main |= parent->descends_from_main;
            node->fork = MAX(node->fork, parent->fork);
        }
        bool names_other_branch = node->branch_name && !g_str_equal(node->branch_name, main_name);
        bool is_known_elsewhere = node->is_cut && node->commit->date <= known_until;
        if (!node->descends_from_main && !names_other_branch && !is_known_elsewhere)
            node->is_main = true;
        if (node->is_main)
            node->fork = MAX(node->fork, node->commit_index);
    }
}

/* Filling in the timeline */

static guint add_branch(Timeline *timeline, const char *name) {
    Branch *branch = g_new(Branch, 1);
    *branch =
        (Branch){.name = g_strdup(name), .fork = NO_COMMIT, .first = NO_COMMIT, .tip = NO_COMMIT};
    g_ptr_array_add(timeline->branches, branch);
    return timeline->branches->len - 1;
}

/* Returns the index of the branch for the line that ends at a node. A name goes to the latest line
 * that has it, and an earlier one is named by its hash. Lines whose ancestry is unknown may be
 * parts of one, and share their name. `named` maps the names in use to their indices. */
static guint branch_for_line(Timeline *timeline, const GraphNode *end, GHashTable *named) {
    guint namesake =
        end->branch_name ? GPOINTER_TO_UINT(g_hash_table_lookup(named, end->branch_name)) : 0;
    if (namesake &&
        (!end->descends_from_main || timeline_branch(timeline, namesake)->fork == NO_COMMIT))
        return namesake;
    g_autofree char *short_hash = commit_abbreviate(end->commit->hash);
    guint branch =
        add_branch(timeline, end->branch_name && !namesake ? end->branch_name : short_hash);
    g_hash_table_insert(named, timeline_branch(timeline, branch)->name, GUINT_TO_POINTER(branch));
    return branch;
}

static TimelineCommit *commit_of(const Timeline *timeline, const GraphNode *node) {
    return timeline_commit(timeline, (guint)node->commit_index);
}

static bool lacks_branch(const Timeline *timeline, const GraphNode *node) {
    return !node->is_main && commit_of(timeline, node)->branch == MAIN_BRANCH;
}

/* The line ends where a commit has a branch already, or names another. */
static void assign_line(Timeline *timeline, const GraphNode *end, guint index) {
    Branch *branch = timeline->branches->pdata[index];
    for (const GraphNode *node = end; node && lacks_branch(timeline, node);
         node = node->predecessor) {
        if (node->branch_name && g_strcmp0(node->branch_name, end->branch_name) != 0)
            return;
        commit_of(timeline, node)->branch = index;
        if (node->descends_from_main)
            branch->fork = node->fork;
    }
}

/* Puts each measured commit that is not on the main branch on another. It goes from children to
 * parents, so that a name passes to the ancestors that have none. */
static void assign_other_branches(Graph *graph, Timeline *timeline, const char *main_name) {
    /* Such a commit was on the main branch once, and has been amended or rebased since. */
    for (GraphNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (g_strcmp0(node->branch_name, main_name) == 0)
            node->branch_name = NULL;

    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = graph->count; i-- > 0;) {
        const GraphNode *node = &graph->nodes[i];
        if (node->is_main)
            continue;
        if (is_measured(node) && lacks_branch(timeline, node))
            assign_line(timeline, node, branch_for_line(timeline, node, named));
        EACH_PARENT(parent, graph, node)
            if (!parent->branch_name)
                parent->branch_name = node->branch_name;
    }
}

static bool has_nameless_commit(const Graph *graph) {
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (is_measured(node) && !node->is_main && !node->branch_name)
            return true;
    return false;
}

/* A local branch that has moved on since it was measured still names its last measured commit.
 * Returns the names, which the nodes borrow. */
static GStrv name_moved_heads(Graph *graph) {
    if (!graph->repository || !has_nameless_commit(graph))
        return NULL;
    GStrv heads = repository_refs(graph->repository, "refs/heads/");
    for (char **head = heads; *head; head++) {
        const char *hash = strrchr(*head, ' ') + 1;
        GraphNode *node = graph_split_ref(graph, *head) ? NULL : graph_find_ancestor(graph, hash);
        if (node && !node->is_main && !node->branch_name)
            node->branch_name = *head;
    }
    return heads;
}

static void mark_abandoned(Graph *graph, Timeline *timeline, gint64 known_until) {
    if (timeline->branches->len == 1 || known_until == G_MININT64)
        return;
    graph_mark_refs(graph);
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (is_measured(node) && !node->is_main && !node->has_ref)
            commit_of(timeline, node)->is_abandoned = node->commit->date <= known_until;
}

static void assign_ancestry(const Graph *graph, Timeline *timeline) {
    for (guint i = 0; i < graph->count; i++) {
        const GraphNode *node = &graph->nodes[i];
        if (!is_measured(node))
            continue;
        TimelineCommit *measured = commit_of(timeline, node);
        measured->fork = node->fork;
        measured->is_merged = node->is_merged;
        measured->generation = node->generation;
        measured->ancestor = node->ancestor;
    }
}

static void link_commits(Timeline *timeline) {
    for (guint i = 0; i < timeline->commits->len; i++) {
        TimelineCommit *measured = timeline_commit(timeline, i);
        Branch *branch = timeline->branches->pdata[measured->branch];
        measured->previous = branch->tip == NO_COMMIT ? branch->fork : branch->tip;
        if (branch->first == NO_COMMIT)
            branch->first = (int)i;
        branch->tip = (int)i;
    }
}

/* Lends the list that gets the tags of a node, or gives NULL. Those of an unmeasured commit of the
 * main branch go to the next measured one, unless that is the first of the timeline: it would
 * collect all the tags of the time before measuring began. */
static GPtrArray *list_for_tags(const Graph *graph, const Timeline *timeline,
                                const GraphNode *tagged) {
    if (is_measured(tagged))
        return commit_of(timeline, tagged)->tags;
    if (!tagged->is_main)
        return NULL;
    for (const GraphNode *node = tagged; node < graph->nodes + graph->count; node++)
        if (is_measured(node) && node->is_main)
            return node->commit_index > 0 ? commit_of(timeline, node)->passed_tags : NULL;
    return NULL;
}

static void assign_tags(const Graph *graph, Timeline *timeline) {
    g_auto(GStrv) tags = repository_refs(graph->repository, "refs/tags/");
    for (char **tag = tags; *tag; tag++) {
        const GraphNode *tagged = graph_split_ref(graph, *tag);
        GPtrArray *list = tagged ? list_for_tags(graph, timeline, tagged) : NULL;
        if (list)
            g_ptr_array_add(list, g_strdup(*tag));
    }
}

void branches_assign(Timeline *timeline, Project *project) {
    g_auto(Graph) graph = graph_new(timeline, project_repository(project, NULL));
    g_auto(GStrv) local_branches = name_local_heads(&graph);
    g_autofree char *declared = main_branch_declared(project);
    const char *main_name = declared ? declared : guess_main_name(&graph, local_branches);
    bool is_empty = timeline->commits->len == 0;
    const GraphNode *git_tip = is_empty ? NULL : mark_git_tips(&graph, project);
    GraphNode *tip = is_empty ? NULL : find_main_tip(&graph, main_name, git_tip != NULL);
    if (!main_name && tip)
        main_name = tip->branch_name;
    if (!main_name)
        main_name = USUAL_MAIN_BRANCHES[0];
    add_branch(timeline, main_name);
    if (!tip)
        return;

    mark_main(&graph, tip);
    gint64 known_until = main_is_known_until(&graph, project, git_tip);
    find_forks(&graph, main_name, known_until);
    G_GNUC_UNUSED g_auto(GStrv) moved_branches = name_moved_heads(&graph);
    assign_other_branches(&graph, timeline, main_name);
    mark_abandoned(&graph, timeline, known_until);
    assign_ancestry(&graph, timeline);
    link_commits(timeline);
    if (graph.repository)
        assign_tags(&graph, timeline);
}
