/* What the CUDA and HIP back ends share. HIP copies CUDA's driver API under other names, so memory,
 * modules, launches and events need writing only once. */
#pragma once

#include "lib/cuda_hip_api.h"
#include "lib/driver.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

typedef enum { VENDOR_CUDA, VENDOR_HIP } Vendor;

/* What the shared code needs of the back end. */
typedef struct {
    Vendor vendor;
    const char *const *files; /* the names of its library, as bstore_load_library() takes them */
    const char *own_names;    /* the functions that only it has, and where their pointers go */
    void *own_functions;
    /* Sets the name and the meaning of an error code. It may leave either NULL. */
    void (*describe_error)(unsigned code, const char **name, const char **meaning);
    /* Adds to `info` what only it can tell. The name and the memory are there already. */
    void (*describe_device)(int device, const unsigned char uuid[UUID_BYTES], int version,
                            DeviceInfo *info);
} VendorApi;

/* Loads the library and appends its devices. All other functions here use that `api`. */
void bstore_gpu_list_devices(CellState *cell, const VendorApi *api, DeviceInfoList *found);

/* Returns true if `code` is success. Otherwise fails the cell with the name of the call. */
bool bstore_gpu_succeeded(CellState *cell, const char *call, unsigned code);

/* Sets `*device` to the vendor's number for the device at `index` of that list. */
bool bstore_gpu_get_device(CellState *cell, size_t index, int *device);

/* Returns an attribute of a device, or 0 if it has none of that kind. */
int bstore_gpu_attribute(unsigned attribute, int device);

/* Create and destroy the events of the timestamps, on the device that is current. */
bool bstore_gpu_create_events(CellState *cell);
void bstore_gpu_destroy_events(void);

/* These are members of Runtime, which SHARED_OPERATIONS fills in. */
void *bstore_gpu_alloc_buffer(CellState *cell, size_t bytes);
void bstore_gpu_free_buffer(void *buffer);
void bstore_gpu_upload(CellState *cell, void *buffer, size_t offset, const void *from,
                       size_t bytes);
void bstore_gpu_download(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes);
void bstore_gpu_overwrite(CellState *cell, void *buffer, size_t bytes);
void *bstore_gpu_load_module(CellState *cell, const void *code, size_t size);
void bstore_gpu_unload_module(void *module);
void *bstore_gpu_find_kernel(CellState *cell, void *module, const char *name);
void bstore_gpu_launch(CellState *cell, const KernelLaunch *call);
void bstore_gpu_use_queue(CellState *cell, void *stream);
void bstore_gpu_wait(CellState *cell);
bool bstore_gpu_record_timestamp(CellState *cell, Timestamp which);
double bstore_gpu_elapsed_seconds(CellState *cell);

#define SHARED_OPERATIONS                                                                          \
    .alloc_buffer = bstore_gpu_alloc_buffer, .free_buffer = bstore_gpu_free_buffer,                \
    .upload = bstore_gpu_upload, .download = bstore_gpu_download,                                  \
    .overwrite = bstore_gpu_overwrite, .load_module = bstore_gpu_load_module,                      \
    .unload_module = bstore_gpu_unload_module, .find_kernel = bstore_gpu_find_kernel,              \
    .launch = bstore_gpu_launch, .use_queue = bstore_gpu_use_queue, .wait = bstore_gpu_wait,       \
    .record_timestamp = bstore_gpu_record_timestamp, .elapsed_seconds = bstore_gpu_elapsed_seconds

#pragma GCC visibility pop
