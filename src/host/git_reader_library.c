/* Reads a repository through libgit2. */
#include "base/error.h"
#include "host/git_reader.h"

#include <git2.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference_iterator, git_reference_iterator_free)

/* Starting libgit2 takes milliseconds, so it is put off until a repository is needed. */
static void initialise(void) {
    static bool done;
    if (!done) {
        const char *extensions[] = {"worktreeconfig", "partialclone"};
        git_libgit2_init();
        git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, G_N_ELEMENTS(extensions));
    }
    done = true;
}

static void *open_repository(const char *folder, char **top, GError **error) {
    initialise();
    git_repository *git = NULL;
    if (git_repository_open_ext(&git, folder, 0, NULL) != 0) {
        error_set(error, "libgit2 cannot open %s", folder);
        return NULL;
    }
    *top = g_strdup(git_repository_workdir(git));
    return git;
}

static void close_repository(void *git) {
    git_repository_free(git);
}

static char *resolve(void *git, const char *name) {
    g_autoptr(git_object) named = NULL, commit = NULL;
    if (git_revparse_single(&named, git, name) != 0 ||
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) != 0)
        return NULL;
    return g_strdup(git_oid_tostr_s(git_object_id(commit)));
}

static char *symbolic_target(void *git, const char *name) {
    g_autoptr(git_reference) reference = NULL;
    if (git_reference_lookup(&reference, git, name) != 0)
        return NULL;
    return g_strdup(git_reference_symbolic_target(reference));
}

static GStrv ref_names(void *git, const char *prefix) {
    g_autofree char *pattern = g_strconcat(prefix, "*", NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(git_reference_iterator) each = NULL;
    git_reference_iterator_glob_new(&each, git, pattern);
    for (const char *name = NULL; each && git_reference_next_name(&name, each) == 0;)
        g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

static char *setting(void *git, const char *key) {
    g_autoptr(git_config) config = NULL;
    const char *value = NULL;
    bool is_set = git_repository_config_snapshot(&config, git) == 0 &&
                  git_config_get_string(&value, config, key) == 0;
    return is_set ? g_strdup(value) : NULL;
}

static Commit *read_commit(void *git, const char *hash) {
    git_oid id;
    g_autoptr(git_commit) commit = NULL;
    if (strlen(hash) != GIT_OID_HEXSZ || git_oid_fromstr(&id, hash) != 0 ||
        git_commit_lookup(&commit, git, &id) != 0)
        return NULL;
    g_autoptr(GString) parents = g_string_new(NULL);
    for (unsigned i = 0; i < git_commit_parentcount(commit); i++)
        g_string_append_printf(parents, "%s%s", i ? " " : "",
                               git_oid_tostr_s(git_commit_parent_id(commit, i)));
    const char *subject = git_commit_summary(commit);
    return commit_new(hash, parents->str, git_commit_time(commit), subject ? subject : "");
}

const GitReader LIBRARY_READER = {
    .open = open_repository,
    .close = close_repository,
    .resolve = resolve,
    .symbolic_target = symbolic_target,
    .ref_names = ref_names,
    .setting = setting,
    .read_commit = read_commit,
};
