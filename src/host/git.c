#include "host/git.h"

#include "base/error.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"
#include "host/git_reader.h"
#include "host/git_tool.h"

#include <string.h>

/* This bounds the work of the first run in a huge repository. Commits beyond it are ordered by
 * date. */
enum { MAX_ANCESTORS = 100000 };

struct Repository {
    const GitReader *reader;
    void *handle;
    char *folder, *top;
};

/* git's own message says what to do, as about a repository of another owner. */
static void set_open_error(const char *folder, const GError *cause, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *checkout = files_find_upward(absolute, ".git");
    if (checkout)
        error_set(error, "cannot open the git repository in %s: %s", checkout, cause->message);
    else
        error_set_code(error, ERROR_NO_REPOSITORY, "%s is not in a git repository", absolute);
}

Repository *repository_open(const char *folder, GError **error) {
    TIME_PHASE(PHASE_GIT);
    Repository repository = {.reader = &LIBRARY_READER};
    repository.handle = repository.reader->open(folder, &repository.top, NULL);
    g_autoptr(GError) cause = NULL;
    if (!repository.handle) {
        repository.reader = &PROGRAM_READER;
        repository.handle = repository.reader->open(folder, &repository.top, &cause);
    }
    if (!repository.handle) {
        set_open_error(folder, cause, error);
        return NULL;
    }
    repository.folder = g_strdup(folder);
    return g_memdup2(&repository, sizeof repository);
}

void repository_free(Repository *repository) {
    TIME_PHASE(PHASE_GIT);
    repository->reader->close(repository->handle);
    g_free(repository->folder);
    g_free(repository->top);
    g_free(repository);
}

const char *repository_top(const Repository *repository) {
    return repository->top;
}

/* Returns the hash of the object that git's syntax names, or NULL. */
static char *evaluate(const Repository *repository, const char *expression) {
    return git_tool_output(
        repository->folder, ARGUMENTS(GIT_OFFLINE),
        ARGUMENTS("rev-parse", "--quiet", "--verify", "--end-of-options", expression), NULL);
}

bool revision_is_expression(const char *revision) {
    return strpbrk(revision, "~^@:") != NULL;
}

/* libgit2 knows only a part of the syntax, and nothing of replaced commits. */
char *repository_resolve(Repository *repository, const char *revision) {
    TIME_PHASE(PHASE_GIT);
    g_autofree char *name =
        revision_is_expression(revision) ? evaluate(repository, revision) : g_strdup(revision);
    return name ? repository->reader->resolve(repository->handle, name) : NULL;
}

char *repository_tree(Repository *repository, const char *hash) {
    g_autofree char *expression = g_strconcat(hash, "^{tree}", NULL);
    return commit_is_hash(hash) ? evaluate(repository, expression) : NULL;
}

/* Returns what follows `prefix` in the target of a symbolic ref, or NULL. */
static char *target_below(Repository *repository, const char *name, const char *prefix) {
    g_autofree char *target = repository->reader->symbolic_target(repository->handle, name);
    if (!target || !g_str_has_prefix(target, prefix))
        return NULL;
    return g_utf8_make_valid(target + strlen(prefix), -1);
}

char *repository_branch(Repository *repository) {
    return target_below(repository, "HEAD", "refs/heads/");
}

char *repository_origin_branch(Repository *repository) {
    return target_below(repository, "refs/remotes/origin/HEAD", "refs/remotes/origin/");
}

GStrv repository_refs(Repository *repository, const char *prefix) {
    TIME_PHASE(PHASE_GIT);
    g_auto(GStrv) names = repository->reader->ref_names(repository->handle, prefix);
    GPtrArray *refs = g_ptr_array_new();
    for (char **name = names; *name; name++) {
        g_autofree char *hash = repository->reader->resolve(repository->handle, *name),
                        *valid = g_utf8_make_valid(*name + strlen(prefix), -1);
        if (hash)
            g_ptr_array_add(refs, g_strjoin(" ", valid, hash, NULL));
    }
    return text_sort(refs);
}

char *repository_origin(Repository *repository) {
    return repository->reader->setting(repository->handle, "remote.origin.url");
}

Commit *repository_commit(Repository *repository, const char *hash) {
    return commit_is_hash(hash) ? repository->reader->read_commit(repository->handle, hash) : NULL;
}

/* This is a breadth-first walk along the parents. libgit2's own walk ends in an error at the edge
 * of a shallow clone. */
GPtrArray *repository_ancestry(Repository *repository, const char *hash, CommitKnown *known,
                               void *data) {
    TIME_PHASE(PHASE_GIT);
    GPtrArray *commits = commit_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GQueue) pending = g_queue_new();
    g_queue_push_tail(pending, (char *)hash);
    while (commits->len < MAX_ANCESTORS && !g_queue_is_empty(pending)) {
        char *next = g_queue_pop_head(pending);
        bool is_new = g_hash_table_add(seen, next);
        if (!is_new || known(next, data))
            continue;
        Commit *commit = repository_commit(repository, next);
        if (!commit)
            continue;
        g_ptr_array_add(commits, commit);
        for (char **parent = commit->parents; *parent; parent++)
            g_queue_push_tail(pending, *parent);
    }
    return commits;
}
