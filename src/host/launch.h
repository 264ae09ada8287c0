/* What bstore and bstore-launch, the small program that starts all its children, agree on.
 *
 *     bstore-launch MODE PROGRAM [ARGUMENT...]
 *
 * Descriptor LAUNCH_CONTROL is a socket, on which the launcher first sends the program's pid_t.
 * When bstore shuts it, or dies, the launcher kills the program and all that it started. Either
 * way it then sends a LaunchReport, and exits. */
#pragma once

enum { LAUNCH_REQUESTS = 3, LAUNCH_REPLIES = 4, LAUNCH_CONTROL = 5 };

/* What becomes of processes that outlive the program. */
#define LAUNCH_AWAIT "await"
#define LAUNCH_KILL "kill"

typedef struct {
    double wall_seconds;
    double cpu_seconds;
    double peak_rss; /* bytes, of the largest process */
    int exec_errno;  /* when the program could not be started */
    int status;      /* from wait() */
    int finished;    /* the program itself ended without being killed */
} LaunchReport;
