/* The table of commands, and the help that follows from it. */
#pragma once

#include "cli/commands/command.h"

#include <stdio.h>

/* In the order of the overview, and followed by NULL. */
extern const Command *const COMMANDS[];

/* Lends the command of this name. The error for any other word suggests what was meant. */
const Command *command_find(const char *name, GError **error);

/* Prints the list of commands, for `bstore --help`. */
void commands_print_overview(FILE *stream);

/* Prints a command's usage, options and examples on stdout. */
void command_print_help(const Command *command);
