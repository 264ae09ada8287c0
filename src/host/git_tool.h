/* Runs the git program, for what libgit2 does not do in shallow, partial and nested clones. */
#pragma once

#include "base/common.h"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Takes out the variables, set in git's hooks, that would turn git to the user's checkout. */
GStrv git_tool_isolate(GStrv variables);

/* What git printed, without a last newline. No hook runs. `assignments` may be NULL. */
char *git_tool_ask(const char *folder, const char *const *assignments, const char *const *arguments,
                   GError **error);

bool git_tool_do(const char *folder, const char *const *arguments, GError **error);

/* For arguments that hold -z: the records that git printed. */
GStrv git_tool_list(const char *folder, const char *const *arguments, GError **error);
