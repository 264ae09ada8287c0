/* bstore-probe BACKEND: lists a back end's devices to bstore, as a worker's single message. It is a
 * program of its own because drivers may hang or crash, and do not survive a fork. */
#include "lib/runtime.h"
#include "lib/wire.h"

#include <stdlib.h>

static void put_text(Wire *wire, const char *key, const char *text) {
    bstore_wire_text(wire, key, text && *text ? text : NULL);
}

static void put_known(Wire *wire, const char *key, double number) {
    if (number > 0)
        bstore_wire_number(wire, key, number);
}

static void put_facts(Wire *wire, const Facts *facts) {
    bstore_wire_enter(wire, NULL, '{');
    put_text(wire, "name", facts->name);
    put_text(wire, "type", facts->type);
    put_text(wire, "driver", facts->driver);
    put_text(wire, "uuid", facts->uuid);
    put_text(wire, "pci", facts->pci);
    put_text(wire, "ordinal", facts->ordinal);
    put_text(wire, "ecc", facts->ecc);
    bstore_wire_number(wire, "memory_bytes", facts->memory_bytes);
    bstore_wire_number(wire, "largest_buffer_bytes", facts->largest_buffer_bytes);
    bstore_wire_flag(wire, "fp64", facts->fp64);
    bstore_wire_flag(wire, "outside_sycl", facts->is_outside_sycl);
    bstore_wire_flag(wire, "partition", facts->is_partition);
    put_known(wire, "max_core_hz", facts->max_core_hz);
    put_known(wire, "max_memory_hz", facts->max_memory_hz);
    put_known(wire, "power_limit_watts", facts->power_limit_watts);
    put_known(wire, "busy_pct", facts->busy_pct);
    bstore_wire_leave(wire, '}');
}

int main(int argc, char **argv) {
    if (argc != 2)
        bstore_die("it is started by bstore; use `bstore devices`");
    Wire wire = bstore_wire_open();
    State state = {0};
    FactList found = {0};
    const Runtime *runtime = bstore_find_runtime(&state, argv[1]);
    if (runtime && runtime->list)
        runtime->list(&state, &found);

    bstore_wire_begin(&wire, "devices");
    put_text(&wire, "reason", state.failed);
    bstore_wire_enter(&wire, "devices", '[');
    for (size_t i = 0; i < found.count && !state.failed; i++)
        put_facts(&wire, &found.items[i]);
    bstore_wire_leave(&wire, ']');
    bstore_wire_send(&wire);
    /* A driver's exit handlers can take longer than all of the above. */
    _Exit(EXIT_SUCCESS);
}
