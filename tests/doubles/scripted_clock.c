/* Replaces the clock of a test program, and of the driver doubles that it loads, when the variable
 * SCRIPTED_CLOCK is set. Time then passes only when the program sleeps or reads the clock, so a
 * test can put an upper bound on a measured time however busy the machine is. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MICROSECONDS_PER_SECOND = 1000000 };

static int64_t now_microseconds = MICROSECONDS_PER_SECOND;

static struct timespec to_timespec(int64_t microseconds) {
    return (struct timespec){.tv_sec = microseconds / MICROSECONDS_PER_SECOND,
                             .tv_nsec = microseconds % MICROSECONDS_PER_SECOND * 1000};
}

/* Each reading takes a microsecond, so that no interval is empty. */
int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (!getenv("SCRIPTED_CLOCK"))
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    *tp = to_timespec(++now_microseconds);
    return 0;
}

int usleep(useconds_t useconds) {
    struct timespec duration = to_timespec(useconds);
    if (!getenv("SCRIPTED_CLOCK"))
        return nanosleep(&duration, NULL);
    now_microseconds += useconds;
    return 0;
}
