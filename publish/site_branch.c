#include "publish/site_branch.h"

#include "host/files.h"
#include "host/git.h"
#include "host/git_tool.h"
#include "project/main_branch.h"
#include "publish/output_dir.h"

#include <string.h>

#define REMOTE "origin"

/* Without this file, GitHub Pages passes the site through Jekyll, which is slow and drops files. */
#define NO_JEKYLL ".nojekyll"

/* How often to start again when another job has pushed to the branch meanwhile. */
enum { PUSH_ATTEMPTS = 3 };

/* Returns what git printed, or NULL if it failed. */
static char *ask_git(const Project *project, const char *const *arguments) {
    return git_tool_output(project->config->directory, NULL, arguments, NULL);
}

static char *commit_of_ref(const Project *project, const char *ref) {
    return ask_git(project, ARGUMENTS("rev-parse", "--verify", "--quiet", ref));
}

static bool is_checked_out(const Project *project, const char *ref) {
    g_autofree char *path =
        ask_git(project, ARGUMENTS("for-each-ref", "--format=%(worktreepath)", ref));
    g_autofree char *head = ask_git(project, ARGUMENTS("symbolic-ref", "--quiet", "HEAD"));
    return (path && *path) || g_strcmp0(head, ref) == 0;
}

/* Whether a branch holds the project's code. One that has a site, or is named for pages, does not,
 * even if it was made from one that does. */
static bool is_for_code(Project *project, const char *name, const char *ref) {
    g_autofree char *declared = main_branch_declared(project);
    if (g_strcmp0(declared, name) == 0 || g_strv_contains(USUAL_MAIN_BRANCHES, name))
        return true;
    g_autofree char *manifest = g_strconcat(ref, ":" MANIFEST_NAME, NULL);
    g_autofree char *has_site = commit_of_ref(project, manifest);
    g_autofree char *shared = ask_git(project, ARGUMENTS("merge-base", ref, "HEAD"));
    return shared && !has_site && !g_str_has_suffix(name, "pages");
}

bool site_branch_check(Project *project, const SiteBranch *branch, GError **error) {
    if (!project_repository(project, error))
        return false;
    g_autofree char *ref = g_strconcat("refs/heads/", branch->name, NULL);
    g_autofree char *valid = ask_git(project, ARGUMENTS("check-ref-format", "--normalize", ref));
    bool names_other_ref = g_str_equal(branch->name, "HEAD") ||
                           g_str_has_prefix(branch->name, "refs/") ||
                           g_str_has_prefix(branch->name, REMOTE "/");
    if (g_strcmp0(valid, ref) != 0 || branch->name[0] == '-' || names_other_ref)
        return error_set(error,
                         "--to-branch: \"%s\" is not the name of a local branch; try gh-pages",
                         branch->name);
    if (is_checked_out(project, ref))
        return error_set(error,
                         "--to-branch: %s is checked out, and a commit would leave that checkout "
                         "behind; name a branch that is only for the site, such as gh-pages",
                         branch->name);
    if (is_for_code(project, branch->name, ref))
        return error_set(error,
                         "--to-branch: %s is for the project's code; name a branch that is only "
                         "for the site, such as gh-pages",
                         branch->name);
    return true;
}

/* ---- The tree ---- */

/* Runs git on an index of our own, with the site's folder as its working tree. */
typedef struct {
    const char *folder;
    char *scratch; /* a temporary folder */
    GStrv variables;
} SiteIndex;

static void site_index_clear(SiteIndex *index) {
    if (index->scratch)
        files_remove_tree(index->scratch);
    g_free(index->scratch);
    g_strfreev(index->variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteIndex, site_index_clear)

static bool site_index_init(SiteIndex *index, const Project *project, const char *folder,
                            GError **error) {
    g_autofree char *git_dir = git_tool_output(project->config->directory, NULL,
                                               ARGUMENTS("rev-parse", "--absolute-git-dir"), error);
    index->scratch = git_dir ? g_dir_make_tmp("bstore-site-XXXXXX", error) : NULL;
    if (!index->scratch)
        return false;
    index->folder = folder;
    index->variables = g_new0(char *, 4);
    index->variables[0] = g_strconcat("GIT_DIR=", git_dir, NULL);
    index->variables[1] = g_strconcat("GIT_INDEX_FILE=", index->scratch, "/index", NULL);
    index->variables[2] = g_strdup("GIT_WORK_TREE=.");
    return true;
}

static char *site_index_git(const SiteIndex *index, const char *const *arguments, GError **error) {
    return git_tool_output(index->folder, (const char *const *)index->variables, arguments, error);
}

/* Runs `git update-index` with an option on each of some names, a few hundred at a time. */
static bool update_index(const SiteIndex *index, const char *option, const char *lines,
                         GError **error) {
    enum { NAMES_AT_ONCE = 500 };
    g_auto(GStrv) names = g_strsplit(lines, "\n", -1);
    for (char **name = names; *name;) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        g_strv_builder_add_many(words, "-c", "core.autocrlf=false", "update-index", option, "--",
                                NULL);
        for (guint count = 0; *name && count < NAMES_AT_ONCE; name++, count++)
            if (**name)
                g_strv_builder_add(words, *name);
        g_auto(GStrv) arguments = g_strv_builder_end(words);
        g_autofree char *output = site_index_git(index, (const char *const *)arguments, error);
        if (!output)
            return false;
    }
    return true;
}

