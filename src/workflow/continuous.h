/* The work of `bstore continuous`: it builds two revisions, measures them in pairs, records both,
 * and compares them. */
#pragma once

#include "compare/gate.h"
#include "measure/invocation.h"
#include "model/run_facts.h"

/* The two sides of a pairing. */
typedef struct {
    Target targets[SIDE_COUNT];
    const char *names[SIDE_COUNT]; /* as they were typed, for the report; each may be NULL */
} Pairing;

void pairing_clear(Pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

/* Finds the targets that the command line names. If the old side does not exist and the policy
 * forgives that, it succeeds and sets `*skipped` to the gate that says so. */
bool pairing_resolve(Pairing *pairing, Project *project, const SideArguments arguments[SIDE_COUNT],
                     const GatePolicy *policy, const Observer *observer, Gate **skipped,
                     GError **error);

/* Measures and compares. A side that does not build is recorded so, and is an error. With
 * `skip_if_no_baseline`, an environment whose old side does not build is skipped instead. The
 * error is ERROR_NO_RESULTS if that, or a lack of cells, leaves the old side with nothing to
 * compare. */
Comparison *continuous_compare(Invocation *invocation, const Pairing *pairing,
                               bool skip_if_no_baseline, const ComparisonView *view,
                               GError **error);

/* Finds the two sides, measures and compares them in that way, and passes or fails the comparison.
 */
Gate *continuous_gate(Invocation *invocation, const SideArguments arguments[SIDE_COUNT],
                      const ComparisonView *view, const GatePolicy *policy, GError **error);

/* Gives the same gate for two commits that another job has paired, once its runs are in the store.
 */
Gate *continuous_gate_recorded(Project *project, const Pairing *pairing, const ComparisonView *view,
                               const GatePolicy *policy, GError **error);
