#include "suite/build.h"

#include "host/interrupt.h"
#include "kinds/kind_table.h"
#include "suite/checkout.h"

static bool make_suite(Build *build, const Target *target, const Observer *observer,
                       GError **error) {
    const char *environment = build->suite->environment->name;
    g_autofree char *title =
        build->title ? g_strdup_printf("%s, %s", build->title, environment) : g_strdup(environment);
    if (build->was_built && !suite_build(build->suite, title, observer, error))
        return false;
    return suite_list(build->suite, target->is_past, observer, error);
}

static bool build_in_worktree(Build *build, Project *project, const Target *target,
                              const Environment *environment, const Observer *observer,
                              GError **error) {
    if (entries_lack_install(project->config))
        return error_set(error,
                         "%s has no \"build\" lines that would install a revision for its Python "
                         "suite. Add them in " CONFIG_NAME
                         ", or install one yourself and use: bstore run --commit REV",
                         project->config->origin);
    build->title = target->name ? commit_abbreviate(target->name) : g_strdup("the working tree");

    build->cache_dir = checkout_claim(project, target, environment, error);
    if (!build->cache_dir)
        return false;
    g_autofree char *directory = checkout_directory(project, build->cache_dir);
    build->suite = suite_new(project->config, environment, directory);
    g_autoptr(GError) cause = NULL;
    if (!make_suite(build, target, observer, &cause)) {
        if (interrupt_requested())
            return error_set(error, "interrupted");
        build->failure = g_utf8_make_valid(cause->message, -1);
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

Build *build_make(Project *project, const Target *target, const Environment *environment,
                  bool no_build, const Observer *observer, GError **error) {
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
    return is_made ? g_steal_pointer(&build) : NULL;
}

void build_free(Build *build) {
    source_revision_clear(&build->source_revision);
    g_clear_pointer(&build->suite, suite_free);
    g_free(build->title);
    g_free(build->failure);
    g_hash_table_unref(build->hashes);
    g_clear_pointer(&build->cache_dir, cache_dir_free);
    g_free(build);
}
