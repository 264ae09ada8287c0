#include "project/asv_ranges.h"

#include "base/text.h"
#include "host/git_tool.h"
#include "project/main_branch.h"

#include <string.h>

#define HASHFILE "HASHFILE:"

static const char *const WORDS[] = {"NEW", "ALL", "TAGS", "EXISTING", NULL};

bool asv_range_is(Project *project, const char *word) {
    if (text_index(WORDS, word) < 0 && !g_str_has_prefix(word, HASHFILE))
        return false;
    Repository *repository = project_repository(project, NULL);
    g_autofree char *hash = repository ? repository_resolve(repository, word) : NULL;
    return repository && !hash;
}

/* Returns the set of commits that were built and run on the machine. For a machine that has none,
 * and for NULL, the runs of all count. */
static GHashTable *list_measured(Project *project, const char *machine, GError **error) {
    g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_file_test(project->store_path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&all);
    g_autoptr(GPtrArray) runs = project_open_store(project, STORE_READ, error)
                                    ? store_runs_without_provenance(project->store, error)
                                    : NULL;
    if (!runs)
        return NULL;
    EACH(const Run, run, runs) {
        if (run->diff || run->failure)
            continue;
        g_hash_table_add(all, g_strdup(run->commit));
        if (g_strcmp0(run->context.machine, machine) == 0)
            g_hash_table_add(own, g_strdup(run->commit));
    }
    /* A command that records nothing relies on the store's being closed. */
    project_close_store(project);
    return g_hash_table_size(own) > 0 ? g_steal_pointer(&own) : g_steal_pointer(&all);
}

static GStrv list_branch_tips(Project *project, GError **error) {
    g_autoptr(GStrvBuilder) tips = g_strv_builder_new();
    if (!project->config->branches) {
        g_autoptr(GPtrArray) mains = main_branch_tips(project);
        g_strv_builder_add(tips, mains->len > 0 ? mains->pdata[0] : "HEAD");
    }
    for (char **branch = project->config->branches; branch && *branch; branch++) {
        g_autoptr(GPtrArray) own = branch_tips(project->repository, *branch);
        if (own->len == 0) {
            error_set(error, "%s: git knows no branch '%s' here; fetch it, or correct \"branches\"",
                      project->config->origin, *branch);
            return NULL;
        }
        g_strv_builder_add(tips, own->pdata[0]);
    }
    return g_strv_builder_end(tips);
}

/* Follows each branch along first parents, up to a commit of the set `known`, which may be NULL. */
static GStrv walk_branches(Project *project, GHashTable *known, GError **error) {
    g_auto(GStrv) tips = list_branch_tips(project, error);
    g_autoptr(GStrvBuilder) commits = g_strv_builder_new();
    for (char **tip = tips; tips && *tip; tip++) {
        g_autofree char *listed =
            git_tool_output(project_repository_folder(project), NULL,
                            ARGUMENTS("rev-list", "--first-parent", *tip, "--"), error);
        if (!listed)
            return NULL;
        g_auto(GStrv) hashes = g_strsplit(listed, "\n", -1);
        for (char **hash = hashes; *hash && !(known && g_hash_table_contains(known, *hash)); hash++)
            g_strv_builder_add(commits, *hash);
    }
    return tips ? g_strv_builder_end(commits) : NULL;
}

static GStrv list_tagged(Repository *repository) {
    GStrv refs = repository_refs(repository, "refs/tags/");
    for (char **ref = refs; *ref; ref++)
        text_replace(ref, g_strdup(strrchr(*ref, ' ') + 1));
    return refs;
}

/* Labels, and commits that this clone lacks, cannot be built. */
static GStrv list_existing(Repository *repository, GHashTable *measured) {
    g_autoptr(GStrvBuilder) commits = g_strv_builder_new();
    EACH_ENTRY(const char, hash, const char, same, measured) {
        g_autoptr(Commit) commit = repository_commit(repository, hash);
        if (commit)
            g_strv_builder_add(commits, hash);
    }
    return g_strv_builder_end(commits);
}

static GStrv read_hash_file(Repository *repository, const char *path, const Observer *observer,
                            GError **error) {
    g_autofree char *text =
        text_read_file(g_str_equal(path, "-") ? "/dev/stdin" : path, path, LIMIT_JSON_BYTES, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(
        g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text, "\n", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; lines[i]; i++) {
        const char *name = g_strstrip(lines[i]);
        if (!*name || *name == '#')
            continue;
        g_autofree char *hash = repository_resolve(repository, name);
        if (hash)
            g_strv_builder_add(builder, hash);
        else
            observer->warn("%s:%u: git knows no commit '%.80s' here, so it is left out", path,
                           i + 1, name);
    }
    g_auto(GStrv) commits = g_strv_builder_end(builder);
    if (!*commits)
        error_set(error, "%s names no commit that git knows here; give one on each line", path);
    return *commits ? g_steal_pointer(&commits) : NULL;
}

GStrv asv_range_commits(Project *project, const char *word, const char *machine,
                        const Observer *observer, GError **error) {
    if (g_str_has_prefix(word, HASHFILE))
        return read_hash_file(project->repository, word + strlen(HASHFILE), observer, error);
    if (g_str_equal(word, "TAGS"))
        return list_tagged(project->repository);
    if (g_str_equal(word, "ALL"))
        return walk_branches(project, NULL, error);

    if (project->temp_folder) {
        error_set(error, "%s needs the store, which --receipts does not read; name the commits",
                  word);
        return NULL;
    }
    bool is_new = g_str_equal(word, "NEW");
    g_autoptr(GHashTable) measured = list_measured(project, is_new ? machine : NULL, error);
    if (!measured)
        return NULL;
    if (g_hash_table_size(measured) == 0)
        observer->warn("the store has no results, so %s is %s. If asv has some, stop and use "
                       "`bstore import` first",
                       word, is_new ? "the whole history" : "empty");
    return is_new ? walk_branches(project, measured, error)
                  : list_existing(project->repository, measured);
}
