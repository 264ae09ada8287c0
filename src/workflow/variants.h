/* The work of `bstore continuous --across`: it pairs two environments, or two values of an axis, at
 * one revision. */
#pragma once

#include "compare/compare.h"
#include "measure/invocation.h"

/* Measures, records and compares the variants that `across` names. The revision is by default the
 * working tree. It fails if they are devices or machines, which cannot take turns on one processor.
 */
Comparison *variants_compare(Project *project, const MeasureRequest *request,
                             const SideArguments *revision, const Across *across,
                             const ComparisonView *view, GError **error);
