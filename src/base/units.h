/* Units: values are stored in seconds and bytes, and shown as people say them. */
#pragma once

#include "base/common.h"

#define UNIT_SECONDS "seconds"
#define UNIT_BYTES "bytes"

/* The stored spelling of `unit` ("ms/op" gives "seconds/op"), with `*value` scaled to it.
 * A unit that is neither time nor size is kept as it is. */
char *units_normalise(const char *unit, double *value);

/* Whether a stored unit counts something per second, so that more is better. */
bool units_is_rate(const char *unit);

/* Reads "1.5 GiB" or "1024" as a number of `unit`s; NaN when the text is anything else. */
double units_parse(const char *text, const char *unit);

/* Three significant digits: "298 µs", "1.20 GiB", "433 M options/s". */
char *units_format(double value, const char *unit);

/* Both ends on the scale of `value`, which lies between them: "290 to 305 µs". */
char *units_format_range(double low, double high, double value, const char *unit);
