/* A profiler is an outside tool that says where a process spends its instructions or its time. Each
 * is optional. A new one is a file profiler_NAME.c that defines a Profiler, and a row in
 * profiler_table.c. */
#pragma once

#include "instruments/call_tree.h"
#include "instruments/instrument.h"

/* How a tool can tell the timed loop of a kind of benchmark from the rest of its process. */
typedef enum {
    LOOP_IS_PROCESS,         /* all of it is timed */
    LOOP_IS_MARKED,          /* the worker marks it, as lib/region.h describes */
    LOOP_OF_GOOGLE_BENCHMARK /* it is that library's last run of the loop */
} LoopBounds;

/* How often a benchmark is called in one process. */
typedef struct {
    guint64 calls;  /* 0 asks for as many as last `seconds`; the executor sets the number made */
    double seconds; /* the executor sets it to what those calls took */
} Repetition;

/* One use of a profiler on one process of a cell. */
typedef struct {
    const char *folder; /* an empty one, for the tool's files */
    LoopBounds bounds;
    bool wants_misses; /* of the caches and the branch predictor, for --count */
    Repetition repetition;
} Capture;

typedef struct {
    const char *name;  /* as --with takes it */
    const char *title; /* as its makers spell it */
    const char *unit;
    const char *program; /* that must be on the PATH, or NULL */
    const char *advice;  /* on how to get that, or to make it work */
    bool is_exact;       /* the same calls give the same counts, so one process is enough */
    bool is_for_python;  /* it sees Python's functions, and no others */
    double slowdown;     /* time limits are this many times as long under it */
    guint retries;       /* how often a process of which it took no sample is run again */

    /* Puts the tool before the benchmark's command, or tells the worker to start it. */
    void (*wrap)(const Capture *capture, ProcessSetup *setup);

    /* Reads what the tool has left, once the process has ended. `*scale` starts at 1 over the
     * number of calls, and must end as the profile's. */
    bool (*read)(const Capture *capture, CallTree *tree, double *scale, GError **error);
} Profiler;

/* Returns the path of a file in the capture's folder. */
char *capture_path(const Capture *capture, const char *name);

/* Returns an option that ends with that path, such as "--output=" and the path. */
char *capture_option(const Capture *capture, const char *option, const char *name);

/* Returns the text of such a file, in which bytes that are not UTF-8 are replaced. */
char *capture_read(const Capture *capture, const char *name, GError **error);
