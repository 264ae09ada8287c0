/* A device, and the patterns by which users name one. The caller frees the texts that these
 * functions return. */
#pragma once

#include "base/json.h"

/* The name of the back end of the host's processor. device/backend.h has all back ends. */
#define BACKEND_CPU "cpu"

/* The pattern that names every GPU, whatever its back end. */
#define ANY_GPU "gpu"

/* A processor or accelerator, as one back end sees it. The same card may be a device of two back
 * ends. */
typedef struct {
    char *id; /* such as "cuda:nvidia-h100#1"; results are recorded under it */
    const char *backend;
    guint index;    /* among the back end's devices that this process can see */
    int sycl_index; /* among those of them that SYCL lists; -1 if SYCL does not list it */
    char *own_mask; /* the value of its back end's `probed_mask` that selects it alone, or NULL */
    cJSON *facts;   /* as its back end reported them; the texts below point into this */

    const char *name;
    const char *type;                /* "cpu", "gpu" or "accelerator" */
    const char *driver, *uuid, *pci; /* any may be NULL */
    const char *ordinal;             /* what its back end's selector variable calls it, or NULL */
    double memory_bytes, largest_buffer_bytes;
    double compute_units; /* its cores or multiprocessors; NaN if unknown */
    double start_seconds; /* how long its driver took to start and list it */
    bool fp64;            /* it has double precision */
    bool is_partition;    /* it is a part of a card, such as a MIG instance */
    bool is_unpinned; /* it stands for whichever device a benchmark picks; see device/unpinned.h */
} Device;

/* Returns a device with a copy of the facts, and no id yet. `backend` must outlive it. */
Device *device_new(const char *backend, guint index, const cJSON *facts);

/* Frees a device that no array owns. */
void device_free(Device *device);

/* Returns an empty array that owns its devices. */
GPtrArray *device_array_new(void);

/* Whether it is the host's processor, through whichever back end. */
bool device_is_on_host(const Device *device);

/* Returns the id without its number, such as "cuda:nvidia-h100". */
char *device_id_model(const char *id);

/* Whether `pattern` names the device with this id. It may be the id with or without its number, the
 * back end, or a part of the model's name. ANY_GPU names it if its back end has only GPUs; of other
 * devices, the id does not tell. */
bool device_id_matches(const char *id, const char *pattern);

/* Like device_id_matches(), and also accepts "backend:index" and the device's UUID. It knows a
 * GPU of any back end. */
bool device_matches(const Device *device, const char *pattern);

/* Like device_matches(), for a recorded device with this id. `description` is what device_to_json()
 * gave when it was measured, or NULL. */
bool device_description_matches(const char *id, const cJSON *description, const char *pattern);

/* Whether `pattern` could match a device of this back end. It could unless it names another. */
bool device_pattern_admits(const char *pattern, const char *backend);

/* Returns a model's name as it appears in an id: lower case words joined by hyphens, without trade
 * marks or a clock speed. */
char *device_slug(const char *name);

/* Returns a new object that describes the device, for provenance and `bstore devices`. */
cJSON *device_to_json(const Device *device);
