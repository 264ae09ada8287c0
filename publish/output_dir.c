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

struct OutputDir {
    char *path;
    int descriptor;      /* which holds the lock */
    FILE *list;          /* to which names are added */
    GHashTable *earlier; /* the names that were in the list */
    GHashTable *wanted;  /* those of the new site */
    GMutex mutex;
};

static bool refuse(const OutputDir *dir, const char *name, GError **error) {
    return error_set(error, "cannot write %s/%s: %s; mend that, or choose another --output",
                     dir->path, name, g_strerror(errno));
}

static bool exists(const OutputDir *dir, const char *name) {
    return faccessat(dir->descriptor, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool is_ours(const OutputDir *dir, const char *name, GError **error) {
    return g_hash_table_contains(dir->earlier, name) || !exists(dir, name) ||
           error_set(error, "%s/%s was not written by bstore; move it, or choose another --output",
                     dir->path, name);
}

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

OutputDir *output_dir_open(const char *path, const char *const *entries, GError **error) {
    if (!files_make_folder(path, error))
        return NULL;
    g_autoptr(OutputDir) dir = g_new(OutputDir, 1);
    *dir = (OutputDir){.path = g_strdup(path),
                       .descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                       .list = NULL,
                       .earlier = names_new(),
                       .wanted = names_new()};
    flock(dir->descriptor, LOCK_EX);
    g_autofree char *list_path = g_build_filename(path, LIST_NAME, NULL),
                    *list = files_read_trimmed(list_path);
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", "\r\n", -1);
    for (char **name = names; *name; name++)
        if (**name && **name != '/' && !strstr(*name, ".."))
            g_hash_table_add(dir->earlier, g_strdup(*name));
    for (; *entries; entries++)
        if (!is_ours(dir, *entries, error))
            return NULL;
    dir->list = fopen(list_path, "ae");
    return dir->list || refuse(dir, LIST_NAME, error) ? g_steal_pointer(&dir) : NULL;
}

void output_dir_free(OutputDir *dir) {
    if (dir->list)
        fclose(dir->list);
    close(dir->descriptor);
    g_free(dir->path);
    g_hash_table_unref(dir->earlier);
    g_hash_table_unref(dir->wanted);
    g_free(dir);
}

/* False when it has been asked for before. */
static bool want(OutputDir *dir, const char *name) {
    LOCK(&dir->mutex);
    return g_hash_table_add(dir->wanted, g_strdup(name));
}

/* A name is listed before its file exists, so that a publish cut short can be done again. It starts
 * a line, since the last may have been cut short too. */
static bool claim(const OutputDir *dir, const char *name, GError **error) {
    if (g_hash_table_contains(dir->earlier, name))
        return true;
    return is_ours(dir, name, error) &&
           ((fprintf(dir->list, "\n%s\n", name) > 0 && fflush(dir->list) == 0) ||
            refuse(dir, LIST_NAME, error));
}

static bool replace(const OutputDir *dir, const char *name, const GString *content,
                    GError **error) {
    g_autofree char *path = g_build_filename(dir->path, name, NULL),
                    *unfinished = g_strconcat(path, UNFINISHED, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    FILE *stream = g_mkdir_with_parents(parent, 0777) == 0 ? fopen(unfinished, "we") : NULL;
    if (stream)
        setvbuf(stream, NULL, _IONBF, 0); /* for one write in place of two */
    bool is_whole = stream && fwrite(content->str, 1, content->len, stream) == content->len;
    if (stream && fclose(stream) == 0 && is_whole && rename(unfinished, path) == 0)
        return true;
    refuse(dir, name, error);
    g_unlink(unfinished);
    return false;
}

static bool holds(const OutputDir *dir, const char *name, const GString *content) {
    g_autofree char *path = g_build_filename(dir->path, name, NULL), *old = NULL;
    gsize size = 0;
    return exists(dir, name) && g_file_get_contents(path, &old, &size, NULL) &&
           size == content->len && memcmp(old, content->str, size) == 0;
}

bool output_dir_write(OutputDir *dir, const char *name, const GString *content, GError **error) {
    return !want(dir, name) || (claim(dir, name, error) &&
                                (holds(dir, name, content) || replace(dir, name, content, error)));
}

char *output_dir_name(const char *stem, const GString *content, const char *ending) {
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, content->str, (gssize)content->len);
    return g_strdup_printf("%s-%.*s%s", stem, NAME_DIGITS, digest, ending);
}

char *output_dir_add(OutputDir *dir, const char *stem, const GString *content, const char *ending,
                     GError **error) {
    g_autofree char *name = output_dir_name(stem, content, ending);
    return output_dir_write(dir, name, content, error) ? g_steal_pointer(&name) : NULL;
}

bool output_dir_keep(OutputDir *dir, const char *name) {
    struct stat file; /* which a loss of power may have left empty */
    return g_hash_table_contains(dir->earlier, name) &&
           fstatat(dir->descriptor, name, &file, 0) == 0 && file.st_size > 0 && want(dir, name);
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
static bool remove_file(const OutputDir *dir, const char *name, GError **error) {
    return unlinkat(dir->descriptor, name, 0) == 0 || errno == ENOENT || errno == ENOTDIR ||
           errno == EISDIR ||
           error_set(error,
                     "the new site is whole, but cannot remove %s/%s of the old one: %s; mend "
                     "that, and publish again",
                     dir->path, name, g_strerror(errno));
}

static bool remove_stale(const OutputDir *dir, GError **error) {
    g_auto(GStrv) names = sort_names(dir->earlier);
    for (char **name = names; *name; name++) {
        g_autofree char *unfinished = g_strconcat(*name, UNFINISHED, NULL);
        if (!g_hash_table_contains(dir->wanted, *name) &&
            !(remove_file(dir, *name, error) && remove_file(dir, unfinished, error)))
            return false;
    }
    return true;
}

bool output_dir_finish(OutputDir *dir, GError **error) {
    if (!remove_stale(dir, error))
        return false;
    g_auto(GStrv) names = sort_names(dir->wanted);
    g_autofree char *joined = g_strjoinv("\n", names);
    g_autoptr(GString) list = g_string_append_c(g_string_new(joined), '\n');
    return holds(dir, LIST_NAME, list) || replace(dir, LIST_NAME, list, error);
}
