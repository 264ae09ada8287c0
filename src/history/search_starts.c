#include "history/search_starts.h"

#include "project/revision_name.h"

static bool is_never_known(G_GNUC_UNUSED const char *hash, G_GNUC_UNUSED void *data) {
    return false;
}

/* Returns the set of a commit and, where git has it, its ancestors. */
static GHashTable *list_ancestry(Project *project, const char *hash) {
    GHashTable *hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(hashes, g_strdup(hash));
    Repository *repository = project_repository(project, NULL);
    if (repository) {
        g_autoptr(GPtrArray) commits = repository_ancestry(repository, hash, is_never_known, NULL);
        EACH(const Commit, commit, commits)
            g_hash_table_add(hashes, g_strdup(commit->hash));
    }
    return hashes;
}

static guint find_start(Project *project, const Timeline *timeline, const char *revision) {
    if (!revision)
        return timeline->commits->len;
    g_autofree char *hash = revision_name_resolve(project, revision, NULL);
    if (!hash)
        return 0;
    g_autoptr(GHashTable) earlier = list_ancestry(project, hash);
    guint start = timeline->commits->len;
    while (start > 0 && !g_hash_table_contains(earlier, timeline_hash(timeline, start - 1)))
        start--;
    return start;
}

GArray *search_starts_find(Project *project, const Timeline *timeline) {
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH(const FirstCommit, first, project->config->first_commits) {
        guint start = find_start(project, timeline, first->revision);
        g_array_append_val(starts, start);
    }
    return starts;
}

guint search_start_for(const GArray *starts, const Config *config, const char *benchmark,
                       const char *branch) {
    guint latest = 0;
    for (guint i = 0; i < starts->len; i++) {
        const FirstCommit *first = config->first_commits->pdata[i];
        g_autofree char *with_branch = g_strconcat(benchmark, "@", branch, NULL);
        if (g_regex_match(first->bench, benchmark, G_REGEX_MATCH_ANCHORED, NULL) ||
            g_regex_match(first->bench, with_branch, G_REGEX_MATCH_ANCHORED, NULL))
            latest = MAX(latest, g_array_index(starts, guint, i));
    }
    return latest;
}

void warn_of_unknown_first_commits(Project *project, const Observer *observer) {
    EACH(const FirstCommit, first, project->config->first_commits) {
        const char *revision = first->revision;
        g_autofree char *hash = revision ? revision_name_resolve(project, revision, NULL) : NULL;
        if (revision && !hash)
            observer->warn(
                "%s: \"regressions_first_commits\" names '%s', which is no commit here, so "
                "that entry has no effect; correct it, or fetch it",
                project->config->origin, revision);
    }
}
