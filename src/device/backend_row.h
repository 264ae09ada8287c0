/* What the runner needs to know about one back end. Each back end defines its row in a file
 * backend_NAME.c, and backend.c lists the rows. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

/* To pin a process is to set the variables that make it use one particular device. A mask is a
 * variable by which a driver hides devices from a process, such as CUDA_VISIBLE_DEVICES. */
typedef struct {
    /* The name in configs, options and device ids. bstore-probe is started with it. */
    const char *name;

    /* The masks that its drivers obey, followed by NULL; or NULL where there are none. */
    const char *const *mask_variables;

    /* If the user has set one of these masks so that it admits a device, they may mean this back
     * end. It is a list like the one above. */
    const char *const *implied_by_masks;

    /* A mask whose numbers need not follow the order in which the driver lists its devices, or
     * NULL. Each device's `own_mask` is found by trying them; see device/own_mask.h. */
    const char *probed_mask;

    bool has_only_gpus;

    /* Sets the variables that pin a process to `device`, which is of this back end. */
    void (*pin)(const Device *device, ExecEnv *env);

    /* Hides all of this back end's devices from a process that is pinned to a device of another. It
     * may be NULL. */
    void (*hide)(ExecEnv *env);

    /* Whether its drivers obey the masks of other back ends too. Those back ends are then not
     * hidden, since that would hide or renumber its own devices. */
    bool obeys_other_masks;
} Backend;
