/* The clock behind every deadline and time budget. It is a module of its own so that a unit test
 * can link a mock clock in its place. */
#pragma once

/* Returns the seconds on the monotonic clock, counted from an arbitrary start. */
double clock_seconds(void);
