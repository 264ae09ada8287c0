/* `bstore preview`: replaces this process with the server in publish/preview_main.c. That is a
 * program of its own, so that no other command has to load its libraries. */
#include "cli/commands/command.h"
#include "host/files.h"
#include "project/project.h"
#include "publish/site.h"

#include <unistd.h>

static int cmd_preview(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project)
        return EXIT_CANNOT;
    g_autofree char *folder = site_folder(project, options->output);
    g_autofree char *page = g_build_filename(folder, SITE_PAGE, NULL);
    if (!g_file_test(page, G_FILE_TEST_EXISTS)) {
        error_set(error,
                  "there is no site in %s; write one with `bstore publish`, or name its folder "
                  "with --output",
                  folder);
        return EXIT_CANNOT;
    }
    g_autofree char *helpers = files_part_folder(PART_HELPERS);
    g_autofree char *server = g_build_filename(helpers, "bstore-preview", NULL);
    g_autofree char *port = g_strdup_printf("%u", options->port);
    execl(server, server, folder, port, NULL);
    error_set_errno(error, "start", server);
    return EXIT_CANNOT;
}

const Command PREVIEW_COMMAND = {
    .name = "preview",
    .summary = "serve the published site to this machine",
    .description =
        "Serves the site on 127.0.0.1 until it is interrupted. Publishing again shows at the\n"
        "next reload.",
    .options = "output port config",
    .examples = "  bstore preview\n"
                "  bstore preview --output public --port 8000\n",
    .run = cmd_preview,
};
