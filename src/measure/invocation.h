/* One command's measuring: what it was asked, and the runs that it has made. */
#pragma once

#include "device/lock.h"
#include "kinds/executor.h"

/* How to measure. */
typedef struct {
    bool quick;              /* one sample a cell */
    bool is_unrecorded;      /* as a quick run is anyway */
    bool record_unqualified; /* go on timing a cell whose check failed */
    bool check_all;          /* each size has its own check */
    guint rounds;            /* 0 for the default of each kind of benchmark */
    guint pairs;   /* the most for a cell, where two builds are paired; 0 for the default */
    guint repeat;  /* samples a round; 0 for the default */
    double budget; /* seconds a cell */
    Stages stages;
} MeasureSettings;

#define DEFAULT_BUDGET 30

typedef struct {
    const Selection *selection;
    const MeasureSettings *settings;
    const char *command_line;
    const Observer *observer;
} MeasureRequest;

typedef struct {
    Project *project;
    MeasureRequest request;
    const char *purpose;
    char *id;
    char *scratch; /* a private folder */
    /* Each is added as it ends, so that an error or interrupt leaves the earlier ones. Quick runs
     * have no commit, and are not stored. */
    GPtrArray *runs;
} Invocation;

/* Opens the store, unless nothing is to be recorded. */
Invocation *invocation_new(Project *project, const MeasureRequest *request, const char *purpose,
                           GError **error);
void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* Without results, and with only what the command line gives as its provenance. */
Run *invocation_new_run(const Invocation *invocation, const Build *build, const Context *context);

/* Records that a revision did not build. */
bool invocation_add_failure(Invocation *invocation, const Build *build, const Context *context,
                            GError **error);

/* device_env_lock(), in the invocation's name. */
bool invocation_lock(const Invocation *invocation, const Device *device, DeviceLock **lock,
                     GError **error);
