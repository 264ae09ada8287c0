#include "project/target.h"

#include "host/files.h"
#include "host/git_tool.h"
#include "project/main_branch.h"

#include <fnmatch.h>
#include <string.h>

#define SHALLOW_ADVICE "In a shallow clone, fetch the history first: git fetch --unshallow"

void target_clear(Target *target) {
    g_free(target->name);
    g_free(target->folder);
}

char *target_label(const Target *target) {
    if (target->folder)
        return files_shorten(target->folder);
    return target->name ? commit_abbreviate(target->name) : g_strdup("the working tree");
}

/* Git allows neither ".." nor "^" in the name of a branch or a tag. */
bool target_is_range(const char *revision) {
    return strstr(revision, "..") || g_str_has_suffix(revision, "^!");
}

static char *resolve(Project *project, const char *revision, GError **error) {
    Repository *repository = project_repository(project, error);
    if (!repository)
        return NULL;
    char *hash = repository_resolve(repository, revision);
    if (hash)
        return hash;
    if (g_str_equal(revision, "HEAD"))
        error_set(error, "this branch has no commit yet; commit your files first");
    else
        error_set_code(
            error, ERROR_UNKNOWN_REVISION,
            "git knows no commit '%s' here; check its spelling, or fetch it. Benchmarks are "
            "chosen with --bench",
            revision);
    return NULL;
}

/* The choice always has the newest commit, and from two steps on the oldest too. */
static GStrv choose_evenly(GStrv hashes, guint steps) {
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    guint64 last = g_strv_length(hashes) - 1;
    guint64 gaps = steps == 0 ? last : MIN(steps - 1, last);
    for (guint64 i = 0; i < gaps; i++)
        g_strv_builder_add(chosen, hashes[(i * last + gaps / 2) / gaps]);
    g_strv_builder_add(chosen, hashes[last]);
    return g_strv_builder_end(chosen);
}

GStrv target_commits(Project *project, const char *revision, const CommitChoice *commit_choice,
                     GError **error) {
    if (!target_is_range(revision)) {
        g_autofree char *hash = resolve(project, revision, error);
        return hash ? g_strdupv((char *[]){hash, NULL}) : NULL;
    }
    if (!project_repository(project, error))
        return NULL;

    const char *order = commit_choice->first_parent ? "--first-parent" : "--topo-order";
    g_autofree char *listed = git_tool_output(
        project_repository_folder(project), NULL,
        ARGUMENTS("rev-list", "--reverse", order, "--end-of-options", revision, "--"), NULL);
    if (!listed) {
        error_set(error, "git knows no range '%s' here; check its spelling. " SHALLOW_ADVICE,
                  revision);
        return NULL;
    }
    if (!*listed) {
        error_set(error, "%s holds no commit; OLD..NEW is those that NEW has and OLD lacks",
                  revision);
        return NULL;
    }
    g_auto(GStrv) hashes = g_strsplit(listed, "\n", -1);
    return choose_evenly(hashes, commit_choice->steps);
}

static bool add_tagged(Project *project, const char *pattern, GHashTable *hashes, GError **error) {
    Repository *repository = project_repository(project, error);
    if (!repository)
        return false;
    g_auto(GStrv) refs = repository_refs(repository, "refs/tags/");
    bool has_match = false;
    for (char **ref = refs; *ref; ref++) {
        g_auto(GStrv) name_and_hash = g_strsplit(*ref, " ", 2);
        if (fnmatch(pattern, name_and_hash[0], 0) != 0)
            continue;
        g_hash_table_add(hashes, g_strdup(name_and_hash[1]));
        has_match = true;
    }
    return has_match ||
           error_set(error,
                     "no tag matches '%s'; `git tag` lists them, and `git fetch --tags` "
                     "fetches them. A revision goes before --tags",
                     pattern);
}

/* Leaves out the commits that are parents of others, so that a whole history fits a command line.
 */
static const char **list_tips(Repository *repository, GHashTable *hashes) {
    g_autoptr(GHashTable) tips = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_ENTRY(char, hash, const char, same, hashes)
        g_hash_table_add(tips, hash);
    EACH_ENTRY(const char, hash, const char, same, hashes) {
        g_autoptr(Commit) commit = repository_commit(repository, hash);
        for (char **parent = commit ? commit->parents : NULL; parent && *parent; parent++)
            g_hash_table_remove(tips, *parent);
    }
    return (const char **)g_hash_table_get_keys_as_array(tips, NULL);
}

static GStrv order_parents_first(Project *project, GHashTable *hashes, GError **error) {
    g_autofree const char **tips = list_tips(project->repository, hashes);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "rev-list", "--reverse", "--date-order", NULL);
    g_strv_builder_addv(words, tips);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    g_autofree char *listed = git_tool_output(project_repository_folder(project), NULL,
                                              (const char *const *)arguments, error);
    if (!listed)
        return NULL;

    g_auto(GStrv) ancestry = g_strsplit(listed, "\n", -1);
    g_autoptr(GStrvBuilder) ordered = g_strv_builder_new();
    for (char **hash = ancestry; *hash; hash++)
        if (g_hash_table_contains(hashes, *hash))
            g_strv_builder_add(ordered, *hash);
    return g_strv_builder_end(ordered);
}

