/* A program that speaks the worker protocol itself, as one that is linked with libbstore does. */
#include "kinds/executor_worker.h"
#include "kinds/kind.h"

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    static const Field FIELDS[] = {
        {.key = "program",
         .read = read_program,
         .offset = offsetof(BenchmarkEntry, arguments),
         .required = true},
        {0},
    };
    return read_program_entry(reader, object, FIELDS, entry);
}

const BenchmarkKind PROGRAM_KIND = {
    .key = "program",
    .read = read_entry,
    .list = list_worker_benchmarks,
    .executor = &WORKER_EXECUTOR,
    .loop_bounds = LOOP_IS_MARKED,
    .checks_own_output = true,
};
