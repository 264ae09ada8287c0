/* The worker's side of the protocol in docs/formats.md. A worker process serves one request: it
 * either lists the benchmarks or runs one round of one cell. */
#pragma once

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Serves bstore's request and returns the exit status. `compiler` and `optimised` tell how the
 * program was built. A cell that fails is reported to bstore; a request that cannot be served ends
 * the program with a message. */
int bstore_worker_main(const char *compiler, bool optimised);

#pragma GCC visibility pop
