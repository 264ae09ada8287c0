#include "kernel.h"

#include <bstore.h>

static void empty(bstore_state *state) {
    while (bstore_keep_running(state))
        continue;
}

static void hash(bstore_state *state) {
    static unsigned char bytes[MOST_BYTES];
    size_t count = bstore_int(state, "n");
    while (bstore_keep_running(state))
        bstore_keep(fnv1a(bytes, count));
}

int main(int argc, char **argv) {
    bstore_add("empty", empty);
    bstore_size_axis(bstore_add("hash", hash), "n", "64", "65536");
    return bstore_main(argc, argv);
}
