#include "suite/checkout.h"

#include "host/files.h"
#include "host/git_index.h"
#include "host/git_tool.h"
#include "host/worktree.h"
#include "kinds/kind.h"
#include "kinds/placeholders.h"
#include "suite/overlay.h"
#include "suite/provenance.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* For each environment: the two sides of a pair, and one to spare. */
enum { KEPT_TREES = 3 };

/* What goes into a worktree. */
typedef struct {
    const char *top; /* of the user's checkout */
    char *commit;
    GStrv untracked;       /* as paths from the top */
    char *submodule_state; /* for a copy: a hash of what its submodules have beyond their commits */
    GStrv overlay;         /* as paths from the config's folder */
} CheckoutFiles;

static void checkout_files_clear(CheckoutFiles *files) {
    g_free(files->commit);
    g_free(files->submodule_state);
    g_strfreev(files->untracked);
    g_strfreev(files->overlay);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckoutFiles, checkout_files_clear)

/* The store changes with every run, and is no part of any build. */
static GStrv list_untracked(const Project *project, const char *top, GError **error) {
    g_auto(GStrv) all = git_untracked_files(top, error);
    g_autofree char *store = project_real_store_path(project);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **name = all; all && *name; name++) {
        g_autofree char *path = g_build_filename(top, *name, NULL);
        if (!store || !g_str_has_prefix(path, store))
            g_strv_builder_add(kept, *name);
    }
    return all ? g_strv_builder_end(kept) : NULL;
}

static void add_texts(GChecksum *checksum, const char *const *texts) {
    for (; *texts; texts++)
        g_checksum_update(checksum, (const guchar *)*texts, (gssize)strlen(*texts) + 1);
    g_checksum_update(checksum, (const guchar *)"\n", 1);
}

static void add_fingerprints(GChecksum *checksum, const char *folder, char *const *paths) {
    for (; *paths; paths++) {
        g_autofree char *path = g_build_filename(folder, *paths, NULL);
        files_fingerprint(path, checksum);
    }
}

/* Adds nothing for a submodule without changes, so that a clean copy shares its commit's build. */
static bool add_submodule_state(GChecksum *checksum, const char *folder, GError **error) {
    g_autofree char *snapshot = worktree_snapshot(folder, error);
    g_autofree char *head =
        snapshot ? git_tool_output(folder, NULL, ARGUMENTS("rev-parse", "HEAD"), error) : NULL;
    g_auto(GStrv) untracked = head ? git_untracked_files(folder, error) : NULL;
    if (!untracked)
        return false;
    if (!g_str_equal(snapshot, head))
        add_texts(checksum, ARGUMENTS(folder, snapshot));
    add_fingerprints(checksum, folder, untracked);
    return true;
}

/* `top` is NULL for a commit, whose submodules have no changes. */
static char *hash_submodule_state(const char *top, GError **error) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *modules = top ? g_build_filename(top, ".gitmodules", NULL) : NULL;
    g_auto(GStrv) folders =
        modules && g_file_test(modules, G_FILE_TEST_EXISTS)
            ? git_tool_list(top, NULL,
                            ARGUMENTS("submodule", "foreach", "--quiet", "--recursive",
                                      "printf '%s\\0' \"$toplevel/$sm_path\""),
                            NULL)
            : NULL;
    for (char **folder = folders; folder && *folder; folder++)
        if (!add_submodule_state(checksum, *folder, error))
            return NULL;
    return g_strdup(g_checksum_get_string(checksum));
}

static bool list_files(CheckoutFiles *files, const Project *project, const Target *target,
                       GError **error) {
    if (target->kind == TARGET_COMMIT) {
        files->commit = g_strdup(target->name);
        files->untracked = g_new0(char *, 1);
    } else {
        files->commit = worktree_snapshot(files->top, error);
        if (!files->commit)
            return false;
        files->untracked = list_untracked(project, files->top, error);
        if (!files->untracked)
            return false;
    }
    files->submodule_state =
        hash_submodule_state(target->kind == TARGET_COMMIT ? NULL : files->top, error);
    files->overlay = files->submodule_state ? overlay_files(project->config, error) : NULL;
    return files->overlay != NULL;
}

