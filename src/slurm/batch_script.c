#include "slurm/batch_script.h"

#include "device/allocation.h"
#include "slurm/commands.h"
#include "slurm/task.h"

/* The options on which the spool relies to find the tasks and their logs. */
static GStrv own_options(guint count) {
    g_autofree char *array = g_strdup_printf("--array=0-%u", count - 1);
    return g_strdupv((char *[]){"--output=%A_%a.log", "--error=%A_%a.log", array, NULL});
}

/* Of two values of one option, sbatch takes the later. */
GStrv batch_script_options(const Config *config, const char *spool_folder, guint count) {
    g_auto(GStrv) own = own_options(count);
    g_auto(GStrv) chosen = slurm_options_arguments(&config->slurm_options);
    g_autofree char *folder = g_canonicalize_filename(spool_folder, NULL);
    g_autofree char *chdir = g_strconcat("--chdir=", folder, NULL);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_strv_builder_add(options, "--job-name=" SLURM_JOB_NAME);
    g_strv_builder_addv(options, (const char **)chosen);
    g_strv_builder_addv(options, (const char **)own);
    g_strv_builder_add(options, chdir);
    return g_strv_builder_end(options);
}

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
    g_autoptr(GString) script = g_string_new("#!/bin/sh\n#SBATCH --job-name=" SLURM_JOB_NAME "\n");
    if (!append_directives(script, &config->slurm_options, error))
        return NULL;
    g_auto(GStrv) own = own_options(count);
    for (char **option = own; *option; option++)
        g_string_append_printf(script, "#SBATCH %s\n", *option);
    g_string_append_printf(script, "export " EXCLUSIVE_VARIABLE "=%d\n",
                           slurm_options_are_exclusive(&config->slurm_options));
    append_variable(script, "bstore", g_file_read_link("/proc/self/exe", NULL));
    append_variable(script, "folder", g_get_current_dir());
    append_variable(script, "config", g_canonicalize_filename(config->origin, NULL));
    append_variable(script, "spool", g_canonicalize_filename(spool_folder, NULL));
    g_string_append(script, "\ntask() {\n"
                            "    key=$1\n"
                            "    shift\n"
                            "    echo '" TASK_START_LINE "'\n"
                            "    rm -f \"$spool/$key.exit\" \"$spool/$key.jsonl\"\n"
                            "    cd \"$folder\" && \"$bstore\" \"$@\" --config=\"$config\" "
                            "--receipts=\"$spool/$key.jsonl\"\n"
                            "    status=$?\n"
                            "    echo $status >\"$spool/$key.part\"\n"
                            "    [ ! -e \"$spool/$key.jsonl\" ] || echo " TASK_RECEIPTS_LINE
                            " >>\"$spool/$key.part\"\n"
                            "    mv \"$spool/$key.part\" \"$spool/$key.exit\"\n"
                            "    exit $status\n"
                            "}\n\ncase $SLURM_ARRAY_TASK_ID in\n");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(script, "%u) task %s %s ;;\n", i, tasks[i]->key,
                               tasks[i]->arguments);
    return g_strconcat(script->str, "esac\n", NULL);
}
