/* The instruments of `run --stages`, which time the parts of a call that a benchmark has marked. */
#pragma once

#include "instruments/instrument.h"

/* The mode in which workers time no stages. */
#define STAGE_MODE_OFF "off"

/* The mode in which they wait for the device at the end of each stage. */
#define STAGE_MODE_EXACT "exact"

/* The values of --stages, followed by NULL. */
extern const char *const STAGE_MODES[];

/* Lends the instrument for one of those values. It is NULL for STAGE_MODE_OFF. */
const Instrument *stages_instrument(const char *mode);
