#include "project/target.h"

#include "host/git_tool.h"
#include "project/main_branch.h"

#include <string.h>

#define SHALLOW_ADVICE "In a shallow clone, fetch the history first: git fetch --unshallow"

void target_clear(Target *target) {
    g_free(target->name);
    g_free(target->folder);
}

/* "main..", "v1..v2" and "v2^!"; no name of a branch may hold these. */
bool target_is_range(const char *revision) {
    return strstr(revision, "..") || g_str_has_suffix(revision, "^!");
}

static char *resolve(Project *project, const char *revision, GError **error) {
    Repository *repository = project_repository(project, error);
    char *hash = repository ? repository_resolve(repository, revision) : NULL;
    if (repository && !hash && g_str_equal(revision, "HEAD"))
        error_set(error, "this branch has no commit yet; commit your files first");
    else if (repository && !hash)
        error_set(error,
                  "git knows no commit '%s' here; check its spelling, or fetch it. Benchmarks are "
                  "chosen with --bench",
                  revision);
    return hash;
}

/* With the newest, and from two on with the oldest too. */
static GStrv spread_evenly(GStrv hashes, guint steps) {
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    guint64 last = g_strv_length(hashes) - 1;
    guint64 gaps = steps == 0 ? last : MIN(steps - 1, last);
    for (guint64 i = 0; i <= gaps; i++)
        g_strv_builder_add(chosen, hashes[gaps == 0 ? last : (i * last + gaps / 2) / gaps]);
    return g_strv_builder_end(chosen);
}

GStrv target_commits(Project *project, const char *revision, const CommitSampling *sampling,
                     GError **error) {
    if (!target_is_range(revision)) {
        g_autofree char *hash = resolve(project, revision, error);
        return hash ? g_strdupv((char *[]){hash, NULL}) : NULL;
    }
    if (!project_repository(project, error))
        return NULL;
    const char *order = sampling->first_parent ? "--first-parent" : "--topo-order";
    g_autofree char *listed = git_tool_ask(
        project->config->repository, NULL,
        ARGUMENTS("rev-list", "--reverse", order, "--end-of-options", revision, "--"), NULL);
    if (!listed || !*listed) {
        error_set(error,
                  listed ? "%s holds no commit; OLD..NEW is those that NEW has and OLD lacks"
                         : "git knows no range '%s' here; check its spelling. " SHALLOW_ADVICE,
                  revision);
        return NULL;
    }
    g_auto(GStrv) hashes = g_strsplit(listed, "\n", -1);
    return spread_evenly(hashes, sampling->steps);
}

static char *find_fork(Project *project, const char *tip, GError **error) {
    g_autoptr(GPtrArray) mains = main_branch_tips(project);
    if (mains->len == 0) {
        error_set(error, "cannot tell which is the main branch. Name both sides, as in `bstore "
                         "continuous HEAD~ HEAD`, or fetch the branch and set \"main_branch\"");
        return NULL;
    }
    char *fork = git_tool_ask(project->config->directory, NULL,
                              ARGUMENTS("merge-base", tip, mains->pdata[0], mains->pdata[1]), NULL);
    if (!fork)
        error_set(error, "this clone has no commit that the main branch shares with the new side. "
                         "Name both sides. " SHALLOW_ADVICE);
    return fork;
}

/* On the main branch itself, a commit is measured against its parent. */
static char *default_base(Project *project, const Target *head, const Observer *observer,
                          GError **error) {
    g_autofree char *tip = resolve(project, head->name ? head->name : "HEAD", error);
    g_autofree char *fork = tip ? find_fork(project, tip, error) : NULL;
    g_autofree char *diff = NULL;
    if (!fork || (!head->name && !project_diff(project, project->repository, &diff, error)))
        return NULL;
    if (diff || !g_str_equal(fork, tip))
        return g_steal_pointer(&fork);

    g_autofree char *name = g_strconcat(tip, "^", NULL), *shown = commit_abbreviate(tip);
    char *parent = repository_resolve(project->repository, name);
    if (parent)
        observer->say("%s is on the main branch, so it is measured against its parent.", shown);
    else
        error_set(error, "%s has no parent here to be measured against. Name both sides. %s", shown,
                  SHALLOW_ADVICE);
    return parent;
}

static bool name_target(Project *project, const char *revision, const char *folder, Target *target,
                        GError **error) {
    if (folder) {
        *target = (Target){.kind = TARGET_PREBUILT,
                           .name = g_strdup(revision),
                           .folder = g_canonicalize_filename(folder, NULL)};
        return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
               error_set(error, "there is no folder %s; name one that is built already", folder);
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

bool target_pair(Project *project, const Sides *sides, const Observer *observer, Target *base,
                 Target *head, GError **error) {
    if (!name_target(project, sides->revisions[1], sides->folders[1], head, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (sides->revisions[0] || sides->folders[0])
        name_target(project, sides->revisions[0], sides->folders[0], base, &cause);
    else
        *base =
            (Target){.kind = TARGET_COMMIT, .name = default_base(project, head, observer, &cause)};
    base->is_past = true;
    return !cause || error_propagate(error, &cause);
}
