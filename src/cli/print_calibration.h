/* What `calibrate` found, in any format. */
#pragma once

#include "cli/options.h"
#include "work/calibrate.h"

void print_calibration(const Calibration *calibration, Format format);
