#include "cli/commands/command.h"
#include "publish/site.h"

#include <stdio.h>

static char *full_name(const RevisionResults *recorded) {
    return revision_name(recorded->commit->hash, recorded->diff);
}

static int cmd_publish(const Options *options, GError **error) {
    char **revisions = options->arguments;
    if (g_strv_length(revisions) != (options->compare ? 2 : 0)) {
        error_set(error, "name two revisions, as in: bstore publish --compare OLD NEW");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;
    g_autoptr(Comparison) comparison =
        options->compare
            ? compare_recorded(project, revisions[0], revisions[1], &options->view, error)
            : NULL;
    if (options->compare && !comparison)
        return EXIT_CANNOT;

    g_autofree char *old = comparison ? full_name(comparison->old) : NULL,
                    *new = comparison ? full_name(comparison->new) : NULL;
    g_autofree char *folder =
        options->output ? g_strdup(options->output) : project_state_path(project, SITE_FOLDER);
    if (!site_publish(project,
                      &(Site){.folder = folder,
                              .redacts = options->redact,
                              .compared = (char *[]){old, new, NULL}},
                      error))
        return EXIT_CANNOT;

    g_autofree char *top = g_canonicalize_filename(folder, NULL);
    g_autofree char *page = g_build_filename(top, SITE_PAGE, NULL);
    g_autofree char *address = g_filename_to_uri(page, NULL, NULL);
    printf("Open %s%s\n", address, comparison ? "#/compare" : "");
    return EXIT_SUCCESS;
}

const Command PUBLISH_COMMAND = {
    .name = "publish",
    .summary = "write the history as a site that opens from disk or any web host",
    .arguments = "[--compare OLD NEW]",
    .most_arguments = 2,
    .description =
        "Writes the dashboard, by default in .bstore/html. The old site stays whole until the\n"
        "new one is. Only files that changed are rewritten, and files that bstore did not\n"
        "write are left alone.",
    .options = "output redact compare threshold config store",
    .examples = "  bstore publish\n"
                "  bstore publish --output public --redact --compare v2.0 main\n",
    .run = cmd_publish,
};
