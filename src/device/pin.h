/* The variables that pin a process to a device, as far as all back ends share them. */
#pragma once

#include "host/exec_env.h"

/* The variable by which SYCL programs choose a device. */
#define ONEAPI_SELECTOR "ONEAPI_DEVICE_SELECTOR"

/* The variable by which libbstore chooses among the devices that the masks let through. */
#define DEVICE_INDEX_VARIABLE "BSTORE_DEVICE_INDEX"

/* Makes libbstore use the device `index` of the back end, and SYCL the device `sycl_index`. A
 * negative `sycl_index` means that SYCL does not list the device, and leaves SYCL with none. */
void pin_indices(ExecEnv *env, const char *backend, guint index, int sycl_index);
