/* Asks a back end for its devices. The helper bstore-probe does the asking, so that bstore itself
 * never loads a driver, which may hang or crash. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

/* A question to one back end, whose answer has not been read yet. */
typedef struct Probe Probe;

/* Starts a probe with this environment, and returns at once, so that several can run together.
 * `backend` must outlive the devices that are found. Every probe must be passed to
 * probe_finish(). */
Probe *probe_start(const char *backend, const ExecEnv *env);

/* A back end's answer. */
typedef struct {
    GPtrArray *devices; /* Device */
    char *reason;       /* why there are none; NULL if there are some */
    bool is_broken;     /* its driver hung or crashed */
} ProbeResult;

/* Waits for the answer, up to a time limit, and frees the probe. The devices have no ids yet. The
 * caller clears the result. */
ProbeResult probe_finish(Probe *probe);

/* Frees the reason, and the devices unless they were taken and set to NULL. */
void probe_result_clear(ProbeResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProbeResult, probe_result_clear)
