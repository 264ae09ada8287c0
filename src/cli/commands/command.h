/* The commands. Each has a file, which gives its help, its options and its work. */
#pragma once

#include "base/exit_status.h"
#include "cli/options/options.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const char *summary;
    const char *arguments; /* as the usage line shows them */
    guint least_arguments, most_arguments;
    const char *description;
    const char *options; /* their names, with a space between them */
    const char *examples;
    int (*run)(const Options *options, GError **error);
} Command;

extern const Command INIT_COMMAND, DEVICES_COMMAND, MACHINE_COMMAND, CHECK_COMMAND, RUN_COMMAND,
    SHOW_COMMAND, COMPARE_COMMAND, CONTINUOUS_COMMAND, GATE_COMMAND, BASELINE_COMMAND,
    CALIBRATE_COMMAND, REGRESSIONS_COMMAND, FIND_COMMAND, COLLECT_COMMAND, PREVIEW_COMMAND,
    IMPORT_COMMAND, EXPORT_COMMAND, MERGE_COMMAND, VERIFY_COMMAND, RM_COMMAND, RENAME_COMMAND,
    PUBLISH_COMMAND;

/* In the order of the overview; ends with NULL. */
extern const Command *const COMMANDS[];

const Command *command_find(const char *name, GError **error);
void command_print_help(const Command *command);
void commands_print_overview(FILE *stream);
