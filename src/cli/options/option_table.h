/* The one table of options, from which each command picks its own. Help, the man page, the shell's
 * completion and the arguments of Slurm's tasks all follow from it. */
#pragma once

#include "cli/options/option_values.h"

typedef struct {
    const char *name;
    const char *value; /* as help shows it, in brackets if it may be left out; NULL for a flag */
    const char *help;
    OptionParse *parse;
    size_t offset; /* of its member in Options */
    char letter;   /* of its short form, or 0 */
    /* With --slurm, each option that was given is passed on to the tasks, unless it is marked so. A
     * local option concerns only the command that submits: its report, its store, or its choice of
     * tasks. The machine, the environments and the interpreter are local too, because tasks get
     * those in their resolved form. */
    bool is_local;
} Option;

/* Lends the option with this name or letter, which must be in the table. */
const Option *option_find(const char *name);

/* Lends a name that is the same for all options that set one member, such as --threshold and
 * --factor. */
const char *option_main_name(const Option *option);

/* Returns the options with these names, which have a space between them, and then those that every
 * command has. Each has the help that fits `command`. An empty option ends the array. */
Option *option_list(const char *command, const char *names);
