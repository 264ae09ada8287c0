/* Watches over a child process on behalf of bstore, as host/launch.h describes. It is the work of
 * bstore-launch, and of a Python fork server, which calls it in bstore-controls.so. It uses only
 * the C library. */
#pragma once

#include "host/launch.h"

#include <stdbool.h>
#include <sys/types.h>

/* Call it before the fork. It makes this process the parent of all orphans, and blocks SIGCHLD and
 * SIGTERM, which the child must unblock. */
void bstore_supervisor_prepare(void);

/* Sends the program's pid on the socket `control`, and waits until the program has ended, and with
 * `await_all` its descendants too. It gives up early if bstore shuts the socket, or on SIGTERM.
 * Returns whether any processes are left. */
bool supervisor_watch(pid_t program, bool await_all, int control, LaunchReport *report);

/* Kills the program and every other descendant of this process. */
void supervisor_kill_all(pid_t program, const LaunchReport *report);

/* Does both for a forked worker, and sends a report that says only how it ended. */
void bstore_supervise_fork(pid_t worker, int control);
