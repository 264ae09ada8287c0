#include "suite/overlay.h"

#include "host/files.h"
#include "host/git_tool.h"
#include "kinds/kind.h"
#include "model/digest.h"

#include <string.h>

/* What stands around a path in a shell line, or in the message of a compiler or of make. */
static const char DELIMITERS[] = " \t\r\n'\"`:;,=()<>&|";

/* What git ignores in a folder stays behind: it may have been built from the checkout's code. */
GStrv overlay_files(const Config *config, GError **error) {
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **name = config->overlay; *name; name++) {
        g_autofree char *path = g_build_filename(config->directory, *name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_strv_builder_add(kept, *name);
            continue;
        }
        g_auto(GStrv) seen =
            git_tool_list(config->directory, NULL,
                          ARGUMENTS("--literal-pathspecs", "ls-files", "-z", "--cached", "--others",
                                    "--exclude-standard", "--", *name),
                          error);
        if (!seen)
            return NULL;
        for (char **file = seen; *file; file++) {
            g_autofree char *whole = g_build_filename(config->directory, *file, NULL);
            if (g_file_test(whole, G_FILE_TEST_EXISTS))
                g_strv_builder_add(kept, *file);
        }
    }
    return g_strv_builder_end(kept);
}

static void put_modules(cJSON *hashes, const char *base, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, base);
    if (g_str_has_suffix(name, ".py")) {
        g_autofree char *hash = files_sha256(path, NULL);
        json_put_text(hashes, name, hash);
    }
    g_auto(GStrv) children = files_list(path);
    for (char **child = children; *child; child++) {
        g_autofree char *below = g_build_filename(name, *child, NULL);
        /* No module has a dot in its name, and an environment or a cache may be large. */
        bool may_be_module = g_str_has_suffix(*child, ".py") || !strchr(*child, '.');
        g_autofree char *whole = g_canonicalize_filename(below, base);
        if (may_be_module &&
            !(g_file_test(whole, G_FILE_TEST_IS_SYMLINK) && g_file_test(whole, G_FILE_TEST_IS_DIR)))
            put_modules(hashes, base, below);
    }
}

/* An overlay that cannot be listed is reported when a revision is checked out. */
char *overlay_suite_digest(const Config *config) {
    g_autoptr(cJSON) suite = cJSON_CreateObject();
    json_put_text(suite, "", config->suite_sha256);
    g_auto(GStrv) names = overlay_files(config, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(config->directory, *name, NULL);
        g_autofree char *hash = files_sha256(path, NULL);
        json_put_text(suite, *name, hash);
    }
    EACH(const BenchmarkEntry, entry, config->entries)
        if (config->python_options && entry_is_interpreted(entry))
            put_modules(suite, config->directory, entry->arguments[0]);
    return json_digest(suite);
}

static bool exists_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A file that git ignores was built in the checkout, and is no source. */
static bool is_missing_source(const Suite *suite, const char *name) {
    const char *checkout = suite->config->directory;
    return *name && !g_path_is_absolute(name) && !strstr(name, "..") && exists_in(checkout, name) &&
           !exists_in(suite->env.directory, name) &&
           !git_tool_run(checkout, ARGUMENTS("check-ignore", "--quiet", "--", name), NULL);
}

static char *find_missing_source(const Suite *suite, const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text, DELIMITERS, -1);
    for (char **word = words; *word; word++)
        if (is_missing_source(suite, *word))
            return g_strdup(*word);
    return NULL;
}

char *overlay_advice(const Suite *suite, const char *failure) {
    g_autofree char *lines = g_strjoinv("\n", suite->environment->build);
    g_autofree char *text = g_strjoin("\n", lines, failure, NULL);
    g_autofree char *name = find_missing_source(suite, text);
    if (!name)
        return NULL;
    return g_strdup_printf("This commit lacks %s. To build it with your checkout's copy, list that "
                           "in the config: \"overlay\": [\"%s\"]",
                           name, name);
}

static GStrv list_changed_files(const Config *config, const Target *old, const Target *new,
                                bool only_in_overlay) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "--literal-pathspecs", "diff", "-z", "--name-only",
                            "--no-relative", old->name, new->name, NULL);
    g_strv_builder_add(words, "--");
    if (only_in_overlay)
        g_strv_builder_addv(words, (const char **)config->overlay);
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    return git_tool_list(config->directory, NULL, (const char *const *)arguments, NULL);
}

void overlay_warn_of_hidden_change(const Config *config, const Target *old, const Target *new,
                                   const Observer *observer) {
    if (!*config->overlay || !config->overlay_replaces || old->kind != TARGET_COMMIT || new->folder)
        return;
    g_auto(GStrv) all = list_changed_files(config, old, new, false);
    g_auto(GStrv) hidden = list_changed_files(config, old, new, true);
    if (all && hidden && *hidden && g_strv_length(hidden) == g_strv_length(all))
        observer->warn(
            "the two sides differ only in files of the \"overlay\", such as %s, and both "
            "get your checkout's copy, so no change can show. Move the code being "
            "measured out of the overlay, or set \"overlay_replaces\" to false",
            *hidden);
}
