#include "lib/device.h"

#include "lib/backends.h"
#include "lib/util.h"

#include <stdlib.h>
#include <string.h>

/* Returns the device's name: BSTORE_DEVICE, which is a back end or "backend:index", or else the
 * first back end that the benchmark declares. */
static const char *wanted_device(const CellState *cell) {
    const char *named = getenv("BSTORE_DEVICE");
    if (named && *named)
        return named;
    return cell->benchmark->backend_count > 0 ? cell->benchmark->backends[0] : "cpu";
}

const char *bstore_backend(const bstore_state *state) {
    const CellDevice *device = cell_of(state)->device;
    return device && device->runtime ? device->runtime->name : "cpu";
}

static bool declares_backend(const bstore_benchmark *benchmark, const char *backend) {
    for (size_t i = 0; i < benchmark->backend_count; i++)
        if (strcmp(benchmark->backends[i], backend) == 0)
            return true;
    return benchmark->backend_count == 0 && strcmp(backend, "cpu") == 0;
}

/* Returns the index from BSTORE_DEVICE_INDEX, or else from after the colon in `name`, or else 0.
 * If that text is not a number, it returns `count`. */
static size_t wanted_index(const char *name, size_t count) {
    const char *text = getenv("BSTORE_DEVICE_INDEX");
    const char *colon = strchr(name, ':');
    if (!text && colon)
        text = colon + 1;
    if (!text)
        return 0;
    char *end = NULL;
    size_t index = strtoul(text, &end, 10);
    return *end ? count : index;
}

/* Returns the index of the wanted device in `list`, or at least `list->count` if it is not there.
 *
 * If bstore gave a UUID, the device must have it, so that a result is never recorded under another
 * card. The index is still tried first, because two OpenCL platforms may offer the same card. */
static size_t choose_device(const DeviceInfoList *list, const char *name) {
    size_t index = wanted_index(name, list->count);
    const char *uuid = getenv("BSTORE_DEVICE_UUID");
    if (!uuid || !*uuid)
        return index;
    if (index < list->count && strcmp(list->items[index].uuid, uuid) == 0)
        return index;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].uuid, uuid) == 0)
            return i;
    return list->count;
}

static void open_listed_device(CellState *cell, const char *name) {
    CellDevice *device = cell->device;
    DeviceInfoList list = {0};
    device->runtime->list_devices(cell, &list);
    size_t index = choose_device(&list, name);
    if (index >= list.count)
        bstore_fail(&cell->base, "the device %s is not visible to this process", name);
    else if (cell->description.needs_fp64 && !list.items[index].fp64)
        bstore_skip(&cell->base, "needs fp64, which this device lacks");
    if (!is_skipped_or_failed(cell)) {
        device->is_open = true;
        device->opened = device->runtime->open(cell, index, &list.items[index]);
    }
    free(list.items);
}

void bstore_device_open(CellState *cell) {
    CellDevice *device = bstore_new(sizeof *device);
    cell->device = device;
    const char *name = wanted_device(cell);
    const Runtime *runtime = bstore_find_runtime(cell, name);
    if (runtime && !declares_backend(cell->benchmark, runtime->name))
        bstore_skip(&cell->base, "it does not run on %s", runtime->name);
    if (!runtime || is_skipped_or_failed(cell))
        return;
    device->runtime = cell->description.on_host ? bstore_find_runtime(cell, "cpu") : runtime;
    if (device->runtime->list_devices)
        open_listed_device(cell, name);
    else
        device->opened = device->runtime->open(cell, 0, NULL);
}

void bstore_device_drain(CellState *cell) {
    if (cell->device->is_open && !is_skipped_or_failed(cell))
        cell->device->runtime->wait(cell);
}

void bstore_device_close(CellState *cell) {
    CellDevice *device = cell->device;
    if (device->eviction_buffer)
        device->runtime->free_buffer(device->eviction_buffer);
    if (device->is_open)
        device->runtime->close();
    free(device);
    cell->device = NULL;
}

