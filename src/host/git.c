#include "host/git.h"

#include "base/error.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"
#include "host/git_batch.h"
#include "host/git_commits.h"
#include "host/git_tool.h"

#include <string.h>

/* This bounds the work of the first run in a huge repository. Commits beyond it are ordered by
 * date. */
enum { MAX_ANCESTORS = 100000 };

struct Repository {
    char *folder;
    GitBatch *names;
    GitCommits *commits;
    bool has_top; /* git has been asked for the next field */
    char *top;
};

/* git's own message says what to do, as about a repository of another owner. */
static void set_open_error(const char *folder, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *checkout = files_find_upward(absolute, ".git");
    g_autoptr(GError) cause = NULL;
    if (!checkout)
        error_set_code(error, ERROR_NO_REPOSITORY, "%s is not in a git repository", absolute);
    else if (!git_tool_run(folder, ARGUMENTS("rev-parse", "HEAD"), &cause))
        error_set(error, "cannot open the git repository in %s: %s", checkout, cause->message);
    else
        error_set(error, "git cannot read HEAD in %s; `git fsck` may tell why", checkout);
}

/* Starting git takes longer than all else that `compare` needs of it. So the process that will
 * resolve names is also the test of whether git can open the repository. */
Repository *repository_open(const char *folder, GError **error) {
    TIME_PHASE(PHASE_GIT);
    g_autoptr(GitBatch) names = git_batch_new(folder, GIT_BATCH_NAMES);
    g_auto(GitObject) head = {0};
    if (!git_batch_ask(names, "HEAD", &head)) {
        set_open_error(folder, error);
        return NULL;
    }
    Repository *repository = g_new(Repository, 1);
    *repository = (Repository){.folder = g_strdup(folder),
                               .names = g_steal_pointer(&names),
                               .commits = git_commits_new(folder)};
    return repository;
}

void repository_free(Repository *repository) {
    TIME_PHASE(PHASE_GIT);
    git_commits_free(repository->commits);
    git_batch_free(repository->names);
    g_free(repository->folder);
    g_free(repository->top);
    g_free(repository);
}

/* Returns what git printed, or NULL if it failed. */
static char *output_of(const Repository *repository, const char *const *arguments) {
    return git_tool_output(repository->folder, NULL, arguments, NULL);
}

const char *repository_top(Repository *repository) {
    if (!repository->has_top) {
        g_autofree char *path = output_of(repository, ARGUMENTS("rev-parse", "--show-toplevel"));
        repository->top = path ? g_build_filename(path, "/", NULL) : NULL;
        repository->has_top = true;
    }
    return repository->top;
}

/* Returns the hash of the object that a name and a suffix such as "^{tree}" lead to, or NULL. */
static char *evaluate(Repository *repository, const char *name, const char *suffix) {
    g_autofree char *expression = g_strconcat(name, suffix, NULL);
    g_auto(GitObject) object = {0};
    git_batch_ask(repository->names, expression, &object);
    return g_steal_pointer(&object.hash);
}

bool revision_is_expression(const char *revision) {
    return strpbrk(revision, "~^@:") != NULL;
}

char *repository_resolve(Repository *repository, const char *revision) {
    TIME_PHASE(PHASE_GIT);
    if (commit_is_hash(revision) && git_commits_find(repository->commits, revision))
        return g_strdup(revision);
    /* A search of the messages always gives a commit, and would take a suffix for its own text. */
    bool is_search = g_str_has_prefix(revision, ":/");
    return evaluate(repository, revision, is_search ? "" : "^{commit}");
}

char *repository_tree(Repository *repository, const char *hash) {
    TIME_PHASE(PHASE_GIT);
    return commit_is_hash(hash) ? evaluate(repository, hash, "^{tree}") : NULL;
}

/* Returns what follows `prefix` in the target of a symbolic ref, or NULL. */
static char *target_below(Repository *repository, const char *name, const char *prefix) {
    g_autofree char *target = output_of(repository, ARGUMENTS("symbolic-ref", "--quiet", name));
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
    g_autofree char *listed = output_of(
        repository, ARGUMENTS("for-each-ref", "--format=%(objectname) %(refname)", prefix));
    g_auto(GStrv) lines = g_strsplit(listed ? listed : "", "\n", -1);
    GPtrArray *refs = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 2);
        g_autofree char *hash = repository_resolve(repository, words[0]),
                        *name = g_utf8_make_valid(words[1] + strlen(prefix), -1);
        if (hash)
            g_ptr_array_add(refs, g_strjoin(" ", name, hash, NULL));
    }
    return text_sort(refs);
}

char *repository_origin(Repository *repository) {
    return output_of(repository, ARGUMENTS("config", "--get", "remote.origin.url"));
}

Commit *repository_commit(Repository *repository, const char *hash) {
    TIME_PHASE(PHASE_GIT);
    const Commit *commit =
        commit_is_hash(hash) ? git_commits_find(repository->commits, hash) : NULL;
    return commit ? commit_copy(commit) : NULL;
}

/* This is a breadth-first walk along the parents. */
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
