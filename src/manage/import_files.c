#include "manage/import_files.h"

#include "base/error.h"
#include "config/asv_conf.h"
#include "formats/criterion.h"
#include "formats/formats.h"
#include "host/files.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FOLDER_DEPTH = 20 }; /* links may lead in a circle */

static bool may_hold_results(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    const char *ending = strrchr(lower, '.');
    return ending && g_strv_contains(importer_endings(), ending) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* It leaves out hidden files and folders. Of an asv project, it searches only the results folder.
 */
static void find_files(GStrvBuilder *files, const char *folder, int depth) {
    if (depth >= MAX_FOLDER_DEPTH)
        return;
    if (criterion_is_folder(folder)) {
        g_strv_builder_add(files, folder);
        return;
    }
    g_autofree char *asv_results = asv_results_folder(folder);
    const char *searched = asv_results ? asv_results : folder;
    g_auto(GStrv) names = files_list(searched);
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "."))
            continue;
        g_autofree char *path = g_build_filename(searched, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            find_files(files, path, depth + 1);
        else if (may_hold_results(path))
            g_strv_builder_add(files, path);
    }
}

GStrv import_files_find(const char *path) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        find_files(files, path, 0);
    else
        g_strv_builder_add(files, path);
    return g_strv_builder_end(files);
}

bool import_files_is_stream(const char *path) {
    struct stat status;
    return g_str_equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static bool copy_stream(FILE *from, FILE *to) {
    char buffer[BUFSIZ];
    for (gsize count = 1; count > 0;) {
        count = fread(buffer, 1, sizeof buffer, from);
        if (fwrite(buffer, 1, count, to) < count)
            return false;
    }
    return !ferror(from) && fflush(to) == 0;
}

char *import_files_save_stream(const char *path, GError **error) {
    g_autofree char *copy = NULL;
    int descriptor = g_file_open_tmp("bstore-XXXXXX", &copy, error);
    if (descriptor < 0)
        return NULL;
    FILE *to = fdopen(descriptor, "w"), *from = g_str_equal(path, "-") ? stdin : fopen(path, "re");
    bool is_saved =
        (from && copy_stream(from, to)) || error_set_errno(error, "copy the input to", copy);
    fclose(to);
    if (from && from != stdin)
        fclose(from);
    if (!is_saved)
        g_unlink(copy);
    return is_saved ? g_steal_pointer(&copy) : NULL;
}
