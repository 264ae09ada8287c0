/* `bstore continuous`: builds two revisions, measures them paired, and compares them. */
#pragma once

#include "compare/compare.h"
#include "measure/invocation.h"

/* A side that does not build is recorded so. Where that is the old side it is an absence, and with
 * `skip_if_no_baseline` costs only its environment. */
Comparison *continuous_compare(Invocation *invocation, const Sides *sides, bool skip_if_no_baseline,
                               const View *view, GError **error);
