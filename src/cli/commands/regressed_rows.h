/* What `gate`, `continuous` and `find` do about the regressions that they have found. */
#pragma once

#include "cli/output/why_slower.h"
#include "compare/gate.h"

/* Makes the command that explains these Rows, and with --explain explains them. If that fails, it
 * only warns. It may close the project's store. */
WhySlower why_rows_are_slower(Project *project, const GPtrArray *rows, const Options *options);

/* Does that for the regressions of a gate, which may be NULL, and then prints the gate. It returns
 * what print_gate() does. */
int explain_and_print_gate(Project *project, const Gate *gate, const Options *options,
                           GError **error);
