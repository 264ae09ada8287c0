/* A library to preload where the processor's counters cannot be had. It opens the kernel's counter
 * of page faults in place of each of them, so the kernel really starts, stops and inherits it. A
 * fault then reads as a million events. */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DESCRIPTORS = 1024, ARGUMENTS = 6, EVENTS_FOR_A_FAULT = 1000000 };
static bool is_counter[DESCRIPTORS];

long syscall(long sysno, ...) {
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    void *words[ARGUMENTS];
    va_list arguments;
    va_start(arguments, sysno);
    for (int i = 0; i < ARGUMENTS; i++)
        words[i] = va_arg(arguments, void *);
    va_end(arguments);
    if (sysno == SYS_perf_event_open) {
        struct perf_event_attr *attributes = words[0];
        attributes->type = PERF_TYPE_SOFTWARE;
        attributes->config = PERF_COUNT_SW_PAGE_FAULTS;
    }
    long result = real(sysno, words[0], words[1], words[2], words[3], words[4], words[5]);
    if (sysno == SYS_perf_event_open && result >= 0 && result < DESCRIPTORS)
        is_counter[result] = true;
    return result;
}

ssize_t read(int fd, void *buf, size_t nbytes) {
    ssize_t (*real)(int, void *, size_t) =
        (ssize_t(*)(int, void *, size_t))dlsym(RTLD_NEXT, "read");
    ssize_t length = real(fd, buf, nbytes);
    if (fd >= 0 && fd < DESCRIPTORS && is_counter[fd] && length > 0)
        *(uint64_t *)buf *= EVENTS_FOR_A_FAULT;
    return length;
}
