/* The function behind bstore_main(). It serves bstore if bstore started the program, and otherwise
 * runs the cells that the command line names. */
#include "lib/benchmark.h"
#include "lib/standalone.h"
#include "lib/worker.h"

#include <stdlib.h>

int bstore_start(int argc, char **argv, const char *compiler, bool optimised) {
    int status = getenv("BSTORE_WORKER") ? bstore_worker_main(compiler, optimised)
                                         : bstore_standalone_main(argc, argv);
    bstore_free_benchmarks();
    return status;
}
