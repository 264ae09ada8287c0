/* What `gate` and `continuous` end with: the reports, and the exit status. */
#pragma once

#include "cli/options/options.h"

#define GATE_OPTIONS                                                                               \
    "threshold tolerance-pct factor split advisory strict skip-if-no-baseline junit summary "      \
    "only-changed sort"

/* With no gate, `error` holds the reason, which goes to the reports that were asked for. */
int print_gate(const Gate *gate, const Options *options, GError **error);
