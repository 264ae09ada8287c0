#include "suite/python_packages.h"

#include "base/text.h"
#include "host/files.h"

#include <string.h>

#define METADATA_SUFFIX ".dist-info"
#define REMEMBERED_NAME "bstore-packages"

static const char *const INSTALLERS[] = {"pip", "setuptools", "wheel", "build", "packaging", NULL};

char *python_canonical_name(const char *name) {
    return g_strdelimit(g_ascii_strdown(name, -1), "-.", '_');
}

char *python_distribution_of(const char *file) {
    g_autofree char *base = g_path_get_basename(file);
    base[strcspn(base, "-")] = '\0';
    return python_canonical_name(base);
}

/* Returns "name-version" for each. */
static GStrv list_installed(const PythonPrefix *prefix) {
    g_autofree char *folder = python_prefix_packages(prefix);
    g_auto(GStrv) names = folder ? files_list(folder) : NULL;
    g_autoptr(GStrvBuilder) installed = g_strv_builder_new();
    for (char **name = names; name && *name; name++) {
        if (!g_str_has_suffix(*name, METADATA_SUFFIX))
            continue;
        (*name)[strlen(*name) - strlen(METADATA_SUFFIX)] = '\0';
        g_strv_builder_add(installed, *name);
    }
    return g_strv_builder_end(installed);
}

static GStrv list_remembered(const PythonPrefix *prefix) {
    g_autofree char *path = g_build_filename(prefix->cache_dir->path, REMEMBERED_NAME, NULL);
    g_autofree char *text = files_read_trimmed(path);
    return text ? g_strsplit(text, "\n", -1) : list_installed(prefix);
}

static bool has_distribution(char *const *packages, const char *distribution) {
    for (; *packages; packages++) {
        g_autofree char *own = python_distribution_of(*packages);
        if (g_str_equal(own, distribution))
            return true;
    }
    return false;
}

bool python_packages_remember(const PythonPrefix *prefix, GError **error) {
    g_autofree char *path = g_build_filename(prefix->cache_dir->path, REMEMBERED_NAME, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) installed = list_installed(prefix);
    g_autofree char *text = g_strjoinv("\n", installed);
    return files_write(path, text, error);
}

GStrv python_packages_added(const PythonPrefix *prefix) {
    g_auto(GStrv) installed = list_installed(prefix), remembered = list_remembered(prefix);
    g_autoptr(GStrvBuilder) added = g_strv_builder_new();
    for (char **package = installed; *package; package++) {
        g_autofree char *distribution = python_distribution_of(*package);
        if (!has_distribution(remembered, distribution) && text_index(INSTALLERS, distribution) < 0)
            g_strv_builder_add(added, distribution);
    }
    return g_strv_builder_end(added);
}

char *python_packages_find_lost(const PythonPrefix *prefix, const char *project) {
    g_auto(GStrv) installed = list_installed(prefix), remembered = list_remembered(prefix);
    for (char **package = remembered; *package; package++) {
        g_autofree char *distribution = python_distribution_of(*package);
        bool counts =
            !g_str_equal(distribution, project) && text_index(INSTALLERS, distribution) < 0;
        if (counts && text_index((const char *const *)installed, *package) < 0)
            return g_strdup(*package);
    }
    return NULL;
}

bool python_packages_have(const PythonPrefix *prefix, const char *distribution) {
    g_auto(GStrv) installed = list_installed(prefix);
    return has_distribution(installed, distribution);
}
