#include "project/init.h"

#include "base/assets.h"
#include "config/asv_conf.h"
#include "config/config.h"
#include "host/files.h"

#include <string.h>

#define SOURCE_PLACEHOLDER "@BSTORE_SOURCE@"

/* A project uses a harness if it has this file, with this text in it. The first that fits counts.
 */
static const struct {
    const char *harness, *file, *text;
} HARNESSES[] = {
    {.harness = "criterion", .file = "Cargo.toml", .text = "criterion"},
    {.harness = "libtest", .file = "Cargo.toml", .text = ""},
    {.harness = "go", .file = "go.mod", .text = ""},
    {.harness = "jmh-maven", .file = "pom.xml", .text = "jmh-core"},
    {.harness = "jmh-gradle", .file = "build.gradle", .text = "champeau.jmh"},
    {.harness = "jmh-gradle", .file = "build.gradle.kts", .text = "champeau.jmh"},
    {.harness = "vitest", .file = "package.json", .text = "\"vitest\""},
    {.harness = "pytest-benchmark", .file = "pyproject.toml", .text = "pytest-benchmark"},
};

const char *init_find_harness(const char *folder) {
    for (gsize i = 0; i < G_N_ELEMENTS(HARNESSES); i++) {
        g_autofree char *path = g_build_filename(folder, HARNESSES[i].file, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && strstr(text, HARNESSES[i].text))
            return HARNESSES[i].harness;
    }
    return NULL;
}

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

/* `url` fills in SOURCE_PLACEHOLDER, and is NULL for templates that have none. */
static GStrv write_templates(const char *source, const char *folder, const char *url,
                             GError **error) {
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
        g_autoptr(GString) text = g_string_new_len(asset->data, (gssize)asset->size);
        if (url)
            g_string_replace(text, SOURCE_PLACEHOLDER, url, 0);
        if (!files_make_folder(parent, error) ||
            !g_file_set_contents(path, text->str, (gssize)text->len, error))
            return NULL;
        g_strv_builder_add(written, path);
    }
    return g_strv_builder_end(written);
}

GStrv init_write_project(const char *folder, bool is_suite, GError **error) {
    const char *harness = init_find_harness(folder);
    g_autofree char *starter = harness ? g_strconcat("templates/harnesses/", harness, "/", NULL)
                                       : g_strdup("templates/init/");
    g_auto(GStrv) written =
        write_templates(is_suite ? "benchmarks/" : starter, folder, NULL, error);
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

GStrv init_write_workflows(const char *service, const char *url, const char *folder,
                           GError **error) {
    /* The address goes into YAML and into a shell's variable, so only plain characters will do. */
    if (!g_regex_match_simple("^([\\w/][\\w@:/.~+#-]*)?$", url, G_REGEX_DOLLAR_ENDONLY, 0)) {
        error_set(error, "--source needs the address of a git repository, such as "
                         "https://example.org/bstore.git#v1.0");
        return NULL;
    }
    if (g_str_equal(service, "gitlab"))
        return write_templates("templates/ci/gitlab/", folder, url, error);
    if (!g_str_equal(service, "github")) {
        error_set(
            error,
            "there are no workflows for \"%s\"; use --ci github or --ci gitlab, or start from "
            "an example in docs/ci.md of the manual",
            service);
        return NULL;
    }
    g_autofree char *workflows = g_build_filename(folder, ".github", "workflows", NULL);
    return write_templates("templates/ci/github/", workflows, url, error);
}
