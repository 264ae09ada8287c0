/* Goes through the environments and devices that a filter leaves, and plans each pair. */
#pragma once

#include "suite/build.h"
#include "suite/plan.h"

/* What to build and plan. */
typedef struct {
    Filter filter; /* its machine is the name to record under, when one is given */
    bool no_build;
} Selection;

/* One build in one context, ready to be measured. */
typedef struct RunSpec RunSpec;
struct RunSpec {
    Context context;
    const Build *build;
    const Suite *suite; /* the build's */
    const Device *device;
    Plan *plan;
    const GPtrArray *unlisted; /* the suite's, for one of its devices; empty for the others */
    const GPtrArray *devices;  /* the ids of all that are visited in this environment */
    const RunSpec *base;       /* the same for the old side of a pair, or NULL */
};

typedef struct {
    bool (*visit)(const RunSpec *spec, void *data, GError **error);
    void *data;
    /* These may be NULL. Without the second, a revision that does not build is an error. */
    bool (*should_skip)(const Target *target, const Context *context, void *data);
    bool (*on_build_failed)(const Build *build, bool is_base, const Context *context, void *data,
                            GError **error);
} RunSpecCallbacks;

/* `base` is NULL unless two targets are paired. Environments may share their build's files, so each
 * is finished before the next is built. It is an error when the filter leaves no cell. */
bool for_each_run_spec(Project *project, const Selection *selection, const Target *base,
                       const Target *head, const Observer *observer,
                       const RunSpecCallbacks *callbacks, GError **error);
