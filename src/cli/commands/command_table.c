#include "cli/commands/command_table.h"

#include "base/text.h"
#include "cli/options/asv_compat.h"
#include "cli/options/option_table.h"

extern const Command INIT_COMMAND, DEVICES_COMMAND, MACHINE_COMMAND, CHECK_COMMAND, RUN_COMMAND,
    SHOW_COMMAND, HISTORY_COMMAND, COMPARE_COMMAND, CONTINUOUS_COMMAND, GATE_COMMAND,
    BASELINE_COMMAND, CALIBRATE_COMMAND, REGRESSIONS_COMMAND, FIND_COMMAND, EXPLAIN_COMMAND,
    PROFILE_COMMAND, EXEC_COMMAND, BUILD_COMMAND, COLLECT_COMMAND, IMPORT_COMMAND, EXPORT_COMMAND,
    MERGE_COMMAND, VERIFY_COMMAND, RM_COMMAND, RENAME_COMMAND, PRUNE_COMMAND, PUBLISH_COMMAND,
    GH_PAGES_COMMAND, PREVIEW_COMMAND;

const Command *const COMMANDS[] = {
    &INIT_COMMAND,        &DEVICES_COMMAND,  &MACHINE_COMMAND,
    &CHECK_COMMAND,       &RUN_COMMAND,      &SHOW_COMMAND,
    &HISTORY_COMMAND,     &COMPARE_COMMAND,  &CONTINUOUS_COMMAND,
    &GATE_COMMAND,        &BASELINE_COMMAND, &CALIBRATE_COMMAND,
    &REGRESSIONS_COMMAND, &FIND_COMMAND,     &EXPLAIN_COMMAND,
    &PROFILE_COMMAND,     &EXEC_COMMAND,     &BUILD_COMMAND,
    &COLLECT_COMMAND,     &IMPORT_COMMAND,   &EXPORT_COMMAND,
    &MERGE_COMMAND,       &VERIFY_COMMAND,   &RM_COMMAND,
    &RENAME_COMMAND,      &PRUNE_COMMAND,    &PUBLISH_COMMAND,
    &GH_PAGES_COMMAND,    &PREVIEW_COMMAND,  NULL,
};

void commands_print_overview(FILE *stream) {
    fputs(
        "Usage: bstore COMMAND [OPTION...]\n\n"
        "Measures benchmarks, keeps every result, and says whether a revision is really slower.\n\n"
        "Commands:\n",
        stream);
    for (gsize i = 0; COMMANDS[i]; i++)
        fprintf(stream, "  %-11s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`bstore COMMAND --help` gives its options and examples.\n", stream);
}

void command_print_help(const Command *command) {
    printf("Usage: bstore %s [OPTION...]%s%s\n\n%s\n\nOptions:\n", command->name,
           command->arguments ? " " : "", command->arguments ? command->arguments : "",
           command->description);
    g_autofree Option *options = option_list(command->name, command->options);
    for (const Option *option = options; option->name; option++) {
        g_autofree char *usage = g_strjoin(" ", option->name, option->value, NULL);
        if (option->letter)
            printf("  -%c, ", option->letter);
        else
            printf("      ");
        printf("--%-19s %s\n", usage, option->help);
    }
    printf("\nExamples:\n%s", command->examples);
}

const Command *command_find(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(COMMANDS)] = {0};
    for (gsize i = 0; COMMANDS[i]; i++) {
        if (g_str_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
        names[i] = COMMANDS[i]->name;
    }
    g_autofree char *suggestion = text_suggest(names, name);
    if (*name == '-')
        error_set(error, "options follow the command: put %s after it", name);
    else
        error_set(error, "unknown command \"%s\"; %s", name,
                  asv_advice(name) ? asv_advice(name) : suggestion);
    return NULL;
}
