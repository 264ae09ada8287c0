#include "manage/rescue.h"

#include "base/text.h"
#include "formats/receipt.h"
#include "host/files.h"
#include "model/commit.h"
#include "store/store.h"

static char *import_command(const Project *project, const char *path) {
    /* A temporary store will be gone by the time that the user runs the command. */
    if (project->temp_folder)
        return text_command_line((const char *[]){"bstore", "import", path, NULL});
    g_autofree char *store = g_canonicalize_filename(project->store_path, NULL);
    return text_command_line((const char *[]){"bstore", "import", path, "--store", store, NULL});
}

bool rescue_receipts(const Project *project, const char *name, const char *receipts,
                     const Observer *observer) {
    g_autofree char *state = g_build_filename(project->config->directory, STATE_FOLDER, NULL);
    const char *const folders[] = {state, g_get_tmp_dir()};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_strdup_printf("%s/unstored-%s.jsonl", folders[i], name);
        g_autofree char *command = import_command(project, path);
        if (files_write(path, receipts, NULL)) {
            observer->warn(
                "the results could not be stored, and are saved as a receipt. Add them with: %s",
                command);
            return true;
        }
    }
    g_autofree char *command = import_command(project, "unstored.jsonl");
    observer->warn("the results could be neither stored nor saved. Copy each line below that "
                   "starts with { into unstored.jsonl, and add them with: %s",
                   command);
    observer->dump_receipts(receipts);
    return false;
}

bool rescue_run(const Project *project, const Run *run, const Observer *observer) {
    g_autoptr(GPtrArray) commits = commit_array_new();
    /* The store has just failed, so the receipt may have to do without the commit. */
    Commit *commit = store_commit_of_run(project->store, run, NULL);
    if (commit)
        g_ptr_array_add(commits, commit);
    g_autofree char *profiles = receipts_of_profiles(run, NULL);
    g_autofree char *line = receipt_of_run(run, commits);
    g_autofree char *receipt = g_strconcat(profiles, line, "\n", NULL);
    return rescue_receipts(project, run->id, receipt, observer);
}
