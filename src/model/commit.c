#include "model/commit.h"

#include <string.h>

enum { SHORT_HASH = 7 };

Commit *commit_new(const char *hash, const char *parents, gint64 date, const char *subject) {
    Commit *commit = g_new(Commit, 1);
    *commit = (Commit){.hash = g_strdup(hash),
                       .parents = g_strsplit(parents ? parents : "", " ", -1),
                       .date = date,
                       .subject = g_utf8_make_valid(subject, -1),
                       .is_placeholder = !parents};
    return commit;
}

Commit *commit_copy(const Commit *commit) {
    return g_memdup2(&(Commit){.hash = g_strdup(commit->hash),
                               .parents = g_strdupv(commit->parents),
                               .date = commit->date,
                               .subject = g_strdup(commit->subject),
                               .is_placeholder = commit->is_placeholder},
                     sizeof *commit);
}

void commit_free(Commit *commit) {
    g_free(commit->hash);
    g_strfreev(commit->parents);
    g_free(commit->subject);
    g_free(commit);
}

GPtrArray *commit_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)commit_free);
}

bool commit_is_hash(const char *text) {
    return strlen(text) >= FULL_HASH && !text[strspn(text, "0123456789abcdef")];
}

char *commit_abbreviate(const char *hash) {
    return commit_is_hash(hash) ? g_strndup(hash, SHORT_HASH) : g_strdup(hash);
}

char *revision_name(const char *hash, const char *diff) {
    return g_strconcat(hash, diff ? DIRTY_SUFFIX : "", NULL);
}

char *revision_label(const char *hash, const char *diff) {
    g_autofree char *abbreviation = commit_abbreviate(hash);
    return revision_name(abbreviation, diff);
}

/* A commit in the graph that commits_sort() walks. */
typedef struct {
    Commit *commit;
    guint position;        /* in the array as it was given */
    guint pending_parents; /* how many of its parents are not in the sorted order yet */
    GSList *children;      /* CommitNode */
} CommitNode;

/* Commits with the same date keep the order in which they were given. */
static int oldest_first(gconstpointer a, gconstpointer b, void *unused G_GNUC_UNUSED) {
    const CommitNode *left = a;
    const CommitNode *right = b;
    if (left->commit->date != right->commit->date)
        return left->commit->date < right->commit->date ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

/* Returns a node for each commit, followed by one of zeros. */
static CommitNode *build_graph(const GPtrArray *commits) {
    CommitNode *nodes = g_new0(CommitNode, commits->len + 1);
    g_autoptr(GHashTable) by_hash = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < commits->len; i++) {
        nodes[i] = (CommitNode){.commit = commits->pdata[i], .position = i};
        g_hash_table_insert(by_hash, nodes[i].commit->hash, &nodes[i]);
    }
    for (CommitNode *node = nodes; node->commit; node++) {
        for (char **hash = node->commit->parents; *hash; hash++) {
            CommitNode *parent = g_hash_table_lookup(by_hash, *hash);
            if (parent) {
                parent->children = g_slist_prepend(parent->children, node);
                node->pending_parents++;
            }
        }
    }
    return nodes;
}

/* This is Kahn's algorithm, which always takes the oldest of the commits that are ready. */
void commits_sort(GPtrArray *commits) {
    g_autofree CommitNode *nodes = build_graph(commits);
    g_autoptr(GSequence) ready = g_sequence_new(NULL);
    for (CommitNode *node = nodes; node->commit; node++)
        if (node->pending_parents == 0)
            g_sequence_insert_sorted(ready, node, oldest_first, NULL);

    guint sorted_count = 0;
    while (!g_sequence_is_empty(ready)) {
        GSequenceIter *first = g_sequence_get_begin_iter(ready);
        const CommitNode *node = g_sequence_get(first);
        g_sequence_remove(first);
        commits->pdata[sorted_count++] = node->commit;
        for (const GSList *link = node->children; link; link = link->next) {
            CommitNode *child = link->data;
            child->pending_parents--;
            if (child->pending_parents == 0)
                g_sequence_insert_sorted(ready, child, oldest_first, NULL);
        }
    }
    for (CommitNode *node = nodes; node->commit; node++) {
        if (node->pending_parents > 0) /* a cycle, which only a damaged store can hold */
            commits->pdata[sorted_count++] = node->commit;
        g_slist_free(node->children);
    }
}
