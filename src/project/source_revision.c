#include "project/source_revision.h"

#include "base/error.h"
#include "base/sha256.h"
#include "base/text.h"
#include "host/files.h"
#include "host/git.h"
#include "model/commit.h"
#include "project/ci_branch.h"
#include "store/store.h"

#include <stdlib.h>

#define NO_COMMIT_ADVICE "name the revision with --commit, or use --quick, which records nothing"

/* If the store cannot be read, adding the commits fails next and says why. */
static bool is_stored(const char *hash, void *store) {
    bool is_known = false;
    return store_knows_ancestry(store, hash, &is_known, NULL) && is_known;
}

static bool copy_ancestry(Project *project, Repository *repository, const char *hash,
                          GError **error) {
    g_autoptr(GPtrArray) commits = repository_ancestry(repository, hash, is_stored, project->store);
    return store_add_commits(project->store, commits, error);
}

static bool resolve_label(SourceRevision *revision, Project *project, const char *label,
                          GError **error) {
    revision->commit = g_strdup(label);
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new(label, NULL, g_get_real_time() / G_USEC_PER_SEC, ""));
    return store_add_commits(project->store, commits, error);
}

/* `cause` says why there is no repository, and is NULL if there is one. Without any repository, a
 * label is what the user means, unless it only makes sense to git. */
static void warn_of_label(const char *name, const GError *cause, const Observer *observer) {
    if (!cause)
        observer->warn("git knows no revision '%s' here; the results are filed under that label",
                       name);
    else if (!error_has_code(cause, ERROR_NO_REPOSITORY))
        observer->warn("the results are filed under the label '%s', and under no commit: %s", name,
                       cause->message);
    else if (g_str_equal(name, "HEAD") || revision_is_expression(name))
        observer->warn("%s, so '%s' is only a label here; give the commit's hash to file the "
                       "results under that",
                       cause->message, name);
}

static bool resolve_named(SourceRevision *revision, Project *project, const char *name,
                          const Observer *observer, GError **error) {
    g_autoptr(GError) cause = NULL;
    Repository *repository = project_repository(project, &cause);
    revision->commit = repository ? repository_resolve(repository, name) : NULL;
    if (revision->commit) {
        revision->branch = ci_branch_of(revision->commit);
        return copy_ancestry(project, repository, revision->commit, error);
    }
    g_autoptr(Commit) known = NULL;
    if (!store_find_commit(project->store, name, &known, error))
        return false;
    if (!known)
        warn_of_label(name, cause, observer);
    return resolve_label(revision, project, name, error);
}

/* The watch starts first, so that no change falls between it and the rest. */
static bool resolve_checkout(SourceRevision *revision, Project *project, Repository *repository,
                             GError **error) {
    g_autofree char *store = project_real_store_path(project);
    if (repository_top(repository)) {
        revision->watch = checkout_watch_new(repository_top(repository), store, error);
        if (!revision->watch)
            return false;
    }
    revision->commit = repository_resolve(repository, "HEAD");
    if (!revision->commit)
        return error_set(error, "the repository has no commit yet. Make one, " NO_COMMIT_ADVICE);
    if (!project_diff(project, repository, &revision->diff, error))
        return false;
    revision->branch = repository_branch(repository);
    if (!revision->branch)
        revision->branch = ci_branch_of(revision->commit);
    if (revision->diff)
        revision->source = SOURCE_DIRTY;
    return copy_ancestry(project, repository, revision->commit, error);
}

/* Whether the folder has the same path within `repository` as the config has within the project's
 * own checkout. */
static bool corresponds_to_config_folder(Project *project, Repository *repository,
                                         const char *folder) {
    const char *top = repository_top(repository);
    if (!top)
        return false;
    g_autofree char *within = project_path_in_checkout(project);
    g_autofree char *expected = g_canonicalize_filename(within ? within : ".", top);
    g_autofree char *real = realpath(folder, NULL);
    return g_strcmp0(real, expected) == 0;
}

/* Just lying inside a checkout does not make a folder a build of its HEAD: two build folders in one
 * checkout, given as the two sides, are hardly of the same commit. */
static bool resolve_prebuilt(SourceRevision *revision, Project *project, const char *folder,
                             GError **error) {
    g_autoptr(Repository) repository = repository_open(folder, NULL);
    if (repository && corresponds_to_config_folder(project, repository, folder))
        return resolve_checkout(revision, project, repository, error);
    g_autofree char *shortened = files_shorten(folder);
    g_autofree char *label = g_filename_display_name(shortened);
    return resolve_label(revision, project, label, error);
}

bool source_revision_resolve(SourceRevision *revision, Project *project, const Target *target,
                             const Observer *observer, GError **error) {
    /* bstore can vouch for a commit only if it builds that commit, or the checkout, itself. */
    bool is_asserted = target->folder || (target->name && target->kind != TARGET_COMMIT);
    revision->source = is_asserted ? SOURCE_ASSERTED : SOURCE_VERIFIED;
    if (target->name)
        return resolve_named(revision, project, target->name, observer, error);
    if (target->folder)
        return resolve_prebuilt(revision, project, target->folder, error);

    g_autoptr(GError) cause = NULL;
    Repository *repository = project_repository(project, &cause);
    if (repository)
        return resolve_checkout(revision, project, repository, error);
    const char *advice = target->kind == TARGET_COPY
                             ? "name two trees with --base-dir and --head-dir"
                             : NO_COMMIT_ADVICE;
    text_replace(&cause->message,
                 g_strconcat(cause->message, ". Results are filed under a commit: ", advice, NULL));
    return error_propagate(error, &cause);
}

bool source_revision_is_checkout(const SourceRevision *revision, Project *project) {
    Repository *repository = project_repository(project, NULL);
    g_autofree char *head = repository ? repository_resolve(repository, "HEAD") : NULL,
                    *diff = NULL;
    return g_strcmp0(head, revision->commit) == 0 &&
           project_diff(project, repository, &diff, NULL) && g_strcmp0(diff, revision->diff) == 0;
}

char *source_revision_find_change(const SourceRevision *revision, Project *project) {
    g_autofree char *written =
        revision->watch ? checkout_watch_find_change(revision->watch, true) : NULL;
    if (written && source_revision_is_checkout(revision, project))
        return checkout_watch_find_change(revision->watch, false);
    return g_steal_pointer(&written);
}

char *source_revision_unknown_diff(void) {
    g_autofree char *unique = g_uuid_string_random();
    return sha256_of_text(unique);
}

void source_revision_clear(SourceRevision *revision) {
    g_clear_pointer(&revision->watch, checkout_watch_free);
    g_free(revision->commit);
    g_free(revision->diff);
    g_free(revision->branch);
}
