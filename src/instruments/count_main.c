/* bstore-count EXTENT FILE COMMAND...
 *
 * Runs a command with the processor's counters, and writes their totals to FILE as JSON. They count
 * in user space only, in all the command's threads and children. With the EXTENT "all" they count
 * from its start. With "regions" the command turns them on and off itself, as lib/region.h
 * describes.
 *
 * Without arguments, its exit status says whether instructions can be counted. */
#include "lib/region.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    uint64_t event;
} COUNTERS[] = {{.name = "instructions", .event = PERF_COUNT_HW_INSTRUCTIONS},
                {.name = "cache_misses", .event = PERF_COUNT_HW_CACHE_MISSES},
                {.name = "branch_misses", .event = PERF_COUNT_HW_BRANCH_MISSES}};
enum { COUNTER_COUNT = sizeof COUNTERS / sizeof *COUNTERS };

/* The first counter leads the group. This process only waits, so it adds nothing itself. */
static int open_counter(int index, int leader, bool counts_all) {
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = COUNTERS[index].event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = index == 0,
        .enable_on_exec = index == 0 && counts_all,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, leader, 0);
}

/* A counter that the kernel has shared with others would be an estimate, and is left out. */
static bool write_counts(const int counters[COUNTER_COUNT], const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    fputc('{', file);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        struct {
            uint64_t count, enabled_ns, running_ns;
        } reading;
        if (read(counters[i], &reading, sizeof reading) == sizeof reading &&
            reading.running_ns == reading.enabled_ns)
            fprintf(file, "\"%s\": %" PRIu64 ",", COUNTERS[i].name, reading.count);
    }
    fputc('}', file);
    return fclose(file) == 0;
}

int main(int argc, char **argv) {
    bool counts_all = argc > 1 && strcmp(argv[1], "all") == 0;
    int counters[COUNTER_COUNT];
    for (int i = 0; i < COUNTER_COUNT; i++)
        counters[i] = open_counter(i, i == 0 ? -1 : counters[0], counts_all);
    if (counters[0] < 0) {
        perror("cannot open the processor's counters");
        return EXIT_FAILURE;
    }
    if (argc < 4)
        return EXIT_SUCCESS;

    char leader[16];
    snprintf(leader, sizeof leader, "%d", counters[0]);
    if (!counts_all)
        setenv(COUNTERS_VARIABLE, leader, 1);
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[3], argv + 3);
        perror(argv[3]);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !write_counts(counters, argv[2])) {
        perror("bstore-count");
        return EXIT_FAILURE;
    }
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    return WEXITSTATUS(status);
}
