#include "host/worktree.h"

#include "base/error.h"
#include "host/files.h"
#include "host/git_index.h"
#include "host/git_tool.h"

#include <string.h>

/* How `git ls-tree` starts the entry of a submodule. */
#define GITLINK "160000 commit "

/* Writes a tree of the tracked files as they are now, and returns its hash. */
static char *write_tree(const char *top, GError **error) {
    g_autoptr(ScratchIndex) index = scratch_index_new(top, error);
    if (!index)
        return NULL;
    /* Without a sparse checkout, git also adds the files that lie outside its patterns. */
    g_autofree char *added = git_tool_output(
        top, ARGUMENTS(index->assignment),
        ARGUMENTS(SCRATCH_INDEX_OPTIONS, "-c", "core.sparseCheckout=false", "add", "--update"),
        error);
    return added ? git_tool_output(top, ARGUMENTS(index->assignment),
                                   ARGUMENTS(SCRATCH_INDEX_OPTIONS, "write-tree"), error)
                 : NULL;
}

char *worktree_snapshot(const char *top, GError **error) {
    g_autofree char *tree = write_tree(top, error);
    g_autofree char *committed =
        tree ? git_tool_output(top, NULL, ARGUMENTS("rev-parse", "HEAD^{tree}"), error) : NULL;
    if (!committed)
        return NULL;
    /* A fixed author and date make the hash of a new commit depend only on the files and HEAD. */
    if (g_str_equal(tree, committed))
        return git_tool_output(top, NULL, ARGUMENTS("rev-parse", "HEAD"), error);
    return git_tool_output(
        top,
        ARGUMENTS("GIT_AUTHOR_NAME=bstore", "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_DATE=@0 +0000",
                  "GIT_COMMITTER_NAME=bstore",
                  "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_DATE=@0 +0000"),
        ARGUMENTS("commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "Uncommitted changes", tree),
        error);
}

/* Switches an existing checkout to the commit. Its repository is named explicitly: if its link to
 * that were broken, git would search the parent folders and reset the user's checkout. */
static bool switch_checkout(const char *folder, const char *commit, GError **error) {
    return git_tool_run(folder,
                        ARGUMENTS("--git-dir=.git", "--work-tree=.", "checkout", "--quiet",
                                  "--force", "--detach", commit),
                        error);
}

/* `git clone --shared` would lose what a checkout depends on: the filters of the local config, the
 * remote of a partial clone and the edge of a shallow one. So this copies the small parts of the
 * repository, and borrows its objects. */
static bool copy_repository(const char *top, const char *git_folder, GError **error) {
    static const char *const PARTS[] = {"HEAD",     "config",  "refs",           "packed-refs",
                                        "reftable", "shallow", "info/attributes"};
    g_autofree char *named =
        git_tool_output(top, NULL, ARGUMENTS("rev-parse", "--git-common-dir"), error);
    if (!named)
        return false;
    g_autofree char *source = g_canonicalize_filename(named, top);
    g_autoptr(GPtrArray) present = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autofree char *path = g_build_filename(source, PARTS[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(present, (char *)PARTS[i]);
    }
    g_autofree char *alternates = g_build_filename(git_folder, "objects/info/alternates", NULL);
    g_autofree char *objects = g_strconcat(source, "/objects\n", NULL);
    return files_write(alternates, objects, error) &&
           files_copy(source, (const char *const *)present->pdata, git_folder, error);
}

static bool add_clone(const char *top, const char *commit, const char *folder, GError **error) {
    g_autofree char *git_folder = g_build_filename(folder, ".git", NULL);
    g_autofree char *config = g_build_filename(git_folder, "config", NULL);
    /* Of the values of one key, the last counts. A copied one may point at the user's files. */
    static const char OWN_SETTINGS[] =
        "\n[core]\nbare = false\nworktree = ..\nsparseCheckout = false\n";
    g_autofree char *copied = NULL;
    if (!copy_repository(top, git_folder, error) ||
        !g_file_get_contents(config, &copied, NULL, error))
        return false;
    /* The copy may be a link to the user's file, so it is replaced, and not appended to. */
    g_autofree char *text = g_strconcat(copied, OWN_SETTINGS, NULL);
    return g_file_set_contents(config, text, -1, error) && switch_checkout(folder, commit, error);
}

static bool add_worktree(const char *top, const char *commit, CheckoutMethod how,
                         const char *folder, GError **error) {
    if (git_is_checkout(folder) && switch_checkout(folder, commit, NULL))
        return true;
    files_remove_tree(folder);
    if (how == CHECKOUT_CLONE)
        return add_clone(top, commit, folder, error);
    return git_tool_run(
        top, ARGUMENTS("worktree", "add", "--force", "--force", "--detach", folder, commit), error);
}

/* git may report an object that it cannot read, and yet succeed. */
static bool check_complete(const char *folder, const char *commit, GError **error) {
    g_auto(GStrv) missing =
        git_tool_list(folder, NULL, ARGUMENTS("ls-files", "-z", "--deleted"), error);
    if (!missing || !*missing)
        return missing != NULL;
    g_autofree char *name = g_filename_display_name(*missing);
    return error_set(error,
                     "git could not check out %s of commit %.7s; see whether `git fsck` finds "
                     "objects missing, and fetch them",
                     name, commit);
}

/* Gives `target` the files of the checkout `source` as they are now, untracked ones included. */
static bool copy_checkout(const char *source, const char *target, GError **error) {
    g_autofree char *snapshot = worktree_snapshot(source, error);
    if (!snapshot)
        return false;
    g_auto(GStrv) untracked = git_untracked_files(source, error);
    if (!untracked || !worktree_check_out(source, snapshot, CHECKOUT_WITH_CHANGES, target, error))
        return false;
    return files_copy(source, (const char *const *)untracked, target, error);
}

/* Checks out the submodule at `path`. It comes from the user's clone of it where that has the
 * commit, which needs no network. */
static bool add_submodule(const char *top, const char *path, const char *commit, CheckoutMethod how,
                          const char *folder, GError **error) {
    g_autofree char *source = g_build_filename(top, path, NULL);
    g_autofree char *target = g_build_filename(folder, path, NULL);
    if (git_is_checkout(source) && how == CHECKOUT_WITH_CHANGES)
        return copy_checkout(source, target, error);
    if (git_is_checkout(source) && git_tool_run(source, ARGUMENTS("cat-file", "-e", commit), NULL))
        return worktree_check_out(source, commit, how, target, error);
    /* submodule.active replaces --init, which would write to the config that all worktrees
     * share. */
    g_autoptr(GError) cause = NULL;
    if (git_tool_run(folder,
                     ARGUMENTS("-c", "submodule.active=.", "--literal-pathspecs", "submodule",
                               "update", "--recursive", "--", path),
                     &cause))
        return true;
    g_autofree char *name = g_filename_display_name(path);
    return error_set(error,
                     "%s\nCheck the submodule %s out in your clone. If the build does not need it, "
                     "leave it out with: git config submodule.NAME.update none",
                     cause->message, name);
}

bool worktree_check_out(const char *top, const char *commit, CheckoutMethod how, const char *folder,
                        GError **error) {
    if (!add_worktree(top, commit, how, folder, error) || !check_complete(folder, commit, error))
        return false;
    g_auto(GStrv) entries =
        git_tool_list(folder, NULL, ARGUMENTS("ls-tree", "-rdz", commit), error);
    for (char **entry = entries; entries && *entry; entry++) {
        g_auto(GStrv) halves = g_strsplit(*entry, "\t", 2);
        if (g_str_has_prefix(*entry, GITLINK) &&
            !add_submodule(top, halves[1], halves[0] + strlen(GITLINK), how, folder, error))
            return false;
    }
    return entries != NULL;
}

static bool is_partial_clone(const char *top) {
    return git_tool_run(
        top,
        ARGUMENTS("config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"),
        NULL);
}

/* To count the lines of all files, git fetches those that it lacks, with one request. */
bool worktree_prefetch(const char *top, char *const *commits, GError **error) {
    if (!is_partial_clone(top))
        return true;
    g_autofree char *empty_tree =
        git_tool_output(top, NULL, ARGUMENTS("hash-object", "-t", "tree", "/dev/null"), error);
    for (; empty_tree && *commits; commits++)
        if (!git_tool_run(top, ARGUMENTS("diff-tree", "-r", "--shortstat", empty_tree, *commits),
                          error))
            return false;
    return empty_tree != NULL;
}
