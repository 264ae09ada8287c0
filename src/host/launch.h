/* The protocol between bstore and bstore-launch, the small program that starts builds and
 * benchmarks.
 *
 *     bstore-launch MODE PROGRAM [ARGUMENT...]
 *
 * Descriptor LAUNCH_CONTROL is a socket, on which the launcher first sends the program's pid_t.
 * When bstore shuts it, or dies, the launcher kills the program and all that it started. Either
 * way it then sends a LaunchReport, and exits. */
#pragma once

/* The descriptors that the launcher inherits. It passes the first two on to a worker, which reads
 * requests from one and writes replies to the other. */
enum { LAUNCH_REQUESTS = 3, LAUNCH_REPLIES = 4, LAUNCH_CONTROL = 5 };

/* The MODE says whether processes that outlive the program are waited for or killed. */
#define LAUNCH_AWAIT "await"
#define LAUNCH_KILL "kill"

/* How the program ended, and what it and its descendants used. */
typedef struct {
    double wall_seconds;
    double cpu_seconds;
    double peak_rss; /* bytes, of the largest process */
    int exec_errno;  /* when the program could not be started */
    int status;      /* from wait() */
    int finished;    /* the program itself ended without being killed */
} LaunchReport;
