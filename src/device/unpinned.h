/* A Python benchmark that declares no device may use any that it can see, as it does under asv.
 * Where that need not be the CPU, it runs with no device hidden, and its results are recorded under
 * UNKNOWN_DEVICE. A Device that is unpinned stands for that. It is run as the CPU is. */
#pragma once

#include "device/inventory.h"

/* Whether a process with this environment has a choice of devices. `inventory` is of all back ends.
 * It has none on a host without a GPU, or where a selector variable leaves it one device. */
bool unpinned_has_choice(const Inventory *inventory, const ExecEnv *env);

/* Puts the unpinned device first in the inventory, and lends it. */
Device *unpinned_add(Inventory *inventory);
