/* Reads a command's options and arguments from the command line. */
#pragma once

#include "cli/options/options.h"

/* `argv` is the whole command line, with the command's name second. `names` lists the options that
 * this command takes, with a space between them. */
Options *options_parse(char **argv, const char *names, GError **error);
