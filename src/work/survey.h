/* Goes through the environments and devices that a filter leaves, and plans each pair. */
#pragma once

#include "work/plan.h"
#include "work/project.h"

/* What to build and plan. */
typedef struct {
    Filter filter; /* its machine is the name to record under, when one is given */
    bool no_build;
} Scope;

/* One context, ready to be measured. */
typedef struct {
    Context context;
    const Suite *suite;
    const Device *device;
    const Plan *plan;
    const GPtrArray *unlisted; /* the suite's, for one of its devices; empty for the others */
} Stop;

typedef struct {
    /* Environments may share their build's files, so each is finished before the next is built. */
    bool (*before_build)(void *data, GError **error);
    bool (*visit)(const Stop *stop, void *data, GError **error);
    void *data;
} Visitor;

/* It is an error when no cell is left to visit. */
bool survey(const Project *project, const Scope *scope, const Observer *observer,
            const Visitor *visitor, GError **error);
