#include "publish/folder.h"

#include "host/files.h"

#include <glib/gstdio.h>
#include <string.h>

#define LIST_NAME "bstore-files.txt"

struct Folder {
    char *path;
    char *list_path;
    GHashTable *earlier; /* names in the list, which are not written again yet */
    GString *written;    /* the new list */
};

Folder *folder_open(const char *path, GError **error) {
    if (!files_make_folder(path, error))
        return NULL;
    Folder *folder = g_new(Folder, 1);
    *folder =
        (Folder){g_strdup(path), g_build_filename(path, LIST_NAME, NULL),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL)};
    g_autofree char *list = files_read_trimmed(folder->list_path);
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", "\r\n", -1);
    for (char **name = names; *name; name++)
        if (**name && !strstr(*name, ".."))
            g_hash_table_add(folder->earlier, g_strdup(*name));
    return folder;
}

void folder_free(Folder *folder) {
    g_free(folder->path);
    g_free(folder->list_path);
    g_hash_table_unref(folder->earlier);
    g_string_free(folder->written, TRUE);
    g_free(folder);
}

static bool replace(const char *path, const char *data, gsize size, GError **error) {
    g_autofree char *old = NULL;
    gsize old_size = 0;
    if (g_file_get_contents(path, &old, &old_size, NULL) && old_size == size &&
        memcmp(old, data, size) == 0)
        return true;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, data, (gssize)size, &cause) ||
           error_set(error, "cannot write %s%s; mend that, or choose another --output", path,
                     strrchr(cause->message, ':'));
}

bool folder_may_write(const Folder *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return g_hash_table_contains(folder->earlier, name) || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           error_set(error, "%s was not written by bstore; move it, or choose another --output",
                     path);
}

/* A name is listed before its file exists, so that a publish cut short can be done again. */
static bool claim(const Folder *folder, const char *name, const char *path, GError **error) {
    g_autofree char *parent = g_path_get_dirname(path);
    if (!folder_may_write(folder, name, error) || !files_make_folder(parent, error))
        return false;
    FILE *list = fopen(folder->list_path, "ae");
    if (list)
        fprintf(list, "%s\n", name);
    return (list && fclose(list) == 0) || error_set_errno(error, "write", folder->list_path);
}

bool folder_write(Folder *folder, const char *name, const char *data, gsize size, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_string_append_printf(folder->written, "%s\n", name);
    return (g_hash_table_remove(folder->earlier, name) || claim(folder, name, path, error)) &&
           replace(path, data, size, error);
}

static void remove_file(void *name, G_GNUC_UNUSED void *same, void *folder) {
    g_autofree char *path = g_build_filename(((Folder *)folder)->path, name, NULL);
    g_unlink(path);
}

bool folder_finish(Folder *folder, GError **error) {
    g_hash_table_foreach(folder->earlier, remove_file, folder);
    return replace(folder->list_path, folder->written->str, folder->written->len, error);
}