/* The key covers all that a build can see, so a build is never brought up to date from other
 * sources. If it lacked a dependency, that would leave another commit's code in place. */
static char *cache_key(const Config *config, const Environment *environment,
                       const CheckoutFiles *files) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *flags = provenance_inherited_flags();
    /* Python environments that differ only in the variables of their benchmarks share a build. */
    const PythonSpec *python = *environment->build ? NULL : environment->python;
    g_autofree char *name = python ? python_spec_identity(python) : g_strdup(environment->name);
    add_texts(checksum, ARGUMENTS(files->commit, files->submodule_state, config->directory, name,
                                  flags, config->overlay_replaces ? NULL : "kept"));
    add_texts(checksum, (const char *const *)environment->build);
    add_texts(checksum,
              (const char *const *)(python ? python->build_variables : environment->variables));
    add_fingerprints(checksum, files->top, files->untracked);
    add_fingerprints(checksum, config->directory, files->overlay);
    return g_strdup(g_checksum_get_string(checksum));
}

char *checkout_directory(Project *project, const CacheDir *cache_dir) {
    g_autofree char *within = project_path_in_checkout(project);
    return g_canonicalize_filename(within ? within : ".", cache_dir->path);
}

/* Makes the folder that is to hold `path`, and returns whether that folder lies within `tree`. A
 * commit may have a link where the checkout has a folder, and nothing may be written through it. */
static bool make_parent(const char *path, const char *tree) {
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_file_test(parent, G_FILE_TEST_EXISTS))
        return make_parent(parent, tree) && g_mkdir_with_parents(parent, 0777) == 0;
    g_autofree char *real = realpath(parent, NULL), *real_tree = realpath(tree, NULL);
    return real && real_tree && files_is_within(real, real_tree);
}

static GStrv list_files_to_lay(const Config *config, char *const *overlay, const char *directory) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (; *overlay; overlay++) {
        g_autofree char *path = g_build_filename(directory, *overlay, NULL);
        struct stat file;
        if (config->overlay_replaces || lstat(path, &file) != 0)
            g_strv_builder_add(names, *overlay);
    }
    return g_strv_builder_end(names);
}

static bool lay_overlay(Project *project, const CheckoutFiles *files, const CacheDir *cache_dir,
                        GError **error) {
    const Config *config = project->config;
    g_autofree char *directory = checkout_directory(project, cache_dir);
    g_auto(GStrv) laid = list_files_to_lay(config, files->overlay, directory);
    for (char **name = config->overlay_replaces ? config->overlay : laid; *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        if (!make_parent(path, cache_dir->path))
            return error_set(error, "cannot lay \"overlay\" path %s over this revision's files",
                             *name);
        files_remove_tree(path);
    }
    if (!files_copy(config->directory, (const char *const *)laid, directory, error)) {
        g_prefix_error(error, "%s: correct \"overlay\": ", config->origin);
        return false;
    }
    return files_make_folder(directory, error);
}

static CheckoutMethod choose_checkout(const Project *project, const Target *target) {
    if (target->kind == TARGET_COPY)
        return CHECKOUT_WITH_CHANGES;
    return project->temp_folder ? CHECKOUT_CLONE : CHECKOUT_WORKTREE;
}

CacheDir *checkout_claim(Project *project, const Target *target, const Environment *environment,
                         GError **error) {
    const Config *config = project->config;
    Repository *repository = project_repository(project, error);
    if (!repository)
        return NULL;
    g_auto(CheckoutFiles) files = {.top = repository_top(repository)};
    if (!files.top) {
        error_set(error, "%s is in a bare repository; use a checkout", config->origin);
        return NULL;
    }
    /* The folder comes first, so that it ignores itself by the time that files are listed. */
    g_autofree char *cache = project_cache_path(project, "trees");
    if (!files_make_folder(cache, error) || !list_files(&files, project, target, error))
        return NULL;
    g_autofree char *key = cache_key(config, environment, &files);
    g_autoptr(CacheDir) cache_dir =
        cache_dir_claim(cache, key, KEPT_TREES * config->environments->len, error);
    if (!cache_dir ||
        !worktree_check_out(files.top, files.commit, choose_checkout(project, target),
                            cache_dir->path, error) ||
        !files_copy(files.top, (const char *const *)files.untracked, cache_dir->path, error) ||
        !lay_overlay(project, &files, cache_dir, error))
        return NULL;
    return g_steal_pointer(&cache_dir);
}

