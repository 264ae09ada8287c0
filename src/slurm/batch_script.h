/* Writes the batch script of one job array. Each of its tasks runs bstore with its own arguments,
 * and leaves its receipts and its exit status in the spool. */
#pragma once

#include "config/config.h"

/* A task that is yet to be submitted. */
typedef struct {
    char *key;       /* a hash of the config and the arguments, which names the task's files */
    char *title;     /* for people */
    char *arguments; /* bstore's, quoted for the shell */
} NewTask;

/* Returns the script for `count` tasks. It fails for an option that sbatch could misread. */
char *batch_script(const Config *config, const char *spool_folder, NewTask *const *tasks,
                   guint count, GError **error);

/* Returns the options of that script's #SBATCH lines. They must be on sbatch's command line too,
 * since an exported variable such as SBATCH_PARTITION overrules the script, but not that. */
GStrv batch_script_options(const Config *config, const char *spool_folder, guint count);
