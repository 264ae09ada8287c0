/* A line of "build_command", "install_command" or "uninstall_command", in asv's syntax.
 *
 * No shell runs it. It is split into words as a shell would, and only then are placeholders such as
 * {build_dir} filled in, so a path with spaces stays one word. Before the program there may be
 * words of the forms NAME=value, in-dir=FOLDER and return-code=any or return-code=0,1. */
#pragma once

#include "base/common.h"

/* It owns its members. */
typedef struct {
    GStrv argv;
    GStrv variables;    /* each is "NAME=value" */
    char *directory;    /* or NULL */
    GStrv return_codes; /* the exit statuses that count as success, as texts; or just "any" */
} PythonCommand;

void python_command_clear(PythonCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PythonCommand, python_command_clear)

/* Fills in `command`, which must be all zero. `placeholders` has an element "name=value" for each
 * that has a value now. It is an error for the line to use another. */
bool python_command_parse(const char *line, char *const *placeholders, PythonCommand *command,
                          GError **error);

/* Whether the line could be parsed if every placeholder had a value. */
bool python_command_check(const char *line, GError **error);

/* Whether this exit status counts as the command's success. */
bool python_command_accepts(const PythonCommand *command, int status);
