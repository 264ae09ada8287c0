#include "host/git.h"

#include "base/error.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"

#include <git2.h>
#include <string.h>

/* This bounds the work of the first run in a huge repository. Commits beyond it are ordered by
 * date. */
enum { MAX_ANCESTORS = 100000 };

struct Repository {
    git_repository *git;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)

static const char *last_error(void) {
    return git_error_last() ? git_error_last()->message : "unknown error";
}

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

static void set_open_error(const char *folder, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *checkout = files_find_upward(absolute, ".git");
    if (!checkout) {
        error_set(error, "%s is not in a git repository", absolute);
    } else if (strstr(last_error(), "objectformat")) {
        error_set(error, "%s is a SHA-256 repository, which bstore cannot read", checkout);
    } else {
        g_autofree char *quoted = g_shell_quote(checkout);
        error_set(error,
                  "cannot open the git repository in %s (%s). If another user owns it, run: "
                  "git config --global --add safe.directory %s",
                  checkout, last_error(), quoted);
    }
}

Repository *repository_open(const char *folder, GError **error) {
    TIME_PHASE(PHASE_GIT);
    initialise();
    git_repository *git = NULL;
    if (git_repository_open_ext(&git, folder, 0, NULL) != 0) {
        set_open_error(folder, error);
        return NULL;
    }
    Repository *repository = g_new(Repository, 1);
    repository->git = git;
    return repository;
}

void repository_free(Repository *repository) {
    TIME_PHASE(PHASE_GIT);
    git_repository_free(repository->git);
    g_free(repository);
}

const char *repository_top(const Repository *repository) {
    return git_repository_workdir(repository->git);
}

static git_object *find_object(Repository *repository, const char *revision, git_object_t type) {
    g_autoptr(git_object) named = NULL;
    git_object *peeled = NULL;
    if (git_revparse_single(&named, repository->git, revision) == 0)
        git_object_peel(&peeled, named, type);
    return peeled;
}

char *repository_resolve(Repository *repository, const char *revision) {
    TIME_PHASE(PHASE_GIT);
    g_autoptr(git_object) commit = find_object(repository, revision, GIT_OBJECT_COMMIT);
    return commit ? g_strdup(git_oid_tostr_s(git_object_id(commit))) : NULL;
}

char *repository_branch(Repository *repository) {
    g_autoptr(git_reference) head = NULL;
    if (git_repository_head(&head, repository->git) != 0 || !git_reference_is_branch(head))
        return NULL;
    return g_strdup(git_reference_shorthand(head));
}

GStrv repository_refs(Repository *repository, const char *prefix) {
    TIME_PHASE(PHASE_GIT);
    g_autofree char *pattern = g_strconcat(prefix, "*", NULL);
    GPtrArray *refs = g_ptr_array_new();
    git_reference_iterator *each = NULL;
    git_reference_iterator_glob_new(&each, repository->git, pattern);
    for (const char *name = NULL; each && git_reference_next_name(&name, each) == 0;) {
        g_autofree char *hash = repository_resolve(repository, name),
                        *valid = g_utf8_make_valid(name + strlen(prefix), -1);
        if (hash)
            g_ptr_array_add(refs, g_strjoin(" ", valid, hash, NULL));
    }
    git_reference_iterator_free(each);
    return text_sort(refs);
}

char *repository_origin_branch(Repository *repository) {
    static const char PREFIX[] = "refs/remotes/origin/";
    g_autoptr(git_reference) head = NULL;
    if (git_reference_lookup(&head, repository->git, "refs/remotes/origin/HEAD") != 0)
        return NULL;
    const char *target = git_reference_symbolic_target(head);
    return target && g_str_has_prefix(target, PREFIX) ? g_strdup(target + strlen(PREFIX)) : NULL;
}

/* This reads the config, because git_remote_lookup() leaks memory in libgit2 1.5. */
char *repository_origin(Repository *repository) {
    git_config *config = NULL;
    const char *url = NULL;
    bool is_set = git_repository_config_snapshot(&config, repository->git) == 0 &&
                  git_config_get_string(&url, config, "remote.origin.url") == 0;
    char *copy = is_set ? g_strdup(url) : NULL;
    git_config_free(config);
    return copy;
}

/* The state of hashing a patch, line by line. */
typedef struct {
    GChecksum *checksum;
    git_index *index;
    const char *ignored; /* from the top of the checkout */
    bool differs;
} DiffHash;

static int hash_diff_line(const git_diff_delta *delta, const git_diff_hunk *hunk G_GNUC_UNUSED,
                          const git_diff_line *line, void *data) {
    DiffHash *diff_hash = data;
    /* A file that a sparse checkout leaves out is not deleted. */
    const git_index_entry *entry = git_index_get_bypath(diff_hash->index, delta->new_file.path, 0);
    if ((entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)) ||
        g_strcmp0(delta->new_file.path, diff_hash->ignored) == 0)
        return 0;
    g_checksum_update(diff_hash->checksum, (const guchar *)&line->origin, 1);
    g_checksum_update(diff_hash->checksum, (const guchar *)line->content,
                      (gssize)line->content_len);
    diff_hash->differs = true;
    return 0;
}

bool repository_diff(Repository *repository, const char *ignored, char **diff, GError **error) {
    TIME_PHASE(PHASE_GIT);
    git_repository *git = repository->git;
    g_autoptr(git_object) tree = find_object(repository, "HEAD", GIT_OBJECT_TREE);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_diff) changes = NULL;
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_SHOW_BINARY;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED;
    options.id_abbrev = GIT_OID_HEXSZ;

    bool ok = git_repository_index(&index, git) == 0 &&
              git_diff_tree_to_workdir_with_index(&changes, git, (git_tree *)tree, &options) == 0;
    DiffHash diff_hash = {.checksum = checksum, .index = index};
    if (ok && g_str_has_prefix(ignored, git_repository_workdir(git)))
        diff_hash.ignored = ignored + strlen(git_repository_workdir(git));
    if (!ok || git_diff_print(changes, GIT_DIFF_FORMAT_PATCH, hash_diff_line, &diff_hash) != 0)
        return error_set(error, "cannot tell whether the checkout is clean (%s)", last_error());
    *diff = diff_hash.differs ? g_strdup(g_checksum_get_string(checksum)) : NULL;
    return true;
}

static Commit *read_commit(Repository *repository, const char *hash) {
    git_oid id;
    g_autoptr(git_commit) commit = NULL;
    if (git_oid_fromstr(&id, hash) != 0 || git_commit_lookup(&commit, repository->git, &id) != 0)
        return NULL;
    g_autoptr(GString) parents = g_string_new(NULL);
    for (unsigned i = 0; i < git_commit_parentcount(commit); i++)
        g_string_append_printf(parents, "%s%s", i ? " " : "",
                               git_oid_tostr_s(git_commit_parent_id(commit, i)));
    const char *subject = git_commit_summary(commit);
    return commit_new(hash, parents->str, git_commit_time(commit), subject ? subject : "");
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
        Commit *commit = read_commit(repository, next);
        if (!commit)
            continue;
        g_ptr_array_add(commits, commit);
        for (char **parent = commit->parents; *parent; parent++)
            g_queue_push_tail(pending, *parent);
    }
    return commits;
}
