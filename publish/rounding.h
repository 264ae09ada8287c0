/* Shortens numbers, so that the site's data files compress well. */
#pragma once

#include "base/units.h"

/* Rounds the values of one unit. */
typedef struct {
    const char *unit;
    const Scale *scales;
} Rounding;

/* It borrows the unit. */
Rounding rounding_of_unit(const char *unit);

/* These return a float that units_format() shows exactly as it shows `value`. The first keeps about
 * seven digits, and the second as a rule four. */
float rounding_fine(const Rounding *rounding, double value);
float rounding_coarse(const Rounding *rounding, double value);

/* Keeps about nine digits, which is enough for a number that a verdict is computed from. */
double rounding_for_statistics(double value);
