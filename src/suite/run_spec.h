/* A run spec is all that one run will measure: one build, on one device, with its plan. This module
 * goes through the environments and devices that the command line selects, builds each environment,
 * and hands each run spec to its caller. */
#pragma once

#include "model/run_facts.h"
#include "suite/build.h"
#include "suite/plan.h"

/* What the command line selects to be built and planned. */
typedef struct {
    Filter filter; /* if it has a machine, that is the name to record results under */
    bool no_build;
    /* NULL, unless two variants of one target are paired. The filter then applies to both. */
    const Variants *variants;
} Selection;

/* It borrows everything, and is valid only during the callback that receives it. */
typedef struct RunSpec RunSpec;
struct RunSpec {
    Context context;
    const Build *build;
    const Suite *suite; /* the build's */
    const Device *device;
    Plan *plan;
    /* Result: the programs that could not list their benchmarks. These failures are recorded with
     * the first device only, so for the others the array is empty. */
    const GPtrArray *unlisted;
    /* Benchmarks that declare no device could have used no other, here or under asv. */
    bool is_only_choice;
    const GPtrArray *device_ids; /* of all run specs of this environment, followed by NULL */
    const RunSpec *old_side; /* where two targets are paired, the spec of the old one; else NULL */
};

/* A callback that returns false has set the error, and ends the whole walk. */
typedef struct {
    bool (*visit)(const RunSpec *spec, void *data, GError **error);

    /* Is given the RunSpecs of one build, before the first is visited. It may be NULL. */
    void (*on_planned)(const GPtrArray *specs, void *data);

    /* Is asked before an environment is built. The context has no device. It may be NULL. */
    bool (*should_skip)(const Target *target, const Context *context, void *data);

    /* Is called in place of `visit` for an environment in which a revision does not build. Where it
     * is NULL, that is an error. */
    bool (*on_build_failed)(const Build *build, bool is_old_side, const Context *context,
                            void *data, GError **error);

    void *data;

    /* Unless this is NULL, each device is locked while it is visited, after a wait for any other
     * bstore that measures there. The text is shown to those that wait for us. */
    const char *lock_holder;
} RunSpecCallbacks;

/* Visits each run spec of `target` that has any cell. `old_side` is NULL, unless it is to be paired
 * with the target. Where variants are paired, it is the target itself. Environments may share their
 * build's files, so each is finished before the next is built. One that cannot be made is left out
 * with a warning, unless all are. It is an error when the selection leaves no cell at all. */
bool for_each_run_spec(Project *project, const Selection *selection, const Target *old_side,
                       const Target *target, const Observer *observer,
                       const RunSpecCallbacks *callbacks, GError **error);
