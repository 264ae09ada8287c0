/* Units. Values are stored in seconds and bytes, and shown with a prefix that suits their size. The
 * caller frees the texts that are returned. */
#pragma once

#include "base/common.h"

#define UNIT_SECONDS "seconds"
#define UNIT_BYTES "bytes"

/* Returns the stored spelling of `unit`, and scales `*value` to it: "ms/op" gives "seconds/op" and
 * a thousandth of the value. A unit that is neither a time nor a size is kept as it is. */
char *units_normalise(const char *unit, double *value);

/* Whether a stored unit counts something per second, so that more is better. */
bool units_is_rate(const char *unit);

/* Whether a metric is such a rate. One without a unit is judged by its name, such as "fps". */
bool units_metric_is_rate(const char *name, const char *unit);

/* Reads the number that a text starts with, which may be a power such as "2^20", and sets `*rest`
 * to what follows it. Returns NaN if there is none. */
double units_read_number(const char *text, char **rest);

/* Reads a text such as "1.5 GiB" or "1024" as a number of `unit`, which is UNIT_SECONDS or
 * UNIT_BYTES. Returns NaN where the text is anything else. */
double units_parse(const char *text, const char *unit);

/* Formats a value of a stored unit with three significant digits: "298 µs", "1.20 GiB" or "433 M
 * options/s". */
char *units_format(double value, const char *unit);

/* Formats a range, such as "290 to 305 µs". Both ends get the prefix that suits `value`, which lies
 * between them. */
char *units_format_range(double low, double high, double value, const char *unit);

/* The multiples in which the values of a unit are shown. They are constant. */
typedef struct Scale Scale;
const Scale *units_scales(const char *unit);

/* Returns the fraction of itself by which a value may move, and still be formatted the same. */
double units_rounding_margin(double value, const Scale *scales);
