/* Child processes: each in a process group of its own, timed, and never left behind. */
#pragma once

#include "host/exec_env.h"
#include "host/launch.h"

typedef enum {
    PROCESS_TOOL,    /* a build or a check: stdout and stderr are kept */
    PROCESS_WORKER,  /* the same, and it exchanges lines with us on descriptors 3 and 4 */
    PROCESS_MEASURED /* stdout is discarded, and it lasts until all that it started has ended */
} ProcessKind;

typedef enum { WAIT_OK, WAIT_CLOSED, WAIT_TIMED_OUT, WAIT_INTERRUPTED, WAIT_TOO_LONG } Wait;

#define NO_TIME_LIMIT G_MAXDOUBLE

typedef struct Process Process;

/* Never fails: a program that cannot be started is a process that has ended badly. */
Process *process_start(ProcessKind kind, const char *const *argv, const ExecEnv *env);

/* Kills whatever still runs. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Whether the worker took the line shows in its reply. */
void process_send_line(Process *process, const char *line);

/* On WAIT_OK, gives a line of at most `limit` bytes, without its newline. */
Wait process_receive_line(Process *process, double seconds, gsize limit, GString **line);

/* Stops its process group, so that threads that spin take nothing from another; or lets it go on.
 */
void process_hold(Process *process, bool held);

/* Waits for the end: WAIT_OK, WAIT_TIMED_OUT or WAIT_INTERRUPTED. The process is gone after any. */
Wait process_finish(Process *process, double seconds);

/* These three are for a finished process. */
const LaunchReport *process_report(const Process *process);
bool process_succeeded(const Process *process);
char *process_describe_end(const Process *process); /* "exited with status 1: <its last line>" */

/* The end of what it printed, as UTF-8. */
char *process_output(const Process *process);

/* Runs a shell line to its end. Gives its output, or an error that holds it. */
char *process_run_shell(const char *line, const ExecEnv *env, double seconds, GError **error);
