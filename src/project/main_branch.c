#include "project/main_branch.h"

const char *const USUAL_MAIN_BRANCHES[] = {"main", "master", "trunk", NULL};

char *main_branch_declared(Project *project) {
    if (project->config->main_branch)
        return g_strdup(project->config->main_branch);
    Repository *repository = project_repository(project, NULL);
    return repository ? repository_origin_branch(repository) : NULL;
}

static void add_tips(GPtrArray *tips, Repository *repository, const char *branch) {
    g_autofree char *remote_branch = g_strconcat("origin/", branch, NULL);
    char *local = repository_resolve(repository, branch);
    char *remote = repository_resolve(repository, remote_branch);
    if (local)
        g_ptr_array_add(tips, local);
    if (remote)
        g_ptr_array_add(tips, remote);
}

GPtrArray *branch_tips(Repository *repository, const char *branch) {
    GPtrArray *tips = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    add_tips(tips, repository, branch);
    return tips;
}

GPtrArray *main_branch_tips(Project *project) {
    GPtrArray *tips = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    Repository *repository = project_repository(project, NULL);
    if (!repository)
        return tips;

    g_autofree char *declared = main_branch_declared(project);
    if (declared) {
        add_tips(tips, repository, declared);
        return tips;
    }
    for (const char *const *usual = USUAL_MAIN_BRANCHES; *usual && tips->len == 0; usual++)
        add_tips(tips, repository, *usual);
    return tips;
}
