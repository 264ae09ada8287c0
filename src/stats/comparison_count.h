/* How many comparisons share the error rate of a pairing, for its Bonferroni correction.
 *
 * The stopping rule and the verdict that is printed later must use the same number. Otherwise a
 * cell could stop as decided, and then be reported as inconclusive. */
#pragma once

#include "model/record.h"

/* Counts the gating metrics that have values on both sides, and multiplies that by `contexts`, the
 * number of contexts that are paired one after the other and get equal shares. Each list holds the
 * results of one side in one context. They need not belong to a run yet. */
guint paired_comparison_count(const GPtrArray *old_results, const GPtrArray *new_results,
                              guint contexts);

/* Returns that count for the two runs of a pairing, in either order. The cells of a pairing across
 * an axis differ between the sides, so there those of the new side are counted. */
guint pairing_comparison_count(const Run *one, const Run *other);
