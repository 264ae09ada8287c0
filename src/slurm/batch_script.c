#include "slurm/batch_script.h"

#include "slurm/commands.h"

/* sbatch reads these lines itself: it knows quotes, and no shell sees them. */
static bool append_directives(GString *script, const SlurmOptions *slurm_options, GError **error) {
    g_auto(GStrv) options = slurm_options_arguments(slurm_options);
    for (char **option = options; *option; option++) {
        if (!g_regex_match_simple("^--[^\"\\\\[:cntrl:]]+\\z", *option, 0, 0))
            return error_set(error,
                             "cannot pass %s to sbatch; write it as --NAME=VALUE, without double "
                             "quotes, backslashes or line breaks",
                             *option);
        g_string_append_printf(script, "#SBATCH \"%s\"\n", *option);
    }
    return true;
}

/* Takes the value. */
static void append_variable(GString *script, const char *name, char *value) {
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(script, "%s=%s\n", name, quoted);
    g_free(value);
}

char *batch_script(const Config *config, const char *spool_folder, NewTask *const *tasks,
                   guint count, GError **error) {
    g_autoptr(GString) script = g_string_new("#!/bin/sh\n#SBATCH --job-name=" SLURM_JOB_NAME
                                             "\n#SBATCH --output=%A_%a.log\n");
    g_string_append_printf(script, "#SBATCH --array=0-%u\n", count - 1);
    if (!append_directives(script, &config->slurm_options, error))
        return NULL;
    append_variable(script, "bstore", g_file_read_link("/proc/self/exe", NULL));
    append_variable(script, "folder", g_get_current_dir());
    append_variable(script, "config", g_canonicalize_filename(config->origin, NULL));
    append_variable(script, "spool", g_canonicalize_filename(spool_folder, NULL));
    g_string_append(
        script,
        "\ntask() {\n"
        "    key=$1\n"
        "    shift\n"
        "    cd \"$folder\" && \"$bstore\" \"$@\" --config=\"$config\" "
        "--receipts=\"$spool/$key.jsonl\"\n"
        "    status=$?\n"
        "    echo $status >\"$spool/$key.part\" && mv \"$spool/$key.part\" \"$spool/$key.exit\"\n"
        "    exit $status\n"
        "}\n\ncase $SLURM_ARRAY_TASK_ID in\n");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(script, "%u) task %s %s ;;\n", i, tasks[i]->key,
                               tasks[i]->arguments);
    return g_strconcat(script->str, "esac\n", NULL);
}
