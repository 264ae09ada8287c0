/* Axes whose values are numbers: ranges and powers, in a config and in the patterns that select
 * values. */
#pragma once

#include "base/fields.h"

/* Reads an axis that is written as an object into a GStrv of plain numbers. The object is either
 * {"numbers": [...]}, or has "from" and "to" with perhaps "step" or "times". */
FieldRead read_axis_numbers;

/* Returns the number that a value spells, as "1024" and "2^10" both do, or NaN. */
double axis_number(const char *value);

/* Whether a pattern selects a value of an axis. It does if the two are the same text or the same
 * power, or if it is a range such as "2^10..2^20" that holds the value. */
bool axis_value_matches(const char *value, const char *pattern);
