#include "host/uncommitted.h"

#include "base/text.h"
#include "host/files.h"
#include "host/git_index.h"
#include "host/git_tool.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* A larger file is known by its size and its time of modification, and is not read. */
enum { MAX_READ_BYTES = 64 << 20 };

typedef struct {
    const char *store;
    GPtrArray *checkouts; /* the top folders of the checkout and of its submodules */
    GPtrArray *paths;     /* absolute, of the files to hash */
} Changes;

static bool is_open_as(const GStatBuf *file, int descriptor) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == file->st_dev &&
           open.st_ino == file->st_ino;
}

bool is_bstores_own_file(const char *path, const char *store) {
    if ((store && g_str_has_prefix(path, store)) ||
        g_pattern_match_simple(LOCK_FILE_PREFIX "*" LOCK_FILE_SUFFIX, strrchr(path, '/') + 1))
        return true;
    GStatBuf file;
    return g_lstat(path, &file) == 0 &&
           (is_open_as(&file, STDOUT_FILENO) || is_open_as(&file, STDERR_FILENO));
}

static void add_paths(Changes *changes, const char *top, char *const *names) {
    for (; *names; names++) {
        g_autofree char *path = g_build_filename(top, *names, NULL);
        if (!is_bstores_own_file(path, changes->store))
            g_ptr_array_add(changes->paths, g_steal_pointer(&path));
    }
}

/* A submodule is listed if it is at another commit. Its own changes are found within it. */
static bool add_changed(Changes *changes, const char *top, GError **error) {
    g_autoptr(ScratchIndex) index = scratch_index_new(top, error);
    if (!index)
        return false;
    g_auto(GStrv) names = git_tool_list(
        top, ARGUMENTS(index->assignment),
        ARGUMENTS(SCRATCH_INDEX_OPTIONS, "-c", "diff.autoRefreshIndex=true", "diff", "-z",
                  "--name-only", "--no-renames", "--ignore-submodules=dirty", "HEAD", "--"),
        error);
    if (!names)
        return false;
    add_paths(changes, top, names);
    for (char **name = index->submodules; *name; name++)
        g_ptr_array_add(changes->checkouts, g_build_filename(top, *name, NULL));
    add_paths(changes, top, index->filled_by_hand);
    return true;
}

static bool add_untracked(Changes *changes, const char *top, GError **error) {
    g_auto(GStrv) names = git_untracked_files(top, error);
    if (names)
        add_paths(changes, top, names);
    return names != NULL;
}

/* An untracked clone is listed as one path, so its own changes are added here. */
static char *describe_checkout(const char *path) {
    g_autofree char *head = git_tool_output(path, NULL, ARGUMENTS("rev-parse", "HEAD"), NULL);
    g_autofree char *changes = NULL;
    uncommitted_hash(path, NULL, &changes, NULL);
    return g_strconcat(head ? head : "", changes, NULL);
}

static char *describe_folder(const char *path) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    files_fingerprint(path, checksum);
    return g_strdup(g_checksum_get_string(checksum));
}

/* Returns a text for what is at the path, or NULL for nothing that can be read. */
static char *describe(const char *path, const GStatBuf *file) {
    if (S_ISLNK(file->st_mode))
        return g_file_read_link(path, NULL);
    if (S_ISDIR(file->st_mode))
        return git_is_checkout(path) ? describe_checkout(path) : describe_folder(path);
    if (file->st_size > MAX_READ_BYTES)
        return files_stamp(path);
    return files_sha256(path, NULL);
}

static char *hash_paths(char *const *paths, const char *top) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (; *paths; paths++) {
        GStatBuf file = {0};
        g_lstat(*paths, &file);
        g_autofree char *content = describe(*paths, &file);
        const char *name = *paths + strlen(top);
        g_autofree char *entry =
            g_strdup_printf("%o %s", file.st_mode & (S_IFMT | S_IXUSR), content ? content : "");
        g_checksum_update(checksum, (const guchar *)name, (gssize)strlen(name) + 1);
        g_checksum_update(checksum, (const guchar *)entry, (gssize)strlen(entry) + 1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

bool uncommitted_hash(const char *top, const char *store, char **hash, GError **error) {
    g_autoptr(GPtrArray) checkouts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    Changes changes = {.store = store, .checkouts = checkouts, .paths = paths};
    *hash = NULL;
    g_ptr_array_add(checkouts, g_strdup(top));
    for (guint i = 0; i < checkouts->len; i++) /* the array grows meanwhile */
        if (!add_changed(&changes, checkouts->pdata[i], error))
            return false;
    if (paths->len == 0)
        return true;

    EACH(const char, checkout, checkouts)
        if (!add_untracked(&changes, checkout, error))
            return false;
    g_auto(GStrv) sorted = text_sort(g_steal_pointer(&paths));
    *hash = hash_paths(sorted, top);
    return true;
}
