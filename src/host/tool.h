/* Runs a short-lived program, such as git, cp or sbatch, and collects what it prints.
 *
 * There is no time limit, and nothing kills what the program leaves running. Builds and benchmarks
 * need both, and go through host/process.h. */
#pragma once

#include "base/common.h"

/* What a program that has ended left behind. */
typedef struct {
    bool succeeded;  /* it exited with status 0 */
    char *output;    /* all of its stdout */
    char *complaint; /* all of its stderr */
} ToolResult;

/* Runs `argv`, whose first word is looked up in bstore's own PATH, and waits for its end. `folder`
 * is its working directory and `variables` its whole environment; where either is NULL, it inherits
 * bstore's.
 *
 * Returns false only if the program could not be started. Otherwise it fills `result`, which must
 * be all zero, and the caller clears that. */
bool tool_run(const char *folder, const char *const *argv, char *const *variables,
              ToolResult *result, GError **error);

/* Frees the texts of the result. */
void tool_result_clear(ToolResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolResult, tool_result_clear)
