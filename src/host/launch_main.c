/* bstore-launch, which starts a program, times it and cleans up after it; host/launch.h has the
 * protocol.
 *
 * It is a program of its own for two reasons. The kernel counts a child's peak memory as at least
 * that of the process that started it, so that process must be small. And something must outlive a
 * bstore that is killed, to stop its workers. */
#include "host/launch.h"
#include "host/supervisor.h"
#include "lib/same_cpu.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* exec() moves a process off a CPU on which anything else is running, so bstore and the launcher
 * are first given a moment to fall asleep. Returns the seconds that this took, which must not count
 * as the program's. */
static double wait_on_same_cpu(void) {
    double began = now();
    move_to_same_cpu();
    usleep(200);
    move_to_same_cpu();
    return now() - began;
}

static pid_t start_program(char **argv, LaunchReport *report) {
    pid_t child = fork();
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getenv(SAME_CPU_VARIABLE))
            report->wall_seconds = -wait_on_same_cpu();
        execvp(argv[0], argv);
        report->exec_errno = errno;
        _exit(EXIT_FAILURE);
    }
    if (child < 0)
        report->exec_errno = errno;
    close(LAUNCH_REQUESTS);
    close(LAUNCH_REPLIES);
    return child;
}

int main(int argc, char **argv) {
    /* Shared, so that the child can say why exec failed, and how long it waited before. */
    LaunchReport *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc < 3 || report == MAP_FAILED || fcntl(LAUNCH_CONTROL, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("bstore-launch is started by bstore, and is of no use by itself\n", stderr);
        return EXIT_FAILURE;
    }
    setpgid(0, 0);
    bstore_supervisor_prepare();

    double began = now();
    pid_t program = start_program(argv + 2, report);
    bool await_all = strcmp(argv[1], LAUNCH_AWAIT) == 0;
    bool has_left_any = supervisor_watch(program, await_all, LAUNCH_CONTROL, report);
    report->wall_seconds += now() - began;
    if (has_left_any)
        supervisor_kill_all(program, report);

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    report->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    report->peak_rss = (double)usage.ru_maxrss * 1024;
    bool is_sent = send(LAUNCH_CONTROL, report, sizeof *report, MSG_NOSIGNAL) >= 0;
    return is_sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
