/* The metrics that follow from a cell's time and from the work, bytes and operations that it
 * declares. */
#pragma once

#include "model/peaks.h"
#include "suite/plan.h"

/* Lends the time that rates are derived from, among the results of one cell: the device's where
 * there is one, and otherwise the wall time. Gives NULL if that is not in seconds. */
const Result *rates_basis(const GPtrArray *results);

/* Returns how much of a Rate's quantity one call of the cell handles on this device, or 0. */
double rates_amount(const PlannedCell *planned, const Device *device, Rate rate);

/* Adds them to a round that is ok. A benchmark that reports a metric of the same name keeps its
 * own. */
void rates_derive(Round *round, const PlannedCell *planned, const Device *device);
