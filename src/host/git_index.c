#include "host/git_index.h"

#include "host/files.h"
#include "host/git_tool.h"

#include <glib/gstdio.h>
#include <string.h>

/* The length of a command line is limited. */
enum { PATHS_AT_ONCE = 500 };

/* `git ls-files -v --stage` gives entries such as "H 100644 HASH 0\tPATH". The letter is in lower
 * case for "assume-unchanged", and is an S for "skip-worktree". A submodule has this mode. */
#define SUBMODULE_MODE " 160000 "
enum { FIELD_LETTER, FIELD_MODE, FIELD_HASH, FIELD_STAGE, FIELD_PATH, FIELD_COUNT };

bool git_is_checkout(const char *folder) {
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

GStrv git_untracked_files(const char *top, GError **error) {
    return git_tool_list(top, NULL, ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard"),
                         error);
}

static bool copy_index(const char *top, const char *folder, GError **error) {
    g_autofree char *git_folder =
        git_tool_output(top, NULL, ARGUMENTS("rev-parse", "--absolute-git-dir"), error);
    if (!git_folder)
        return false;
    g_autofree char *path = g_build_filename(git_folder, "index", NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           files_copy(git_folder, ARGUMENTS("index"), folder, error);
}

/* Enters each of `entries` anew. That drops its marks, and also its size and times, which git has
 * not kept track of. */
static bool renew_entries(const ScratchIndex *index, const char *top, const GPtrArray *entries,
                          GError **error) {
    for (guint first = 0; first < entries->len; first += PATHS_AT_ONCE) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        g_strv_builder_add_many(words, SCRATCH_INDEX_OPTIONS, "update-index", NULL);
        for (guint i = first; i < MIN(first + PATHS_AT_ONCE, entries->len); i++) {
            g_auto(GStrv) fields = g_strsplit_set(entries->pdata[i], " \t", FIELD_COUNT);
            g_autofree char *info =
                g_strjoin(",", fields[FIELD_MODE], fields[FIELD_HASH], fields[FIELD_PATH], NULL);
            g_strv_builder_add_many(words, "--cacheinfo", info, NULL);
        }
        g_auto(GStrv) arguments = g_strv_builder_end(words);
        g_autofree char *output = git_tool_output(top, ARGUMENTS(index->assignment),
                                                  (const char *const *)arguments, error);
        if (!output)
            return false;
    }
    return true;
}

/* A file that a sparse checkout leaves out keeps its mark, since it is not deleted. */
static bool read_entries(ScratchIndex *index, const char *top, GError **error) {
    g_auto(GStrv) entries =
        git_tool_list(top, ARGUMENTS(index->assignment),
                      ARGUMENTS(SCRATCH_INDEX_OPTIONS, "ls-files", "-z", "-v", "--stage"), error);
    if (!entries)
        return false;
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    g_autoptr(GStrvBuilder) submodules = g_strv_builder_new(), filled = g_strv_builder_new();
    for (char **entry = entries; *entry; entry++) {
        const char *name = strchr(*entry, '\t') + 1;
        g_autofree char *path = g_build_filename(top, name, NULL);
        bool is_skipped = g_ascii_toupper(**entry) == 'S';
        if (is_skipped ? g_lstat(path, &(GStatBuf){0}) == 0 : g_ascii_islower(**entry))
            g_ptr_array_add(marked, *entry);
        g_auto(GStrv) files =
            g_str_has_prefix(*entry + 1, SUBMODULE_MODE) ? files_list(path) : NULL;
        if (files && *files)
            g_strv_builder_add(git_is_checkout(path) ? submodules : filled, name);
    }
    index->submodules = g_strv_builder_end(submodules);
    index->filled_by_hand = g_strv_builder_end(filled);
    return renew_entries(index, top, marked, error);
}

ScratchIndex *scratch_index_new(const char *top, GError **error) {
    char *folder = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autoptr(ScratchIndex) index = g_new(ScratchIndex, 1);
    *index = (ScratchIndex){.folder = folder,
                            .assignment = g_strconcat("GIT_INDEX_FILE=", folder, "/index", NULL)};
    if (!copy_index(top, folder, error) || !read_entries(index, top, error))
        return NULL;
    return g_steal_pointer(&index);
}

void scratch_index_free(ScratchIndex *index) {
    files_remove_tree(index->folder);
    g_free(index->folder);
    g_free(index->assignment);
    g_strfreev(index->submodules);
    g_strfreev(index->filled_by_hand);
    g_free(index);
}
