#include "host/worktree.h"

#include "host/files.h"
#include "host/git_tool.h"

#include <string.h>

/* How `git ls-tree` starts the entry of a submodule. */
#define GITLINK "160000 commit "

/* Writes a tree of the tracked files as they are now, and returns its hash. It stages them in a
 * copy of the index in the folder `scratch`, so that the user's index stays as it is. */
static char *write_tree(const char *top, const char *scratch, GError **error) {
    g_autofree char *path =
        git_tool_output(top, NULL, ARGUMENTS("rev-parse", "--absolute-git-dir"), error);
    if (!path || !files_copy(path, ARGUMENTS("index"), scratch, error))
        return NULL;
    g_autofree char *own_index = g_strconcat("GIT_INDEX_FILE=", scratch, "/index", NULL);
    g_autofree char *added =
        git_tool_output(top, ARGUMENTS(own_index), ARGUMENTS("add", "--update"), error);
    return added ? git_tool_output(top, ARGUMENTS(own_index), ARGUMENTS("write-tree"), error)
                 : NULL;
}

char *worktree_snapshot(const char *top, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autofree char *tree = write_tree(top, scratch, error);
    files_remove_tree(scratch);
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

GStrv worktree_untracked(const char *top, GError **error) {
    return git_tool_list(top, ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard"), error);
}

static bool is_checkout(const char *folder) {
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* Switches an existing checkout to the commit. Its repository is named explicitly: if its link to
 * that were broken, git would search the parent folders and reset the user's checkout. */
static bool reuse_checkout(const char *folder, const char *commit) {
    return is_checkout(folder) &&
           git_tool_run(folder,
                        ARGUMENTS("--git-dir=.git", "--work-tree=.", "checkout", "--quiet",
                                  "--force", "--detach", commit),
                        NULL);
}

static bool add_worktree(const char *top, const char *commit, CheckoutMethod how,
                         const char *folder, GError **error) {
    if (reuse_checkout(folder, commit))
        return true;
    files_remove_tree(folder);
    if (how != CHECKOUT_CLONE)
        return git_tool_run(
            top, ARGUMENTS("worktree", "add", "--force", "--force", "--detach", folder, commit),
            error);
    if (!git_tool_run(top, ARGUMENTS("clone", "--quiet", "--shared", "--no-checkout", ".", folder),
                      error))
        return false;
    return git_tool_run(folder, ARGUMENTS("checkout", "--quiet", "--detach", commit), error);
}

/* Gives `target` the files of the checkout `source` as they are now, untracked ones included. */
static bool copy_checkout(const char *source, const char *target, GError **error) {
    g_autofree char *snapshot = worktree_snapshot(source, error);
    if (!snapshot)
        return false;
    g_auto(GStrv) untracked = worktree_untracked(source, error);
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
    if (is_checkout(source) && how == CHECKOUT_WITH_CHANGES)
        return copy_checkout(source, target, error);
    if (is_checkout(source) && git_tool_run(source, ARGUMENTS("cat-file", "-e", commit), NULL))
        return worktree_check_out(source, commit, how, target, error);
    /* submodule.active replaces --init, which would write to the config that all worktrees
     * share. */
    return git_tool_run(folder,
                        ARGUMENTS("-c", "submodule.active=.", "--literal-pathspecs", "submodule",
                                  "update", "--recursive", "--", path),
                        error);
}

bool worktree_check_out(const char *top, const char *commit, CheckoutMethod how, const char *folder,
                        GError **error) {
    if (!add_worktree(top, commit, how, folder, error))
        return false;
    g_auto(GStrv) entries = git_tool_list(top, ARGUMENTS("ls-tree", "-rdz", commit), error);
    for (char **entry = entries; entries && *entry; entry++) {
        g_auto(GStrv) halves = g_strsplit(*entry, "\t", 2);
        if (g_str_has_prefix(*entry, GITLINK) &&
            !add_submodule(top, halves[1], halves[0] + strlen(GITLINK), how, folder, error))
            return false;
    }
    return entries != NULL;
}
