#include "suite/build.h"

#include "base/text.h"
#include "host/git_tool.h"
#include "host/interrupt.h"
#include "kinds/kind_table.h"
#include "suite/checkout.h"
#include "suite/overlay.h"
#include "suite/python_install.h"

static bool install_in_prefix(Build *build, const Observer *observer, GError **error) {
    const PythonInstall install = {.prefix = build->prefix,
                                   .tree = build->cache_dir,
                                   .title = build->title,
                                   .observer = observer};
    python_prefix_activate(build->prefix, &build->suite->env);
    if (python_install(&install, &build->suite->env, error))
        return true;
    g_prefix_error(error, "the build of environment %s failed: ", build->prefix->spec->name);
    return false;
}

static bool make_suite(Build *build, const Target *target, const Observer *observer,
                       GError **error) {
    const char *environment = build->suite->environment->name;
    g_autofree char *title =
        build->title ? g_strdup_printf("%s, %s", build->title, environment) : g_strdup(environment);
    if (build->prefix && !install_in_prefix(build, observer, error))
        return false;
    if (build->was_built && !suite_build(build->suite, title, observer, error))
        return false;
    return suite_list(build->suite, target->is_past, observer, error);
}

/* Once the working tree has been copied, the user may change it freely. */
static bool end_watch_of_copy(SourceRevision *revision, Project *project, GError **error) {
    g_autofree char *changed = source_revision_find_change(revision, project);
    g_clear_pointer(&revision->watch, checkout_watch_free);
    return !changed ||
           error_set(error, "%s changed while the working tree was being copied; try again",
                     changed);
}

static bool build_in_worktree(Build *build, Project *project, const Target *target,
                              const Environment *environment, const Observer *observer,
                              GError **error) {
    if (entries_lack_install(project->config))
        return error_set(
            error,
            "with an existing interpreter, nothing would install a revision for the Python "
            "suite of %s. Let bstore make an environment (\"python_environments\", or asv's "
            "\"environment_type\", and no --python PATH or -E existing), or add \"build\" lines. "
            "For a revision that you have installed yourself, use: bstore run --commit REV",
            project->config->origin);
    build->title = target_label(target);

    /* Untracked files leave a tree clean, but a Python build would pack those that are modules. */
    const SourceRevision *revision = &build->source_revision;
    const Target commit = {.kind = TARGET_COMMIT, .name = revision->commit};
    bool is_exactly_commit = environment->python && revision->commit && !revision->diff;
    build->cache_dir =
        checkout_claim(project, is_exactly_commit ? &commit : target, environment, error);
    if (!build->cache_dir)
        return false;
    if (!end_watch_of_copy(&build->source_revision, project, error))
        return false;
    if (environment->python) {
        build->prefix = python_prefix_claim(project, environment->python, observer, error);
        if (!build->prefix)
            return false;
    }
    g_autofree char *directory = checkout_directory(project, build->cache_dir);
    build->suite = suite_new(project->config, environment, directory);
    g_autoptr(GError) cause = NULL;
    if (!make_suite(build, target, observer, &cause)) {
        if (interrupt_requested())
            return error_set(error, "interrupted");
        g_autofree char *advice =
            build->prefix ? NULL : overlay_advice(build->suite, cause->message);
        g_autofree char *failure = g_strjoin("\n", cause->message, advice, NULL);
        build->failure = g_utf8_make_valid(failure, -1);
        return true;
    }
    cache_dir_keep(build->cache_dir);
    checkout_link_inputs(build->suite);
    return checkout_check_programs(project, build->cache_dir, build->suite, error);
}

static void warn_of_other_commit(Project *project, const char *commit, const Observer *observer) {
    Repository *repository = commit ? project_repository(project, NULL) : NULL;
    g_autofree char *named = repository ? repository_resolve(repository, commit) : NULL;
    g_autofree char *head = named ? repository_resolve(repository, "HEAD") : NULL;
    if (head && !g_str_equal(head, named))
        observer->warn("this builds the checkout, which is at %.7s, and files it under %.7s. To "
                       "build that commit instead, use: bstore run %.7s",
                       head, named, named);
}

/* For the user's checkout, or a folder that is built already. */
static bool build_in_place(Build *build, Project *project, const Target *target,
                           const Environment *environment, const Observer *observer,
                           GError **error) {
    if (build->was_built && *environment->build && target->name)
        warn_of_other_commit(project, build->source_revision.commit, observer);
    build->suite = suite_new(project->config, environment,
                             target->folder ? target->folder : project->config->directory);
    if (make_suite(build, target, observer, error))
        return true;
    if (target->folder)
        g_prefix_error(error, "in %s: ", target->folder);
    return false;
}

static GStrv list_changed_files(const Build *build) {
    g_assert(build->suite);
    return git_tool_list(build->suite->env.directory, NULL,
                         ARGUMENTS("diff", "-z", "--name-only", "HEAD", "--"), NULL);
}