/* Fills the index with the parent's files, apart from those of the site that it has. */
static bool start_from(const SiteIndex *index, const char *parent, GError **error) {
    g_autofree char *output =
        site_index_git(index, ARGUMENTS("read-tree", parent ? parent : "--empty"), error);
    if (!output || !parent)
        return output != NULL;
    g_autofree char *path = g_strconcat(parent, ":" MANIFEST_NAME, NULL);
    g_autofree char *old_names = site_index_git(index, ARGUMENTS("cat-file", "blob", path), NULL);
    return !old_names || update_index(index, "--force-remove", old_names, error);
}

static bool add_no_jekyll(const SiteIndex *index, GError **error) {
    g_autofree char *empty =
        site_index_git(index, ARGUMENTS("hash-object", "-w", "/dev/null"), error);
    g_autofree char *output = empty
                                  ? site_index_git(index,
                                                   ARGUMENTS("update-index", "--add", "--cacheinfo",
                                                             "100644", empty, NO_JEKYLL),
                                                   error)
                                  : NULL;
    return output != NULL;
}

/* Returns the hash of the tree that has the site over the files of `parent`, which may be NULL. */
static char *write_tree(const Project *project, const char *folder, const char *parent,
                        GError **error) {
    g_auto(SiteIndex) index = {0};
    g_autofree char *manifest_path = g_build_filename(folder, MANIFEST_NAME, NULL);
    g_autofree char *names = NULL;
    if (!site_index_init(&index, project, folder, error) || !start_from(&index, parent, error) ||
        !g_file_get_contents(manifest_path, &names, NULL, error) ||
        !update_index(&index, "--add", names, error) ||
        !update_index(&index, "--add", MANIFEST_NAME, error) || !add_no_jekyll(&index, error))
        return NULL;
    return site_index_git(&index, ARGUMENTS("write-tree"), error);
}

/* ---- The commit ---- */

/* A CI job often has no identity for git, and then the commit is bstore's. */
static char *commit_tree(const Project *project, const char *tree, const char *parent,
                         GError **error) {
    g_autofree char *identity = ask_git(project, ARGUMENTS("var", "GIT_COMMITTER_IDENT"));
    const char *const *own_identity =
        ARGUMENTS("GIT_AUTHOR_NAME=bstore", "GIT_AUTHOR_EMAIL=bstore@localhost",
                  "GIT_COMMITTER_NAME=bstore", "GIT_COMMITTER_EMAIL=bstore@localhost");
    return git_tool_output(project->config->directory, identity ? NULL : own_identity,
                           ARGUMENTS("commit-tree", tree, "-m", "Publish the benchmark results",
                                     parent ? "-p" : NULL, parent),
                           error);
}

/* Sets `*tip` to the commit that the remote has on the branch, after fetching it, or to NULL. */
static bool fetch_tip(const Project *project, const char *ref, char **tip, GError **error) {
    const char *folder = project->config->directory;
    g_autofree char *listed =
        git_tool_output(folder, NULL, ARGUMENTS("ls-remote", REMOTE, ref), error);
    if (!listed || !*listed)
        return listed != NULL;
    *tip = g_strndup(listed, strcspn(listed, "\t"));
    return git_tool_run(
        folder, ARGUMENTS("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", REMOTE, ref),
        error);
}

static bool is_ancestor(const Project *project, const char *older, const char *newer) {
    return git_tool_run(project->config->directory,
                        ARGUMENTS("merge-base", "--is-ancestor", older, newer), NULL);
}

/* Lends the commit to build on: the remote's, unless the local branch has that and more. */
static const char *choose_parent(const Project *project, const char *local, const char *remote) {
    return !remote || (local && is_ancestor(project, remote, local)) ? local : remote;
}

static char *commit_once(const Project *project, const char *folder, const SiteBranch *branch,
                         bool *is_new, GError **error) {
    g_autofree char *ref = g_strconcat("refs/heads/", branch->name, NULL);
    g_autofree char *tracking = g_strconcat("refs/remotes/" REMOTE "/", branch->name, NULL);
    g_autofree char *local = commit_of_ref(project, ref);
    g_autofree char *remote = branch->pushes ? NULL : commit_of_ref(project, tracking);
    if (branch->pushes && !fetch_tip(project, ref, &remote, error))
        return NULL;
    const char *parent = choose_parent(project, local, remote);
    g_autofree char *tree = write_tree(project, folder, parent, error);
    if (!tree)
        return NULL;

    g_autofree char *tree_of_parent = parent ? g_strconcat(parent, "^{tree}", NULL) : NULL;
    g_autofree char *old_tree = parent ? commit_of_ref(project, tree_of_parent) : NULL;
    *is_new = g_strcmp0(tree, old_tree) != 0;
    g_autofree char *tip = *is_new ? commit_tree(project, tree, parent, error) : g_strdup(parent);
    if (!tip || !git_tool_run(project->config->directory,
                              ARGUMENTS("update-ref", "--create-reflog", "-m", "bstore publish",
                                        ref, tip, local ? local : ""),
                              error))
        return NULL;
    return g_steal_pointer(&tip);
}

char *site_branch_commit(Project *project, const char *folder, const SiteBranch *branch,
                         bool *is_new, GError **error) {
    for (int attempt = 1;; attempt++) {
        g_autofree char *tip = commit_once(project, folder, branch, is_new, error);
        if (!tip || !branch->pushes)
            return g_steal_pointer(&tip);
        g_autofree char *refspec = g_strconcat(tip, ":refs/heads/", branch->name, NULL);
        if (git_tool_run(project->config->directory, ARGUMENTS("push", "--quiet", REMOTE, refspec),
                         attempt == PUSH_ATTEMPTS ? error : NULL))
            return g_steal_pointer(&tip);
        if (attempt == PUSH_ATTEMPTS) {
            g_prefix_error(error,
                           "the site is committed to %s here, but was not pushed: ", branch->name);
            return NULL;
        }
    }
}
