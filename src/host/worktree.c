#include "host/worktree.h"

#include "host/files.h"
#include "host/git_tool.h"

#include <string.h>

#define GITLINK "160000 commit "

static char *write_tree(const char *top, const char *scratch, GError **error) {
    g_autofree char *path =
        git_tool_ask(top, NULL, ARGUMENTS("rev-parse", "--absolute-git-dir"), error);
    if (!path || !files_copy(path, ARGUMENTS("index"), scratch, error))
        return NULL;
    g_autofree char *own_index = g_strconcat("GIT_INDEX_FILE=", scratch, "/index", NULL);
    g_autofree char *added =
        git_tool_ask(top, ARGUMENTS(own_index), ARGUMENTS("add", "--update"), error);
    return added ? git_tool_ask(top, ARGUMENTS(own_index), ARGUMENTS("write-tree"), error) : NULL;
}

char *worktree_snapshot(const char *top, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autofree char *tree = write_tree(top, scratch, error);
    files_remove_tree(scratch);
    g_autofree char *committed =
        tree ? git_tool_ask(top, NULL, ARGUMENTS("rev-parse", "HEAD^{tree}"), error) : NULL;
    if (!committed)
        return NULL;
    if (g_str_equal(tree, committed))
        return git_tool_ask(top, NULL, ARGUMENTS("rev-parse", "HEAD"), error);
    return git_tool_ask(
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

static bool add_worktree(const char *top, const char *commit, Checkout how, const char *folder,
                         GError **error) {
    /* Named outright: were its link broken, a git that searched upward would reset the user's. */
    if (is_checkout(folder) && git_tool_do(folder,
                                           ARGUMENTS("--git-dir=.git", "--work-tree=.", "checkout",
                                                     "--quiet", "--force", "--detach", commit),
                                           NULL))
        return true;
    files_remove_tree(folder);
    if (how == CHECKOUT_CLONE)
        return git_tool_do(top,
                           ARGUMENTS("clone", "--quiet", "--shared", "--no-checkout", ".", folder),
                           error) &&
               git_tool_do(folder, ARGUMENTS("checkout", "--quiet", "--detach", commit), error);
    return git_tool_do(
        top, ARGUMENTS("worktree", "add", "--force", "--force", "--detach", folder, commit), error);
}

/* From the user's clone of it where that has the commit, which needs no network. */
static bool add_submodule(const char *top, const char *path, const char *commit, Checkout how,
                          const char *folder, GError **error) {
    g_autofree char *source = g_build_filename(top, path, NULL);
    g_autofree char *target = g_build_filename(folder, path, NULL);
    if (is_checkout(source) && how == CHECKOUT_AS_IT_STANDS) {
        g_autofree char *recorded = worktree_snapshot(source, error);
        g_auto(GStrv) untracked = recorded ? worktree_untracked(source, error) : NULL;
        return untracked && worktree_check_out(source, recorded, how, target, error) &&
               files_copy(source, (const char *const *)untracked, target, error);
    }
    if (is_checkout(source) && git_tool_do(source, ARGUMENTS("cat-file", "-e", commit), NULL))
        return worktree_check_out(source, commit, how, target, error);
    /* In place of --init, which would write to the config that all worktrees share. */
    return git_tool_do(folder,
                       ARGUMENTS("-c", "submodule.active=.", "--literal-pathspecs", "submodule",
                                 "update", "--recursive", "--", path),
                       error);
}

bool worktree_check_out(const char *top, const char *commit, Checkout how, const char *folder,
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
