/* `bstore continuous`: builds two revisions, measures them paired, and compares them. */
#pragma once

#include "work/compare.h"
#include "work/invocation.h"

/* That the old side does not build is an absence. Either side's failure is recorded. */
Comparison *continuous_compare(Invocation *invocation, const Sides *sides, const View *view,
                               GError **error);
