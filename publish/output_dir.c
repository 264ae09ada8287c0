#include "publish/output_dir.h"

#include "base/text.h"
#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNFINISHED_SUFFIX ".bstore-part"

enum { HASH_DIGITS = 16 };

struct OutputDir {
    char *path;
    int descriptor;        /* of the folder; it holds the lock */
    FILE *manifest;        /* open for appending */
    GHashTable *old_names; /* the set that the manifest listed when the folder was opened */
    GHashTable *new_names; /* the set that the new site has so far */
    GMutex mutex;          /* guards `new_names` */
};

/* Reports the failure that errno describes. */
static bool fail_to_write(const OutputDir *dir, const char *name, GError **error) {
    return error_set(error, "cannot write %s/%s: %s; mend that, or choose another --output",
                     dir->path, name, g_strerror(errno));
}

static bool file_exists(const OutputDir *dir, const char *name) {
    return faccessat(dir->descriptor, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

bool output_dir_is_foreign(const OutputDir *dir, const char *name) {
    return !g_hash_table_contains(dir->old_names, name) && file_exists(dir, name);
}

static bool check_not_foreign(const OutputDir *dir, const char *name, GError **error) {
    if (!output_dir_is_foreign(dir, name))
        return true;
    return error_set(error, "%s/%s was not written by bstore; move it, or choose another --output",
                     dir->path, name);
}

/* Opening */

static GHashTable *name_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* The files listed may be removed, so a name that could lead out of the folder is ignored. */
static void read_manifest(const char *path, GHashTable *names) {
    g_autofree char *text = files_read_trimmed(path);
    g_auto(GStrv) lines = g_strsplit_set(text ? text : "", "\r\n", -1);
    for (char **line = lines; *line; line++) {
        const char *name = *line;
        bool leaves_folder = name[0] == '/' || strstr(name, "..");
        if (name[0] && !leaves_folder)
            g_hash_table_add(names, g_strdup(name));
    }
}

OutputDir *output_dir_open(const char *path, const char *const *fixed_names, GError **error) {
    if (!files_make_folder(path, error))
        return NULL;
    g_autoptr(OutputDir) dir = g_new(OutputDir, 1);
    *dir = (OutputDir){.path = g_strdup(path),
                       .descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                       .old_names = name_set_new(),
                       .new_names = name_set_new()};
    g_mutex_init(&dir->mutex);
    flock(dir->descriptor, LOCK_EX);

    g_autofree char *manifest_path = g_build_filename(path, MANIFEST_NAME, NULL);
    read_manifest(manifest_path, dir->old_names);
    for (const char *const *name = fixed_names; *name; name++)
        if (!check_not_foreign(dir, *name, error))
            return NULL;
    dir->manifest = fopen(manifest_path, "ae");
    if (!dir->manifest) {
        fail_to_write(dir, MANIFEST_NAME, error);
        return NULL;
    }
    return g_steal_pointer(&dir);
}

void output_dir_free(OutputDir *dir) {
    if (dir->manifest)
        fclose(dir->manifest);
    close(dir->descriptor);
    g_free(dir->path);
    g_hash_table_unref(dir->old_names);
    g_hash_table_unref(dir->new_names);
    g_mutex_clear(&dir->mutex);
    g_free(dir);
}

/* Writing */

/* Returns false if the new site has the name already. */
static bool add_to_new_site(OutputDir *dir, const char *name) {
    LOCK(&dir->mutex);
    return g_hash_table_add(dir->new_names, g_strdup(name));
}

/* A name is listed before its file exists, so that a publish that is cut short leaves no file which
 * the next one would take for someone else's. A line break comes before the name too, because the
 * manifest's last line may have been cut short. */
static bool add_to_manifest(const OutputDir *dir, const char *name, GError **error) {
    if (g_hash_table_contains(dir->old_names, name))
        return true;
    if (!check_not_foreign(dir, name, error))
        return false;
    if (fprintf(dir->manifest, "\n%s\n", name) < 0 || fflush(dir->manifest) != 0)
        return fail_to_write(dir, MANIFEST_NAME, error);
    return true;
}

/* Writes a file, and creates its folder. A failure leaves its cause in errno. */
static bool create_file(const char *path, const GString *content) {
    FILE *stream = fopen(path, "we");
    if (!stream && errno == ENOENT) {
        g_autofree char *folder = g_path_get_dirname(path);
        stream = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "we") : NULL;
    }
    if (!stream)
        return false;
    setvbuf(stream, NULL, _IONBF, 0); /* with a buffer, the content would take two system calls */
    bool is_written = fwrite(content->str, 1, content->len, stream) == content->len;
    bool is_closed = fclose(stream) == 0;
    return is_written && is_closed;
}

/* Replaces a file atomically. It differs from files_write() in two ways, on purpose:
 *
 * - It does not call fsync(). A site may have many thousands of files, and can be made again.
 * - The unfinished file has a known name, and not a random one. What a killed publish leaves is
 *   therefore overwritten or removed by the next, although the manifest does not list it. The
 *   folder's lock keeps two publishers from using that name at once. */
static bool replace_file(const OutputDir *dir, const char *name, const GString *content,
                         GError **error) {
    g_autofree char *path = g_build_filename(dir->path, name, NULL);
    g_autofree char *unfinished = g_strconcat(path, UNFINISHED_SUFFIX, NULL);
    if (create_file(unfinished, content) && rename(unfinished, path) == 0)
        return true;
    fail_to_write(dir, name, error);
    g_unlink(unfinished);
    return false;
}

static bool file_has_content(const OutputDir *dir, const char *name, const GString *content) {
    if (!file_exists(dir, name))
        return false;
    g_autofree char *path = g_build_filename(dir->path, name, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return false;
    return size == content->len && memcmp(bytes, content->str, size) == 0;
}

static bool replace_if_different(const OutputDir *dir, const char *name, const GString *content,
                                 GError **error) {
    if (file_has_content(dir, name, content))
        return true;
    return replace_file(dir, name, content, error);
}

bool output_dir_write(OutputDir *dir, const char *name, const GString *content, GError **error) {
    bool is_first_call = add_to_new_site(dir, name);
    if (!is_first_call)
        return true;
    if (!add_to_manifest(dir, name, error))
        return false;
    return replace_if_different(dir, name, content, error);
}

char *output_dir_name(const char *stem, const GString *content, const char *ending) {
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, content->str, (gssize)content->len);
    return g_strdup_printf("%s-%.*s%s", stem, HASH_DIGITS, hash, ending);
}

char *output_dir_add(OutputDir *dir, const char *stem, const GString *content, const char *ending,
                     GError **error) {
    g_autofree char *name = output_dir_name(stem, content, ending);
    return output_dir_write(dir, name, content, error) ? g_steal_pointer(&name) : NULL;
}

bool output_dir_keep(OutputDir *dir, const char *name) {
    if (!g_hash_table_contains(dir->old_names, name))
        return false;
    /* Files are not synced, so a loss of power may have left this one empty. */
    struct stat file;
    if (fstatat(dir->descriptor, name, &file, 0) != 0 || file.st_size == 0)
        return false;
    return add_to_new_site(dir, name);
}

/* Finishing */

static GStrv sorted_names(GHashTable *set) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set);
    for (void *name = NULL; g_hash_table_iter_next(&iterator, &name, NULL);)
        g_ptr_array_add(names, g_strdup(name));
    return text_sort(names);
}

