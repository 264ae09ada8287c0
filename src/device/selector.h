/* The variables by which runtimes choose a device: read from the user, and set for each worker. */
#pragma once

#include "device/device.h"
#include "device/pin.h"
#include "host/exec_env.h"

/* Whether a value of ONEAPI_SELECTOR, which only SYCL would otherwise heed, lets the device in.
 * A value that SYCL would refuse is an error. */
bool selector_admits(const char *selector, const Device *device, GError **error);

/* The back end that a selector variable of this place points to; else that of the CPU. */
const char *selector_backend(const ExecEnv *env);

/* Sets the variables that make a program there, whatever its runtime, land on the device. */
void selector_pin(const Device *device, ExecEnv *env);
