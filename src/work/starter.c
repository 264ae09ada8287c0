#include "work/starter.h"

#include "base/assets.h"
#include "host/files.h"

#include <string.h>

#define TEMPLATE "templates/init/"

static char *destination(const char *folder, const Asset *asset) {
    if (!g_str_has_prefix(asset->path, TEMPLATE))
        return NULL;
    g_autofree char *top = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_build_filename(top, asset->path + strlen(TEMPLATE), NULL);
    return files_shorten(path);
}

GStrv starter_write(const char *folder, GError **error) {
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        g_autofree char *path = destination(folder, asset);
        if (path && g_file_test(path, G_FILE_TEST_EXISTS)) {
            error_set(error,
                      "%s is there already, so nothing was written; move it, or name "
                      "another folder: bstore init FOLDER",
                      path);
            return NULL;
        }
    }
    g_autoptr(GStrvBuilder) written = g_strv_builder_new();
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        g_autofree char *path = destination(folder, asset);
        if (!path)
            continue;
        g_autofree char *parent = g_path_get_dirname(path);
        if (!files_make_folder(parent, error) ||
            !g_file_set_contents(path, asset->data, (gssize)asset->size, error))
            return NULL;
        g_strv_builder_add(written, path);
    }
    g_autofree char *state = g_build_filename(folder, STATE_FOLDER, NULL);
    return files_make_folder(state, error) ? g_strv_builder_end(written) : NULL;
}
