/* The one table of options, from which each command picks its own. */
#pragma once

#include "cli/options/option_values.h"

typedef struct {
    const char *name;
    const char *value; /* as help shows it; NULL for a flag */
    const char *help;
    OptionParse *parse;
    size_t offset; /* in Options */
    char letter;
} Option;

/* By its name or its letter. It must be there. */
const Option *option_find(const char *name);

/* Gives the options with these names, which have a space between them, and those that all commands
 * have. Their help is that of `command`. An empty one ends them. */
Option *option_list(const char *command, const char *names);