/* Whether all that has changed in the checkout is what the build changed in the worktree too. */
static bool are_changes_of_build(Project *project, const Build *in_place, const Build *apart) {
    g_autofree char *head = repository_resolve(project->repository, "HEAD");
    g_auto(GStrv) here = list_changed_files(in_place), there = list_changed_files(apart);
    bool are_its_own = here && there && g_strcmp0(head, in_place->source_revision.commit) == 0;
    for (char **name = here; are_its_own && *name; name++)
        are_its_own = g_strv_contains((const char *const *)there, *name);
    return are_its_own;
}

/* The build of a checkout that has changed meanwhile may be of any code. A commit can be built
 * again where nothing changes it, which also shows whether the build rewrites those files itself.
 * The first build is then the better one, since it has the untracked files. If the second fails, as
 * it may without those, the run finds the checkout changed. It takes `taken`. */
static Build *build_commit_apart(Project *project, Build *taken, const char *changed,
                                 const Observer *observer, GError **error) {
    g_autoptr(Build) in_place = taken;
    const SourceRevision *revision = &in_place->source_revision;
    observer->warn("%s changed during the build, so commit %.7s is built again in a worktree. If "
                   "the build itself writes that file, save the time by not tracking it",
                   changed, revision->commit);
    const Target commit = {.kind = TARGET_COMMIT, .name = revision->commit};
    g_autoptr(Build) apart =
        build_make(project, &commit, in_place->suite->environment, false, observer, error);
    if (!apart)
        return NULL;
    if (apart->failure)
        return g_steal_pointer(&in_place);
    if (are_changes_of_build(project, in_place, apart)) {
        checkout_watch_restart(revision->watch);
        return g_steal_pointer(&in_place);
    }
    text_replace(&apart->source_revision.branch, g_strdup(revision->branch));
    return g_steal_pointer(&apart);
}

/* A file that was written and is as it was may have been different while it was compiled. Or the
 * build writes it, and then does so again. */
static bool build_again(Build *build, Project *project, const char *changed,
                        const Observer *observer, GError **error) {
    observer->say("%s was written during the build, so that is run once more.", changed);
    const Environment *environment = build->suite->environment;
    g_clear_pointer(&build->suite, suite_free);
    if (!build_in_place(build, project, &(Target){.kind = TARGET_CHECKOUT}, environment, observer,
                        error))
        return false;
    if (source_revision_is_checkout(&build->source_revision, project))
        checkout_watch_restart(build->source_revision.watch);
    return true;
}

/* The hash is taken after the build, so that the build's own files count in every run alike. */
static bool renew_diff(SourceRevision *revision, Project *project, GError **error) {
    char *diff = NULL;
    if (!project_diff(project, project->repository, &diff, error))
        return false;
    if (diff)
        text_replace(&revision->diff, diff);
    return true;
}

/* Takes a build of the user's checkout, and returns one whose revision is true. A dirty tree that
 * has changed is left to the run, which notices that at its end. */
static Build *confirm_checkout(Project *project, Build *taken, const Observer *observer,
                               GError **error) {
    g_autoptr(Build) build = taken;
    SourceRevision *revision = &build->source_revision;
    g_autofree char *changed = source_revision_find_change(revision, project);
    bool is_sound = true;
    if (changed && source_revision_is_checkout(revision, project))
        is_sound = build_again(build, project, changed, observer, error);
    else if (changed && !revision->diff)
        return build_commit_apart(project, g_steal_pointer(&build), changed, observer, error);
    else if (!changed && revision->diff)
        is_sound = renew_diff(revision, project, error);
    return is_sound ? g_steal_pointer(&build) : NULL;
}

/* No Python build may write into the checkout. And where the code is in another repository, the
 * config's folder does not have it. */
static bool needs_copy(Project *project, const Environment *environment) {
    if (environment->python)
        return true;
    if (!project->config->repo || !*environment->build)
        return false;
    g_autofree char *within = project_path_in_checkout(project);
    return !within;
}

Build *build_make(Project *project, const Target *target, const Environment *environment,
                  bool no_build, const Observer *observer, GError **error) {
    const Target copy = {.kind = TARGET_COPY};
    if (target->kind == TARGET_CHECKOUT && !target->name && !no_build &&
        needs_copy(project, environment))
        target = &copy;
    g_autoptr(Build) build = g_new0(Build, 1);
    build->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (project->store &&
        !source_revision_resolve(&build->source_revision, project, target, observer, error))
        return NULL;

    bool needs_worktree = target->kind == TARGET_COMMIT || target->kind == TARGET_COPY;
    build->was_built = needs_worktree || (target->kind == TARGET_CHECKOUT && !no_build);
    bool is_made = needs_worktree
                       ? build_in_worktree(build, project, target, environment, observer, error)
                       : build_in_place(build, project, target, environment, observer, error);
    if (!is_made)
        return NULL;
    if (target->kind == TARGET_CHECKOUT && build->was_built && *environment->build)
        return confirm_checkout(project, g_steal_pointer(&build), observer, error);
    return g_steal_pointer(&build);
}

void build_free(Build *build) {
    source_revision_clear(&build->source_revision);
    g_clear_pointer(&build->suite, suite_free);
    g_free(build->title);
    g_free(build->failure);
    g_hash_table_unref(build->hashes);
    g_clear_pointer(&build->cache_dir, cache_dir_free);
    g_clear_pointer(&build->prefix, python_prefix_free);
    g_free(build);
}