static void link_missing_inputs(const Suite *suite, char *const *inputs) {
    for (; *inputs; inputs++) {
        g_autofree char *own = g_canonicalize_filename(*inputs, suite->config->directory);
        g_autofree char *path = g_canonicalize_filename(*inputs, suite->env.directory);
        bool is_needed =
            !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(own, G_FILE_TEST_EXISTS);
        if (!is_needed || !make_parent(path, suite->env.directory))
            continue;
        if (symlink(own, path) != 0)
            return; /* the input is reported as missing when it is hashed */
    }
}

void checkout_link_inputs(const Suite *suite) {
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        Benchmark *benchmark = declared->declaration->benchmark;
        for (guint i = 0; declared->entry->inputs && i < benchmark_cell_count(benchmark); i++) {
            g_autoptr(Cell) cell = cell_new(benchmark, i);
            g_auto(GStrv) inputs =
                placeholders_fill(declared->entry->inputs, cell, suite->environment->name);
            link_missing_inputs(suite, inputs);
        }
    }
}

/* Returns the real path of the program that the suite would start as `name`, or NULL. */
static char *real_program(const Suite *suite, const char *name) {
    g_autofree char *found = exec_env_find_program(&suite->env, name);
    return found ? realpath(found, NULL) : NULL;
}

/* Returns the real path of the file that a word of an entry's command may run, or NULL. Of the
 * arguments, only absolute paths can lead out of the worktree, and declared inputs are data. */
static char *file_run_by(const Suite *suite, const BenchmarkEntry *entry, guint index) {
    const char *word = entry->arguments[index];
    if (index == 0)
        return strchr(word, '/') ? real_program(suite, word) : NULL;
    bool is_input = entry->inputs && g_strv_contains((const char *const *)entry->inputs, word);
    return g_path_is_absolute(word) && !is_input ? realpath(word, NULL) : NULL;
}

bool checkout_check_programs(Project *project, const CacheDir *cache_dir, const Suite *suite,
                             GError **error) {
    const char *checkout = repository_top(project->repository);
    g_autofree char *tree = realpath(cache_dir->path, NULL);
    EACH(const BenchmarkEntry, entry, suite->config->entries) {
        /* An interpreter's virtual environment often lies in the checkout, and the build installs
         * each revision there. */
        if (entry_is_interpreted(entry))
            continue;
        for (guint i = 0; entry->arguments[i]; i++) {
            g_autofree char *file = file_run_by(suite, entry, i);
            if (file && tree && files_is_within(file, checkout) && !files_is_within(file, tree))
                return error_set(error,
                                 "%s:%d: %s is a file of your checkout, not of the revision being "
                                 "measured; give its path from the config's folder%s",
                                 suite->config->origin, entry->line, entry->arguments[i],
                                 i > 0 ? ", or list it in \"inputs\"" : "");
        }
    }
    return true;
}

bool checkout_check_unchanged(const Suite *suite, gint64 since, GError **error) {
    EACH(const BenchmarkEntry, entry, suite->config->entries) {
        g_auto(GStrv) command = entry_command(entry);
        g_autofree char *real = real_program(suite, command[0]);
        struct stat file;
        if (real && stat(real, &file) == 0 &&
            file.st_ctim.tv_sec * G_USEC_PER_SEC + file.st_ctim.tv_nsec / 1000 > since)
            return error_set(error,
                             "%s:%d: one side's build replaced %s, which the other side runs too; "
                             "build it below the config's folder",
                             suite->config->origin, entry->line, real);
    }
    return true;
}
