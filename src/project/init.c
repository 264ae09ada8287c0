#include "project/init.h"

#include "base/assets.h"
#include "config/asv_conf.h"
#include "config/config.h"
#include "host/files.h"

#include <string.h>

/* Returns the path in `folder` that the asset is written to, or NULL if the asset is not below the
 * template folder `source`. */
static char *destination(const char *source, const char *folder, const Asset *asset) {
    if (!g_str_has_prefix(asset->path, source))
        return NULL;
    g_autofree char *top = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_build_filename(top, asset->path + strlen(source), NULL);
    return files_shorten(path);
}

static bool check_is_absent(const char *path, GError **error) {
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           error_set(error,
                     "%s is there already, so nothing was written; move it, or name "
                     "another folder: bstore init FOLDER",
                     path);
}

static GStrv write_templates(const char *source, const char *folder, GError **error) {
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        g_autofree char *path = destination(source, folder, asset);
        if (path && !check_is_absent(path, error))
            return NULL;
    }
    g_autoptr(GStrvBuilder) written = g_strv_builder_new();
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        g_autofree char *path = destination(source, folder, asset);
        if (!path)
            continue;
        g_autofree char *parent = g_path_get_dirname(path);
        if (!files_make_folder(parent, error) ||
            !g_file_set_contents(path, asset->data, (gssize)asset->size, error))
            return NULL;
        g_strv_builder_add(written, path);
    }
    return g_strv_builder_end(written);
}

GStrv init_write_project(const char *folder, bool is_suite, GError **error) {
    g_auto(GStrv) written =
        write_templates(is_suite ? "benchmarks/" : "templates/init/", folder, error);
    if (!written)
        return NULL;
    g_autofree char *state = g_build_filename(folder, STATE_FOLDER, NULL);
    if (!files_make_folder(state, error))
        return NULL;
    return g_steal_pointer(&written);
}

GStrv init_translate_asv(const char *asv_path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(asv_path);
    g_autofree char *whole = g_canonicalize_filename(CONFIG_NAME, folder),
                    *path = files_shorten(whole);
    if (!check_is_absent(path, error))
        return NULL;
    g_autoptr(cJSON) document = json_read_file(asv_path, asv_path, error);
    if (!document)
        return NULL;
    const AsvTranslation translation = asv_conf_translate(document);
    g_autoptr(cJSON) config = translation.config;
    g_strfreev(translation.unused_keys);
    g_autofree char *json = json_print_indented(config), *text = g_strconcat(json, "\n", NULL);
    return files_write(path, text, error) ? g_strdupv((char *[]){path, NULL}) : NULL;
}

GStrv init_write_workflows(const char *service, const char *folder, GError **error) {
    if (!g_str_equal(service, "github")) {
        error_set(error,
                  "there are no workflows for \"%s\"; use --ci github, or start from an example in "
                  "docs/ci.md of the manual",
                  service);
        return NULL;
    }
    g_autofree char *workflows = g_build_filename(folder, ".github", "workflows", NULL);
    return write_templates("templates/ci/github/", workflows, error);
}
