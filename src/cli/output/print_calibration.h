/* Prints what `calibrate` found: the detectable changes, thresholds for the config, and the sources
 * of noise. */
#pragma once

#include "cli/options/options.h"
#include "workflow/calibrate.h"

/* Prints on stdout. CSV has only the rows of the cells. */
void print_calibration(const Calibration *calibration, Format format);
