/* The last step of `gate` and `continuous`: writes a gate's reports, and gives the exit status. */
#pragma once

#include "cli/options/options.h"
#include "cli/output/why_slower.h"
#include "compare/gate.h"

/* The names of the options that both commands take, for their Command. */
#define GATE_OPTIONS                                                                               \
    "threshold tolerance-pct factor split advisory strict skip-if-no-baseline junit summary "      \
    "only-changed all sort count-threshold explain with"

/* Prints the gate in the options' format. It also writes the files of --junit and --summary, or
 * appends the summary to the file that GITHUB_STEP_SUMMARY names.
 *
 * Returns gate_exit_status(), or EXIT_CANNOT with an error if a report cannot be written.
 *
 * If the command could not make a gate, pass NULL with `*error` set. That error stays set, its
 * message goes to the same files, and the result is EXIT_CANNOT. */
int print_gate(const Gate *gate, const Options *options, GError **error);

/* Does that for a gate which is not NULL, and ends each report with why it fails. */
int print_explained_gate(const Gate *gate, const WhySlower *why, const Options *options,
                         GError **error);
