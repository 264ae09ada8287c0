/* `bstore publish` and `bstore gh-pages`: write the site, and print the address at which to open
 * it. */
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "compare/compare.h"
#include "history/search_starts.h"
#include "model/commit.h"
#include "project/project.h"
#include "project/revision_results.h"
#include "publish/site.h"
#include "publish/site_branch.h"

#include <stdio.h>

/* Returns the full names of the two revisions of --compare. It makes the comparison, although the
 * site will make its own, so that revisions that cannot be compared are refused here. */
static GStrv resolve_compared(Project *project, const Options *options, GError **error) {
    char **revisions = options->arguments;
    g_autoptr(Comparison) comparison =
        compare_recorded(project, revisions[0], revisions[1], &options->view, error);
    if (!comparison)
        return NULL;
    const RevisionResults *old = comparison->old, *new = comparison->new;
    GStrv names = g_new0(char *, 3);
    names[0] = revision_name(old->commit->hash, old->diff);
    names[1] = revision_name(new->commit->hash, new->diff);
    return names;
}

static void print_address(const char *folder, const char *view) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *page = g_build_filename(absolute, SITE_PAGE, NULL);
    g_autofree char *address = g_filename_to_uri(page, NULL, NULL);
    printf("Open %s%s\n", address, view);
}

static bool commit_site(Project *project, const char *folder, const SiteBranch *branch,
                        GError **error) {
    bool is_new = false;
    g_autofree char *tip = site_branch_commit(project, folder, branch, &is_new, error);
    if (!tip)
        return false;
    g_autofree char *hash = commit_abbreviate(tip);
    printf(is_new ? "Committed the site to %s as %s%s.\n" : "%s has this site already, at %s%s.\n",
           branch->name, hash, branch->pushes ? ", and origin has it too" : "");
    return true;
}

static int publish(const Options *options, const SiteBranch *branch, GError **error) {
    if (g_strv_length(options->arguments) != (options->compare ? 2 : 0)) {
        error_set(error, "name two revisions, as in: bstore publish --compare OLD NEW");
        return EXIT_CANNOT;
    }
    if (options->push && !options->to_branch) {
        error_set(error,
                  "--push needs a branch, as in: bstore publish --to-branch gh-pages --push");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;
    project_warn_of_unused_keys(project, &TERMINAL);
    warn_of_unknown_first_commits(project, &TERMINAL);
    if (branch->name && !site_branch_check(project, branch, error))
        return EXIT_CANNOT;
    g_auto(GStrv) compared = NULL;
    if (options->compare) {
        compared = resolve_compared(project, options, error);
        if (!compared)
            return EXIT_CANNOT;
    }

    g_autofree char *folder = site_folder(project, options->output);
    const SiteOptions site = {.folder = folder,
                              .redact = options->redact,
                              .keeps_all_samples = options->all_samples,
                              .compared = compared};
    if (!site_publish(project, &site, error))
        return EXIT_CANNOT;
    if (branch->name && !commit_site(project, folder, branch, error))
        return EXIT_CANNOT;
    print_address(folder, compared ? "#/compare" : "");
    return EXIT_SUCCESS;
}

static int cmd_publish(const Options *options, GError **error) {
    return publish(options, &(SiteBranch){.name = options->to_branch, .pushes = options->push},
                   error);
}

static int cmd_gh_pages(const Options *options, GError **error) {
    return publish(options, &(SiteBranch){.name = "gh-pages", .pushes = !options->no_push}, error);
}

const Command PUBLISH_COMMAND = {
    .name = "publish",
    .summary = "write the history as a site that opens from disk or any web host",
    .arguments = "[--compare OLD NEW]",
    .max_arguments = 2,
    .description =
        "Writes the dashboard, by default in .bstore/html. The old site stays whole until the\n"
        "new one is. Only files that changed are rewritten, and files that bstore did not\n"
        "write are left alone.",
    .options =
        "output redact all-samples to-branch push compare threshold count-threshold config store",
    .examples = "  bstore publish\n"
                "  bstore publish --output public --redact --compare v2.0 main\n"
                "  bstore publish --to-branch gh-pages --push\n",
    .run = cmd_publish,
};

const Command GH_PAGES_COMMAND = {
    .name = "gh-pages",
    .summary = "publish to the branch gh-pages and push it, as asv does",
    .description = "The same as `bstore publish --to-branch gh-pages --push`.",
    .options = "no-push output redact all-samples config store",
    .examples = "  bstore gh-pages\n"
                "  bstore gh-pages --no-push\n",
    .run = cmd_gh_pages,
};