static bool remove_file(const OutputDir *dir, const char *name, GError **error) {
    if (unlinkat(dir->descriptor, name, 0) == 0)
        return true;
    /* The file has gone already. A folder that has taken its place is someone else's. */
    if (errno == ENOENT || errno == ENOTDIR || errno == EISDIR)
        return true;
    return error_set(error,
                     "the new site is whole, but cannot remove %s/%s of the old one: %s; mend "
                     "that, and publish again",
                     dir->path, name, g_strerror(errno));
}

static bool remove_stale_files(const OutputDir *dir, GError **error) {
    g_auto(GStrv) names = sorted_names(dir->old_names);
    for (char **name = names; *name; name++) {
        if (g_hash_table_contains(dir->new_names, *name))
            continue;
        g_autofree char *unfinished = g_strconcat(*name, UNFINISHED_SUFFIX, NULL);
        if (!remove_file(dir, *name, error) || !remove_file(dir, unfinished, error))
            return false;
    }
    return true;
}

bool output_dir_finish(OutputDir *dir, GError **error) {
    if (!remove_stale_files(dir, error))
        return false;
    g_auto(GStrv) names = sorted_names(dir->new_names);
    g_autofree char *lines = g_strjoinv("\n", names);
    g_autoptr(GString) manifest = g_string_new(lines);
    g_string_append_c(manifest, '\n');
    return replace_if_different(dir, MANIFEST_NAME, manifest, error);
}
