#include "publish/output_dir.h"

#include "base/text.h"
#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME "bstore-files.txt"
#define UNFINISHED ".bstore-part"

enum { NAME_DIGITS = 16 };

struct Folder {
    char *path;
    int descriptor;      /* which holds the lock */
    FILE *list;          /* to which names are added */
    GHashTable *earlier; /* the names that were in the list */
    GHashTable *wanted;  /* those of the new site */
    GMutex mutex;
};

static bool refuse(const Folder *folder, const char *name, GError **error) {
    return error_set(error, "cannot write %s/%s: %s; mend that, or choose another --output",
                     folder->path, name, g_strerror(errno));
}

static bool exists(const Folder *folder, const char *name) {
    return faccessat(folder->descriptor, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_ours(const Folder *folder, const char *name, GError **error) {
    return g_hash_table_contains(folder->earlier, name) || !exists(folder, name) ||
           error_set(error, "%s/%s was not written by bstore; move it, or choose another --output",
                     folder->path, name);
}

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Folder *folder_open(const char *path, const char *const *entries, GError **error) {
    if (!files_make_folder(path, error))
        return NULL;
    g_autoptr(Folder) folder = g_new(Folder, 1);
    *folder = (Folder){g_strdup(path), open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), NULL,
                       names_new(), names_new()};
    flock(folder->descriptor, LOCK_EX);
    g_autofree char *list_path = g_build_filename(path, LIST_NAME, NULL),
                    *list = files_read_trimmed(list_path);
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", "\r\n", -1);
    for (char **name = names; *name; name++)
        if (**name && **name != '/' && !strstr(*name, ".."))
            g_hash_table_add(folder->earlier, g_strdup(*name));
    for (; *entries; entries++)
        if (!is_ours(folder, *entries, error))
            return NULL;
    folder->list = fopen(list_path, "ae");
    return folder->list || refuse(folder, LIST_NAME, error) ? g_steal_pointer(&folder) : NULL;
}

void folder_free(Folder *folder) {
    if (folder->list)
        fclose(folder->list);
    close(folder->descriptor);
    g_free(folder->path);
    g_hash_table_unref(folder->earlier);
    g_hash_table_unref(folder->wanted);
    g_free(folder);
}

/* False when it has been asked for before. */
static bool want(Folder *folder, const char *name) {
    LOCK(&folder->mutex);
    return g_hash_table_add(folder->wanted, g_strdup(name));
}

/* A name is listed before its file exists, so that a publish cut short can be done again. It starts
 * a line, since the last may have been cut short too. */
static bool claim(const Folder *folder, const char *name, GError **error) {
    if (g_hash_table_contains(folder->earlier, name))
        return true;
    return is_ours(folder, name, error) &&
           ((fprintf(folder->list, "\n%s\n", name) > 0 && fflush(folder->list) == 0) ||
            refuse(folder, LIST_NAME, error));
}

static bool replace(const Folder *folder, const char *name, const GString *content,
                    GError **error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL),
                    *unfinished = g_strconcat(path, UNFINISHED, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    FILE *stream = g_mkdir_with_parents(parent, 0777) == 0 ? fopen(unfinished, "we") : NULL;
    if (stream)
        setvbuf(stream, NULL, _IONBF, 0); /* for one write in place of two */
    bool is_whole = stream && fwrite(content->str, 1, content->len, stream) == content->len;
    if (stream && fclose(stream) == 0 && is_whole && rename(unfinished, path) == 0)
        return true;
    refuse(folder, name, error);
    g_unlink(unfinished);
    return false;
}

static bool holds(const Folder *folder, const char *name, const GString *content) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL), *old = NULL;
    gsize size = 0;
    return exists(folder, name) && g_file_get_contents(path, &old, &size, NULL) &&
           size == content->len && memcmp(old, content->str, size) == 0;
}

bool folder_write(Folder *folder, const char *name, const GString *content, GError **error) {
    return !want(folder, name) ||
           (claim(folder, name, error) &&
            (holds(folder, name, content) || replace(folder, name, content, error)));
}

char *folder_name(const char *stem, const GString *content, const char *ending) {
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, content->str, (gssize)content->len);
    return g_strdup_printf("%s-%.*s%s", stem, NAME_DIGITS, digest, ending);
}

char *folder_add(Folder *folder, const char *stem, const GString *content, const char *ending,
                 GError **error) {
    g_autofree char *name = folder_name(stem, content, ending);
    return folder_write(folder, name, content, error) ? g_steal_pointer(&name) : NULL;
}

bool folder_keep(Folder *folder, const char *name) {
    struct stat file; /* which a loss of power may have left empty */
    return g_hash_table_contains(folder->earlier, name) &&
           fstatat(folder->descriptor, name, &file, 0) == 0 && file.st_size > 0 &&
           want(folder, name);
}

static void add_copy(void *name, G_GNUC_UNUSED void *same, void *names) {
    g_ptr_array_add(names, g_strdup(name));
}

static GStrv sort_names(GHashTable *set) {
    GPtrArray *names = g_ptr_array_new();
    g_hash_table_foreach(set, add_copy, names);
    return text_sort(names);
}

/* A folder in its place is somebody else's. */
static bool remove_file(const Folder *folder, const char *name, GError **error) {
    return unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT || errno == ENOTDIR ||
           errno == EISDIR ||
           error_set(error,
                     "the new site is whole, but cannot remove %s/%s of the old one: %s; mend "
                     "that, and publish again",
                     folder->path, name, g_strerror(errno));
}

static bool remove_stale(const Folder *folder, GError **error) {
    g_auto(GStrv) names = sort_names(folder->earlier);
    for (char **name = names; *name; name++) {
        g_autofree char *unfinished = g_strconcat(*name, UNFINISHED, NULL);
        if (!g_hash_table_contains(folder->wanted, *name) &&
            !(remove_file(folder, *name, error) && remove_file(folder, unfinished, error)))
            return false;
    }
    return true;
}

bool folder_finish(Folder *folder, GError **error) {
    if (!remove_stale(folder, error))
        return false;
    g_auto(GStrv) names = sort_names(folder->wanted);
    g_autofree char *joined = g_strjoinv("\n", names);
    g_autoptr(GString) list = g_string_append_c(g_string_new(joined), '\n');
    return holds(folder, LIST_NAME, list) || replace(folder, LIST_NAME, list, error);
}