CellDevice *bstore_usable_device(bstore_state *state) {
    const CellState *cell = cell_of(state);
    if (!cell->device)
        bstore_die(
            "a cell has no device while it is described; use it in the benchmark's function");
    return is_skipped_or_failed(cell) ? NULL : cell->device;
}

void *bstore_device_handle(bstore_state *state) {
    const CellDevice *device = bstore_usable_device(state);
    return device ? device->opened.handle : NULL;
}

void bstore_use_queue(bstore_state *state, void *queue) {
    CellDevice *device = bstore_usable_device(state);
    if (device && device->runtime->use_queue) {
        device->runtime->use_queue(cell_of(state), queue);
        device->has_known_queue = true;
    }
}

void bstore_wait_with(bstore_state *state, bstore_waiter *waiter, void *data) {
    CellDevice *device = bstore_usable_device(state);
    if (device) {
        device->waiter = waiter;
        device->waiter_data = data;
    }
}

/* No wait reports a launch that was refused. Up to ROCm 6, any later call of HIP overwrites the
 * error, so this must come before each call of our own that follows the benchmark's. */
static void check_own_calls(CellState *cell) {
    const CellDevice *device = bstore_usable_device(&cell->base);
    if (device && device->runtime->take_last_error && cell->phase == CELL_LOOP)
        device->runtime->take_last_error(cell);
}

void bstore_wait(bstore_state *state) {
    check_own_calls(cell_of(state));
    const CellDevice *device = bstore_usable_device(state);
    if (device && device->waiter)
        device->waiter(device->waiter_data);
    if (device && device->runtime->wait)
        device->runtime->wait(cell_of(state));
}

/* Returns whether the runtime can wait for the benchmark's work, and so time it. A benchmark
 * that has its own waiter is taken to use a queue that the runtime cannot reach. */
static bool can_see_work(const CellDevice *device) {
    return device->has_known_queue || (device->opened.waits_for_all && !device->waiter);
}

void bstore_device_start_timing(CellState *cell) {
    CellDevice *device = bstore_usable_device(&cell->base);
    if (device && device->runtime->record_timestamp && can_see_work(device))
        device->is_timing = device->runtime->record_timestamp(cell, TIMESTAMP_BEGIN);
}

void bstore_device_stop_timing(CellState *cell) {
    check_own_calls(cell);
    const CellDevice *device = bstore_usable_device(&cell->base);
    if (device && device->is_timing)
        device->runtime->record_timestamp(cell, TIMESTAMP_END);
    bstore_wait(&cell->base);
}

void bstore_device_add_elapsed(CellState *cell) {
    CellDevice *device = bstore_usable_device(&cell->base);
    if (!device || !device->is_timing)
        return;
    device->is_timing = false;
    cell->has_device_time = true;
    cell->device_seconds += device->runtime->elapsed_seconds(cell);
}

void bstore_device_read_clocks(CellState *cell) {
    const CellDevice *device = bstore_usable_device(&cell->base);
    if (device && device->runtime->read_clocks)
        device->runtime->read_clocks(&cell->clocks);
}

void bstore_device_evict_cache(CellState *cell) {
    CellDevice *device = bstore_usable_device(&cell->base);
    if (!device)
        return;
    /* Write twice the cache's size, since a cache does not replace lines strictly by age. */
    size_t bytes = 2 * device->opened.cache_bytes;
    if (bytes == 0)
        bstore_skip(&cell->base, "needs a cold cache, and the device does not tell its size");
    else if (!device->eviction_buffer)
        device->eviction_buffer = device->runtime->alloc_buffer(cell, bytes);
    if (device->eviction_buffer)
        device->runtime->overwrite(cell, device->eviction_buffer, bytes);
}

void bstore_device_begin_loop(CellState *cell) {
    const CellDevice *device = bstore_usable_device(&cell->base);
    if (device && device->runtime->take_last_error)
        device->runtime->take_last_error(NULL);
}

void bstore_device_end_loop(CellState *cell) {
    CellDevice *device = cell->device;
    cell->had_no_queue = device->is_open && !can_see_work(device) && !device->waiter;
    device->waiter = NULL;
    if (device->is_open)
        device->runtime->use_queue(cell, NULL);
}
