/* The work of --settle: it pairs the cells that a comparison of recorded runs left inconclusive. */
#pragma once

#include "compare/gate.h"
#include "measure/invocation.h"

/* Takes a comparison of two revisions, builds both, and measures its inconclusive cells in pairs.
 * It stores the pairings, and returns the comparison with their results in it. The request's
 * selection gives only the name of this machine.
 *
 * Cells of other machines get a warning. It is an error if all are of other machines, or if a
 * revision cannot be built. */
Comparison *settle_comparison(Project *project, const MeasureRequest *request,
                              Comparison *comparison, const ComparisonView *view, GError **error);

/* Takes a gate, and does that for its comparison if it has one. Returns the new gate. */
Gate *settle_gate(Project *project, const MeasureRequest *request, Gate *gate,
                  const ComparisonView *view, GError **error);
