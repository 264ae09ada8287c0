/* bstore-probe BACKEND: sends bstore the devices of one back end, as a single message in the
 * format of the worker protocol. It is a separate program because drivers may hang or crash, and
 * do not survive a fork. */
#include "lib/backends.h"
#include "lib/cell.h"
#include "lib/runtime.h"
#include "lib/util.h"
#include "lib/wire.h"

#include <stdlib.h>

static void put_text_if_known(Wire *wire, const char *key, const char *text) {
    bstore_wire_put_text(wire, key, text && *text ? text : NULL);
}

static void put_number_if_known(Wire *wire, const char *key, double number) {
    if (number > 0)
        bstore_wire_put_number(wire, key, number);
}

static void put_device_info(Wire *wire, const DeviceInfo *info) {
    bstore_wire_begin_object(wire, NULL);
    put_text_if_known(wire, "name", info->name);
    put_text_if_known(wire, "type", info->type);
    put_text_if_known(wire, "driver", info->driver);
    put_text_if_known(wire, "uuid", info->uuid);
    put_text_if_known(wire, "pci", info->pci);
    put_text_if_known(wire, "ordinal", info->ordinal);
    put_text_if_known(wire, "ecc", info->ecc);
    bstore_wire_put_number(wire, "memory_bytes", info->memory_bytes);
    bstore_wire_put_number(wire, "largest_buffer_bytes", info->largest_buffer_bytes);
    bstore_wire_put_flag(wire, "fp64", info->fp64);
    bstore_wire_put_flag(wire, "outside_sycl", info->is_outside_sycl);
    bstore_wire_put_flag(wire, "partition", info->is_partition);
    put_number_if_known(wire, "compute_units", info->compute_units);
    put_number_if_known(wire, "max_core_hz", info->max_core_hz);
    put_number_if_known(wire, "max_memory_hz", info->max_memory_hz);
    put_number_if_known(wire, "power_limit_watts", info->power_limit_watts);
    put_number_if_known(wire, "busy_pct", info->busy_pct);
    bstore_wire_end_object(wire);
}

int main(int argc, char **argv) {
    if (argc != 2)
        bstore_die("it is started by bstore; use `bstore devices`");
    Wire wire = bstore_wire_open();
    CellState cell = {0}; /* it only receives the back end's error */
    DeviceInfoList found = {0};
    int64_t started = bstore_nanoseconds();
    const Runtime *runtime = bstore_find_runtime(&cell, argv[1]);
    if (runtime && runtime->list_devices)
        runtime->list_devices(&cell, &found);

    bstore_wire_begin_message(&wire, "devices");
    put_text_if_known(&wire, "reason", cell.fail_reason);
    bstore_wire_put_number(&wire, "seconds", (double)(bstore_nanoseconds() - started) / 1e9);
    bstore_wire_begin_array(&wire, "devices");
    for (size_t i = 0; i < found.count && !cell.fail_reason; i++)
        put_device_info(&wire, &found.items[i]);
    bstore_wire_end_array(&wire);
    bstore_wire_send(&wire);
    /* Skip the driver's exit handlers, which can take longer than all of the above. */
    _Exit(EXIT_SUCCESS);
}
