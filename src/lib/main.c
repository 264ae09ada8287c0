/* The function behind bstore_main(). It serves bstore if bstore started the program, and otherwise
 * runs the cells that the command line names. */
#include "lib/benchmark.h"
#include "lib/runtime_cuda.h"
#include "lib/standalone.h"
#include "lib/worker.h"

#include <stdlib.h>

int bstore_start_with(int argc, char **argv, const char *compiler, bool optimised,
                      bstore_error_getter *cuda_get_last_error) {
    bstore_cuda_use_runtime(cuda_get_last_error);
    int status = getenv("BSTORE_WORKER") ? bstore_worker_main(compiler, optimised)
                                         : bstore_standalone_main(argc, argv);
    bstore_free_benchmarks();
    return status;
}

int bstore_start(int argc, char **argv, const char *compiler, bool optimised) {
    return bstore_start_with(argc, argv, compiler, optimised, bstore_cuda_get_last_error);
}
