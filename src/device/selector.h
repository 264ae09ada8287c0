/* Selectors, the variables by which runtimes choose a device. bstore reads the user's to learn
 * which devices are meant, and sets them for each process that it measures. */
#pragma once

#include "device/device.h"
#include "device/pin.h"
#include "host/exec_env.h"

/* Whether a value of ONEAPI_DEVICE_SELECTOR lets the device through, by SYCL's rules. A value that
 * SYCL would refuse gives false with an error. */
bool selector_admits(const char *selector, const Device *device, GError **error);

/* Whether the selectors in this environment may mean the back end of this name. They may mean
 * several: HIP obeys CUDA's mask, and Slurm sets the masks of all vendors. */
bool selector_points_to(const ExecEnv *env, const char *name);

/* Lends the name of the back end that they do mean: the first of those that has one of `devices`,
 * or else the first of all. It is BACKEND_CPU if they point to none. */
const char *selector_backend(const ExecEnv *env, const GPtrArray *devices);

/* Sets the variables that make a program use this device, whichever runtime it is written for. */
void selector_pin(const Device *device, ExecEnv *env);
