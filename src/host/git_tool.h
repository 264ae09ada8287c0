/* Runs the git program.
 *
 * git runs in `folder`, with hooks turned off. `arguments` are the words after "git", followed by
 * NULL. It is an error if git cannot be started or exits with a failure, and the message then holds
 * what git said. */
#pragma once

#include "base/common.h"

/* Makes a list of its arguments, followed by NULL, that lasts to the end of the enclosing block. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The assignments that keep a partial clone from fetching the objects that it lacks. An older git
 * does not know the first, so it tries, and fails at the second. */
#define GIT_OFFLINE "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"

/* Removes variables such as GIT_DIR from an environment. git sets them for its hooks, and they
 * would point any git that a hook starts at the user's checkout. It takes `variables`, and returns
 * the new list. */
GStrv git_tool_isolate(GStrv variables);

/* Returns what git printed, without its last newline. The caller frees it. `assignments` are
 * further variables of the form "NAME=value", or NULL. */
char *git_tool_output(const char *folder, const char *const *assignments,
                      const char *const *arguments, GError **error);

/* Runs git for its effect, and discards what it printed. */
bool git_tool_run(const char *folder, const char *const *arguments, GError **error);

/* Runs git with arguments such as -z that end each record with a NUL, and returns the records that
 * it printed. The caller frees them. */
GStrv git_tool_list(const char *folder, const char *const *assignments,
                    const char *const *arguments, GError **error);

/* Starts git with the descriptor `channel` as its stdin and stdout. The caller waits for the
 * process. */
bool git_tool_start(const char *folder, const char *const *assignments,
                    const char *const *arguments, int channel, GPid *process);
