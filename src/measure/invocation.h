/* An invocation is the measuring that one command does: what it was asked for, and the runs that it
 * has made so far. */
#pragma once

#include "measure/host_cells.h"
#include "measure/settings.h"
#include "suite/run_spec.h"

/* It borrows all its members. */
typedef struct {
    const Selection *selection;
    const MeasureSettings *settings;
    const char *command_line;
    const Observer *observer;
} MeasureRequest;

typedef struct {
    Project *project;
    MeasureRequest request;
    const char *purpose; /* PURPOSE_RUN or one of its siblings */
    char *id;
    char *suite_digest; /* from overlay_suite_digest() */
    char *scratch;      /* a temporary folder, which is removed with the invocation */
    /* Run: each is added as it ends, so an error or an interrupt leaves the earlier ones. A run
     * that is not recorded has no commit. */
    GPtrArray *runs;
    HostCells *host_cells; /* of those runs, for the build that is being measured */
} Invocation;

/* Opens the store and recovers the runs of killed commands, unless the settings record nothing. It
 * refuses to measure on a cluster's login node. */
Invocation *invocation_new(Project *project, const MeasureRequest *request, const char *purpose,
                           GError **error);

/* Returns one for a command that diagnoses. It records nothing, whatever the settings say, and so
 * closes the project's store. */
Invocation *invocation_new_unrecorded(Project *project, const MeasureRequest *request,
                                      GError **error);

void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* Calls for_each_run_spec() with the invocation's request. During each visit it holds the lock of
 * the spec's device, after waiting for any other bstore that measures there, so it sets the
 * `lock_holder` itself. */
bool invocation_for_each_spec(const Invocation *invocation, const Target *old_side,
                              const Target *target, const RunSpecCallbacks *callbacks,
                              GError **error);

/* Lends what defines the suite that the invocation measures. */
SuiteDefinition invocation_definition(const Invocation *invocation);

/* Returns what the runs record besides their timings. The config's "count" does not apply to
 * those that are quick or instrumented, or that only settle, calibrate or diagnose timings. */
RunExtras invocation_extras(const Invocation *invocation);

/* Whether a host cell is measured once for all devices, where it is not paired. Counts, profiles
 * and the runs of a calibration are each device's own. */
bool invocation_shares_host_cells(const Invocation *invocation);

/* Returns a run without results, whose provenance has only what the command line gives. */
Run *invocation_new_run(const Invocation *invocation, const Build *build, const Context *context);

/* Adds and stores a run which says that a revision did not build. */
bool invocation_add_failure(Invocation *invocation, const Build *build, const Context *context,
                            GError **error);
