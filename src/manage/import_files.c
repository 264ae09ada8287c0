#include "manage/import_files.h"

#include "config/asv_conf.h"
#include "host/files.h"

#include <string.h>

/* Links may lead in a circle. */
enum { MOST_DEPTH = 20 };

static bool may_hold_results(const char *path) {
    g_auto(GStrv) endings = g_strsplit(IMPORT_ENDINGS, " ", -1);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    const char *ending = strrchr(lower, '.');
    return ending && g_strv_contains((const char *const *)endings, ending) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void find_files(GStrvBuilder *files, const char *path, int depth) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (depth == 0 || may_hold_results(path))
            g_strv_builder_add(files, path);
        return;
    }
    g_autofree char *results = asv_results_folder(path);
    g_auto(GStrv) names = files_list(results ? results : path);
    for (char **name = names; *name && depth < MOST_DEPTH; name++) {
        g_autofree char *inner = g_build_filename(results ? results : path, *name, NULL);
        if (**name != '.')
            find_files(files, inner, depth + 1);
    }
}

GStrv import_find_files(const char *path) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    find_files(files, path, 0);
    return g_strv_builder_end(files);
}
