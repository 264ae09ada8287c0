#include "host/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t handled_signals(void) {
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    sigaddset(&handled, SIGTERM);
    return handled;
}

void bstore_supervisor_prepare(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const sigset_t handled = handled_signals();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigprocmask(SIG_BLOCK, &handled, NULL);
}

/* Collects the processes that have ended. Returns whether any are left. */
static bool reap(pid_t program, LaunchReport *report) {
    int status = 0;
    for (;;) {
        pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended <= 0)
            return ended == 0;
        if (ended == program) {
            report->status = status;
            report->finished = true;
        }
    }
}

/* The supervisor is a subreaper, so orphans become its children. This finds even those that have
 * left the process group. */
static void kill_orphans(void) {
    FILE *list = fopen("/proc/thread-self/children", "re");
    if (!list)
        return;
    char pid[16];
    while (fscanf(list, "%15s", pid) == 1)
        kill((pid_t)strtol(pid, NULL, 10), SIGKILL);
    fclose(list);
}

void supervisor_kill_all(pid_t program, const LaunchReport *report) {
    if (!report->finished)
        kill(program, SIGKILL);
    kill(-program, SIGKILL);
    do
        kill_orphans();
    while (wait(NULL) > 0);
}

static bool await_end(pid_t program, bool await_all, int control, int signals,
                      LaunchReport *report) {
    struct pollfd watched[] = {{.fd = signals, .events = POLLIN},
                               {.fd = control, .events = POLLIN}};
    while (reap(program, report)) {
        if (report->finished && !await_all)
            return true;
        struct signalfd_siginfo signal;
        if (poll(watched, 2, -1) < 0)
            continue;
        if (watched[1].revents || read(signals, &signal, sizeof signal) < 0 ||
            signal.ssi_signo != SIGCHLD)
            return true;
    }
    return false;
}

bool supervisor_watch(pid_t program, bool await_all, int control, LaunchReport *report) {
    send(control, &program, sizeof program, MSG_NOSIGNAL);
    if (program <= 0)
        return false;
    const sigset_t handled = handled_signals();
    int signals = signalfd(-1, &handled, SFD_CLOEXEC);
    bool has_left_any = await_end(program, await_all, control, signals, report);
    close(signals);
    return has_left_any;
}

void bstore_supervise_fork(pid_t worker, int control) {
    LaunchReport report = {0};
    setpgid(worker, worker);
    if (supervisor_watch(worker, false, control, &report))
        supervisor_kill_all(worker, &report);
    send(control, &report, sizeof report, MSG_NOSIGNAL);
}
