/* Asks a back end for its devices, in a process of its own: bstore itself never loads a driver. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

typedef struct Probe Probe;

/* Several may be under way at once. */
Probe *probe_start(const char *backend, const ExecEnv *env);

typedef struct {
    GPtrArray *devices; /* Device */
    char *reason;       /* why there are none */
    bool is_broken;     /* its driver hung or crashed */
} ProbeResult;

/* Frees the probe. */
ProbeResult probe_finish(Probe *probe);
void probe_result_clear(ProbeResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProbeResult, probe_result_clear)
