/* Opens the device that bstore chose, waits for it, and reads its own clocks. */
#include "lib/device.h"

#include <stdlib.h>
#include <string.h>

/* By hand, BSTORE_DEVICE is a back end or "backend:index"; without it, the first one declared. */
static const char *wanted_device(const State *state) {
    const char *named = getenv("BSTORE_DEVICE");
    if (named && *named)
        return named;
    return state->benchmark->backend_count > 0 ? state->benchmark->backends[0] : "cpu";
}

const char *bstore_backend(const bstore_state *state) {
    const Device *device = state_of(state)->device;
    return device && device->runtime ? device->runtime->name : "cpu";
}

static bool declares(const bstore_benchmark *benchmark, const char *backend) {
    for (size_t i = 0; i < benchmark->backend_count; i++)
        if (strcmp(benchmark->backends[i], backend) == 0)
            return true;
    return benchmark->backend_count == 0 && strcmp(backend, "cpu") == 0;
}

/* The UUID has the last word, so that a result is never filed under another unit. The index comes
 * first, since two OpenCL platforms may offer one card. */
static size_t choose_unit(const FactList *list, const char *device) {
    const char *uuid = getenv("BSTORE_DEVICE_UUID"), *index = getenv("BSTORE_DEVICE_INDEX");
    if (!index && strchr(device, ':'))
        index = strchr(device, ':') + 1;
    char *end = NULL;
    size_t at = index ? strtoul(index, &end, 10) : 0;
    if (index && *end)
        at = list->count;
    if (!uuid || !*uuid || (at < list->count && strcmp(list->items[at].uuid, uuid) == 0))
        return at;
    for (at = 0; at < list->count && strcmp(list->items[at].uuid, uuid) != 0;)
        at++;
    return at;
}

static void open_unit(State *state, const char *name) {
    Device *device = state->device;
    FactList list = {0};
    device->runtime->list(state, &list);
    size_t index = choose_unit(&list, name);
    if (index >= list.count)
        bstore_fail(&state->shared, "the device %s is not visible to this process", name);
    else if (state->demands.needs_fp64 && !list.items[index].fp64)
        bstore_skip(&state->shared, "needs fp64, which this device lacks");
    if (!given_up(state)) {
        device->is_open = true;
        device->opened = device->runtime->open(state, index, &list.items[index]);
    }
    free(list.items);
}

void bstore_device_open(State *state) {
    Device *device = state->device = bstore_grow(NULL, 0, sizeof(Device));
    const char *name = wanted_device(state);
    const Runtime *runtime = bstore_find_runtime(state, name);
    if (runtime && !declares(state->benchmark, runtime->name))
        bstore_skip(&state->shared, "it does not run on %s", runtime->name);
    if (!runtime || given_up(state))
        return;
    device->runtime = state->demands.on_host ? &bstore_cpu_runtime : runtime;
    if (device->runtime->list)
        open_unit(state, name);
    else
        device->opened = device->runtime->open(state, 0, NULL);
}

void bstore_device_close(State *state) {
    Device *device = state->device;
    if (device->is_open && !given_up(state))
        device->runtime->wait(state);
    bstore_release_kernels(state);
    if (device->evictor)
        device->runtime->release(device->evictor);
    if (device->is_open)
        device->runtime->close();
    free(device);
    state->device = NULL;
}

Device *bstore_usable_device(bstore_state *state) {
    if (!state_of(state)->device)
        bstore_die(
            "a cell has no device while it is described; use it in the benchmark's function");
    return given_up(state_of(state)) ? NULL : state_of(state)->device;
}

void *bstore_device_handle(bstore_state *state) {
    const Device *device = bstore_usable_device(state);
    return device ? device->opened.handle : NULL;
}

void bstore_use_queue(bstore_state *state, void *queue) {
    Device *device = bstore_usable_device(state);
    if (device && device->runtime->use_queue) {
        device->runtime->use_queue(state_of(state), queue);
        device->is_used = true;
    }
}

void bstore_wait_with(bstore_state *state, bstore_waiter *waiter, void *data) {
    Device *device = bstore_usable_device(state);
    if (device) {
        device->waiter = waiter;
        device->waiter_data = data;
    }
}

void bstore_wait(bstore_state *state) {
    const Device *device = bstore_usable_device(state);
    if (device && device->waiter)
        device->waiter(device->waiter_data);
    if (device && device->runtime->wait)
        device->runtime->wait(state_of(state));
}

/* Work that only the benchmark's own function can wait for is on no queue that could be marked. */
static bool sees_work(const Device *device) {
    return device->is_used || (device->opened.waits_for_all && !device->waiter);
}

void bstore_device_begin(State *state) {
    Device *device = bstore_usable_device(&state->shared);
    if (device && device->runtime->mark && sees_work(device))
        device->is_marked = device->runtime->mark(state, MARK_BEGIN);
}

void bstore_device_end(State *state) {
    const Device *device = bstore_usable_device(&state->shared);
    if (device && device->is_marked)
        device->runtime->mark(state, MARK_END);
    bstore_wait(&state->shared);
}

void bstore_device_account(State *state) {
    Device *device = bstore_usable_device(&state->shared);
    if (!device || !device->is_marked)
        return;
    device->is_marked = false;
    state->has_device_time = true;
    state->device_seconds += device->runtime->elapsed(state);
}

void bstore_device_read_clocks(State *state) {
    const Device *device = bstore_usable_device(&state->shared);
    if (device && device->runtime->read_clocks)
        device->runtime->read_clocks(&state->clocks);
}

void bstore_device_evict_cache(State *state) {
    Device *device = bstore_usable_device(&state->shared);
    if (!device)
        return;
    /* Twice its size, since a cache does not replace lines strictly by age. */
    size_t bytes = 2 * device->opened.cache_bytes;
    if (bytes == 0)
        bstore_skip(&state->shared, "needs a cold cache, and the device does not tell its size");
    else if (!device->evictor)
        device->evictor = device->runtime->alloc(state, bytes);
    if (device->evictor)
        device->runtime->overwrite(state, device->evictor, bytes);
}

void bstore_device_end_loop(State *state) {
    Device *device = state->device;
    state->is_unwatched = device->is_open && !sees_work(device) && !device->waiter;
    device->waiter = NULL;
    if (device->is_open)
        device->runtime->use_queue(state, NULL);
}
