#include "host/files.h"

#include "base/error.h"
#include "base/sha256.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

enum { OPEN_FOLDERS = 16, COPIED_AT_ONCE = 200 };

char *files_part_folder(Part part) {
    /* These are relative to the program's own folder, so that an installation can be moved. */
    static const struct {
        const char *built;
        const char *installed;
    } FOLDERS[] = {
        [PART_HELPERS] = {.built = ".", .installed = TO_HELPERS},
        [PART_HEADERS] = {.built = "include", .installed = TO_HEADERS},
        [PART_LIBRARIES] = {.built = ".", .installed = TO_LIBRARIES},
    };
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *launcher = g_build_filename(folder, "bstore-launch", NULL);
    bool is_built = g_file_test(launcher, G_FILE_TEST_EXISTS);
    return g_canonicalize_filename(is_built ? FOLDERS[part].built : FOLDERS[part].installed,
                                   folder);
}

bool files_make_folder(const char *path, GError **error) {
    if (g_mkdir_with_parents(path, 0777) != 0)
        return error_set_errno(error, "create the folder", path);

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *closed = g_strconcat(absolute, "/", NULL);
    char *state = g_strrstr(closed, "/" STATE_FOLDER "/");
    if (!state)
        return true;
    *state = '\0';
    g_autofree char *ignore = g_strconcat(closed, "/" STATE_FOLDER "/.gitignore", NULL);
    if (g_file_test(ignore, G_FILE_TEST_EXISTS))
        return true;
    return g_file_set_contents(ignore, "*\n", -1, error);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    return g_remove(path);
}

bool files_remove_tree(const char *path) {
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 ||
           errno == ENOENT;
}

gint64 files_tree_size(const char *path) {
    GStatBuf status;
    if (g_lstat(path, &status) != 0)
        return 0;
    if (!S_ISDIR(status.st_mode))
        return status.st_size;
    gint64 size = 0;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        size += files_tree_size(inner);
    }
    return size;
}

bool files_copy(const char *from, const char *const *paths, const char *to, GError **error) {
    while (*paths) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "cp", "-RP", "--preserve=mode,timestamps", "--parents",
                                "--remove-destination", "-t", to, "--", NULL);
        for (int i = 0; *paths && i < COPIED_AT_ONCE; i++)
            g_strv_builder_add(builder, *paths++);
        g_auto(GStrv) argv = g_strv_builder_end(builder);
        g_auto(ToolResult) cp = {0};
        if (!tool_run(from, (const char *const *)argv, NULL, &cp, error))
            return false;
        if (!cp.succeeded)
            return error_set(error, "cannot copy from %s: %s", from, g_strchomp(cp.complaint));
    }
    return true;
}

static char *stamp_of(const GStatBuf *file) {
    return g_strdup_printf("%jd %jd.%09ld", (intmax_t)file->st_size, (intmax_t)file->st_mtim.tv_sec,
                           file->st_mtim.tv_nsec);
}

gint64 files_modified(const char *path) {
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return 0;
    return file.st_mtim.tv_sec * G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000;
}

char *files_stamp(const char *path) {
    GStatBuf file;
    return g_lstat(path, &file) == 0 && !S_ISDIR(file.st_mode) ? stamp_of(&file) : NULL;
}

void files_fingerprint(const char *path, GChecksum *checksum) {
    GStatBuf file = {0};
    g_lstat(path, &file);
    g_autofree char *stamp = stamp_of(&file);
    g_checksum_update(checksum, (const guchar *)path, (gssize)strlen(path) + 1);
    g_checksum_update(checksum, (const guchar *)stamp, (gssize)strlen(stamp) + 1);
    g_auto(GStrv) names = S_ISDIR(file.st_mode) ? files_list(path) : NULL;
    for (char **name = names; name && *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);
        files_fingerprint(inner, checksum);
    }
}

bool files_are_same(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool files_is_within(const char *path, const char *folder) {
    gsize length = strlen(folder);
    if (g_str_has_suffix(folder, "/"))
        length--;
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *files_find_upward(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return g_str_equal(parent, folder) ? NULL : files_find_upward(parent, name);
}

GStrv files_list(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    if (listing)
        for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
            g_ptr_array_add(names, g_strdup(name));
    return text_sort(names);
}

char *files_sha256(const char *path, GError **error) {
    TIME_PHASE(PHASE_HASHING);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error,
                  g_file_test(path, G_FILE_TEST_IS_DIR) ? "%s is a folder, not a file"
                                                        : "there is no file %s",
                  path);
        return NULL;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    return sha256_of_bytes(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

char *files_read_trimmed(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

char *files_shorten(const char *path) {
    g_autofree char *here = g_get_current_dir();
    gsize length = strlen(here);
    bool below = strncmp(path, here, length) == 0 && path[length] == '/';
    return g_strdup(below ? path + length + 1 : path);
}

bool files_flush(FILE *stream) {
    errno = EIO; /* the cause of an earlier failure is no longer known */
    return fflush(stream) == 0 && !ferror(stream);
}

/* Prints to `file`, syncs it and closes it. `file` is NULL, with errno set, if it could not be
 * opened. Pipes and terminals cannot be synced, and give EINVAL. */
static bool print_into(FILE *file, const char *path, FilePrint *print, void *data, GError **error) {
    if (!file)
        return error_set_errno(error, "write", path);
    print(file, data);
    bool is_written = files_flush(file) && (fsync(fileno(file)) == 0 || errno == EINVAL);
    bool is_closed = fclose(file) == 0;
    if (!is_written || !is_closed)
        return error_set_errno(error, "write", path);
    return true;
}

bool files_print(const char *path, FilePrint *print, void *data, GError **error) {
    struct stat file;
    if (lstat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return print_into(fopen(path, "we"), path, print, data, error);
    g_autofree char *folder = g_path_get_dirname(path),
                    *temporary = g_strconcat(path, ".XXXXXX", NULL);
    if (!files_make_folder(folder, error))
        return false;
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return error_set_errno(error, "write", path);
    bool is_done = print_into(fdopen(descriptor, "w"), path, print, data, error);
    if (is_done && g_rename(temporary, path) != 0)
        is_done = error_set_errno(error, "write", path);
    if (!is_done)
        g_unlink(temporary);
    return is_done;
}

static void print_text(FILE *stream, void *text) {
    fputs(text, stream);
}

bool files_write(const char *path, const char *text, GError **error) {
    return files_print(path, print_text, (void *)text, error);
}

bool files_append(const char *path, const char *text, GError **error) {
    return print_into(fopen(path, "ae"), path, print_text, (void *)text, error);
}
