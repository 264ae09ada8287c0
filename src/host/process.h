/* Child processes for builds and benchmarks. Each is started through bstore-launch, which gives it
 * a process group of its own, times it, and leaves none of its descendants running. */
#pragma once

#include "host/exec_env.h"
#include "host/launch.h"

/* What a process is for, which decides how it is connected. */
typedef enum {
    PROCESS_UNTIMED, /* a build or a check: stdout and stderr are kept */
    PROCESS_WORKER,  /* like a tool, and it exchanges lines on descriptors 3 and 4 */
    PROCESS_MEASURED /* stdout is discarded, and it lasts until all that it started has ended */
} ProcessKind;

/* How waiting for a process ended. */
typedef enum {
    WAIT_OK,
    WAIT_CLOSED, /* it closed its end of the connection, usually by dying */
    WAIT_TIMED_OUT,
    WAIT_INTERRUPTED, /* the user asked bstore to stop; see host/interrupt.h */
    WAIT_TOO_LONG     /* the line that it sent is over the limit of bytes */
} Wait;

/* A number of seconds that never runs out. */
#define NO_TIME_LIMIT G_MAXDOUBLE

/* A child process, which may be running or finished. */
typedef struct Process Process;

/* Starts `argv`, which ends with NULL. It never returns NULL: a program that cannot be started
 * gives a process that has failed, and process_describe_end() says why. */
Process *process_start(ProcessKind kind, const char *const *argv, const ExecEnv *env);

/* Has a worker that is a fork server start a worker by forking, and supervise it in the launcher's
 * place. `request` is the line that asks for that. A server has one fork at a time. Returns NULL if
 * it does not answer within `seconds`. */
Process *process_fork(const Process *server, const char *request, double seconds);

/* Whether process_fork() made it. Its report then says only how it ended. */
bool process_is_fork(const Process *process);

/* Kills whatever still runs, and frees the process. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Sends a line to a worker, adding the newline. It never blocks and reports no error, since a
 * failure shows when the reply is awaited. */
void process_send_line(Process *process, const char *line);

/* Waits up to `seconds` for a line from a worker, and gives up once over `limit` bytes have come
 * without a newline. On WAIT_OK, sets `*line` to the line without its newline. The caller frees
 * it. */
Wait process_receive_line(Process *process, double seconds, gsize limit, GString **line);

/* Suspends the process group, or with `held` false resumes it. A suspended worker's spinning
 * threads take no time from another worker. */
void process_set_suspended(Process *process, bool held);

/* Waits up to `seconds` for the process to end, and kills it if it has not. Returns WAIT_OK,
 * WAIT_TIMED_OUT or WAIT_INTERRUPTED. The process is finished after any of them. */
Wait process_finish(Process *process, double seconds);

/* Lends the launcher's report on a finished process. It is all zero if none came. */
const LaunchReport *process_report(const Process *process);

/* Whether a finished process exited by itself with status 0. */
bool process_succeeded(const Process *process);

/* Returns how a finished process ended, as words to follow its name: "exited with status 1: <its
 * last line>". The caller frees them. */
char *process_describe_end(const Process *process);

/* Returns the last LIMIT_OUTPUT_BYTES that the process has printed, as UTF-8. The caller frees
 * it. */
char *process_output(const Process *process);

/* Sets an error that says how a finished process of this command line ended, with its output.
 * Returns false. */
bool process_set_error(const Process *process, const char *line, GError **error);

/* Runs a line with /bin/sh for up to `seconds`. Returns its output without trailing white space,
 * which the caller frees. If it fails, returns NULL with an error that holds the output. */
char *process_run_shell(const char *line, const ExecEnv *env, double seconds, GError **error);
