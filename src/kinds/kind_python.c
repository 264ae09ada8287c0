/* A folder of asv's benchmarks. Python runs src/worker/bstore_asv_worker.py on it, which speaks the
 * worker protocol. */
#include "host/files.h"
#include "kinds/executor_worker.h"
#include "kinds/kind.h"

static bool read_folder(const Reader *reader, const cJSON *value, void *target) {
    GStrv arguments = g_new0(char *, 2);
    *(GStrv *)target = arguments;
    return read_name(reader, value, &arguments[0]);
}

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    static const Field FIELDS[] = {
        {.key = "python",
         .read = read_folder,
         .offset = offsetof(BenchmarkEntry, arguments),
         .required = true},
        {.key = "interpreter", .read = read_name, .offset = offsetof(BenchmarkEntry, python)},
        {0},
    };
    return read_program_entry(reader, object, FIELDS, entry);
}

static GStrv interpreter(const BenchmarkEntry *entry) {
    g_autofree char *helpers = files_part_folder(PART_HELPERS);
    g_autofree char *worker = g_build_filename(helpers, "bstore_asv_worker.py", NULL);
    return g_strdupv((char *[]){entry->python ? entry->python : "python3", worker, NULL});
}

const BenchmarkKind PYTHON_KIND = {
    .key = "python",
    .read = read_entry,
    .interpreter = interpreter,
    .list = list_worker_benchmarks,
    .executor = &WORKER_EXECUTOR,
    .loop_bounds = LOOP_IS_MARKED,
};
