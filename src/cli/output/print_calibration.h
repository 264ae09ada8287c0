/* What `calibrate` found, in any format. */
#pragma once

#include "cli/options/options.h"
#include "workflow/calibrate.h"

void print_calibration(const Calibration *calibration, Format format);