GStrv target_all_commits(Project *project, char *const *revisions,
                         const CommitChoice *commit_choice, GError **error) {
    if (revisions[0] && !revisions[1] && !commit_choice->tags)
        return target_commits(project, revisions[0], commit_choice, error);

    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const CommitChoice each = {.first_parent = commit_choice->first_parent};
    for (char *const *revision = revisions; *revision; revision++) {
        g_auto(GStrv) own = target_commits(project, *revision, &each, error);
        if (!own)
            return NULL;
        for (char **hash = own; *hash; hash++)
            g_hash_table_add(hashes, g_strdup(*hash));
    }
    for (char **pattern = commit_choice->tags; pattern && *pattern; pattern++)
        if (!add_tagged(project, *pattern, hashes, error))
            return NULL;
    g_auto(GStrv) ordered = order_parents_first(project, hashes, error);
    return ordered ? choose_evenly(ordered, commit_choice->steps) : NULL;
}

/* Returns the commit at which `tip` left the main branch. */
static char *find_fork(Project *project, const char *tip, GError **error) {
    g_autoptr(GPtrArray) mains = main_branch_tips(project);
    if (mains->len == 0) {
        error_set_code(error, ERROR_UNKNOWN_REVISION,
                       "cannot tell which is the main branch. Name both sides, as in `bstore "
                       "continuous HEAD~ HEAD`, or fetch the branch and set \"main_branch\"");
        return NULL;
    }
    /* Where there is one tip, the second is the NULL that ends the arguments. */
    char *fork =
        git_tool_output(project_repository_folder(project), NULL,
                        ARGUMENTS("merge-base", tip, mains->pdata[0], mains->pdata[1]), NULL);
    if (!fork)
        error_set_code(error, ERROR_UNKNOWN_REVISION,
                       "this clone has no commit that the main branch shares with the new side. "
                       "Name both sides. " SHALLOW_ADVICE);
    return fork;
}

static char *find_default_old_side(Project *project, const Target *new_side,
                                   const Observer *observer, GError **error) {
    g_autofree char *tip = resolve(project, new_side->name ? new_side->name : "HEAD", error);
    if (!tip)
        return NULL;
    g_autofree char *fork = find_fork(project, tip, error);
    if (!fork)
        return NULL;
    g_autofree char *diff = NULL;
    if (!new_side->name && !project_diff(project, project->repository, &diff, error))
        return NULL;
    if (diff || !g_str_equal(fork, tip))
        return g_steal_pointer(&fork);

    g_autofree char *parent_name = g_strconcat(tip, "^", NULL), *label = commit_abbreviate(tip);
    char *parent = repository_resolve(project->repository, parent_name);
    if (parent)
        observer->say("%s is on the main branch, so it is measured against its parent.", label);
    else
        error_set_code(error, ERROR_UNKNOWN_REVISION,
                       "%s has no parent here to be measured against. Name both sides. %s", label,
                       SHALLOW_ADVICE);
    return parent;
}

static bool target_from_arguments(Project *project, const SideArguments *arguments, Target *target,
                                  GError **error) {
    const char *revision = arguments->revision, *folder = arguments->folder;
    if (folder) {
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            return error_set(error, "there is no folder %s; name one that is built already",
                             folder);
        *target = (Target){.kind = TARGET_PREBUILT,
                           .name = g_strdup(revision),
                           .folder = g_canonicalize_filename(folder, NULL)};
        return true;
    }
    if (!revision || g_str_equal(revision, "HEAD" DIRTY_SUFFIX)) {
        *target = (Target){.kind = TARGET_COPY};
        return true;
    }
    if (target_is_range(revision))
        return error_set(error, "%s is a range; name its two ends, as BASE HEAD", revision);
    *target = (Target){.kind = TARGET_COMMIT, .name = resolve(project, revision, error)};
    return target->name != NULL;
}

bool target_for_new_side(Project *project, const SideArguments *arguments, Target *target,
                         GError **error) {
    return target_from_arguments(project, arguments, target, error);
}

bool target_for_revision(Project *project, const char *revision, Target *target, GError **error) {
    *target = (Target){.kind = TARGET_CHECKOUT};
    if (revision && target_is_range(revision))
        return error_set(error, "%s is a range; name one revision", revision);
    return !revision ||
           target_from_arguments(project, &(SideArguments){.revision = revision}, target, error);
}

bool target_for_old_side(Project *project, const SideArguments *arguments, const Target *new_side,
                         const Observer *observer, Target *target, GError **error) {
    if (!arguments->revision && !arguments->folder) {
        char *hash = find_default_old_side(project, new_side, observer, error);
        *target = (Target){.kind = TARGET_COMMIT, .name = hash, .is_past = true};
        return hash != NULL;
    }
    if (!target_from_arguments(project, arguments, target, error))
        return false;
    target->is_past = true;
    return true;
}
