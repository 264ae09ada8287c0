/* A device, and the ways in which people name one. */
#pragma once

#include "base/json.h"

#define BACKEND_CPU "cpu"

typedef struct {
    char *id; /* "cuda:nvidia-h100#1": the device's part of a result's key */
    const char *backend;
    guint index;        /* among the back end's devices that this process can see */
    int sycl_index;     /* the same among those that SYCL lists; -1 when it does not */
    char *host_ordinal; /* its ordinal with no selector variable set, or NULL */
    cJSON *facts;       /* as its back end gave them; the fields below are lent from here */

    const char *name, *type;                   /* "cpu", "gpu" or "accelerator" */
    const char *driver, *uuid, *pci, *ordinal; /* any may be NULL */
    double memory_bytes, largest_buffer_bytes;
    bool fp64;
    bool is_partition;
} Device;

/* Copies the facts. It has no id yet. */
Device *device_new(const char *backend, guint index, const cJSON *facts);
void device_free(Device *device);
GPtrArray *device_array_new(void);

/* The id without its number: "cuda:nvidia-h100". */
char *device_id_model(const char *id);

/* Whether `pattern` is this id, with or without its number; its back end; or part of its model. */
bool device_id_matches(const char *id, const char *pattern);

/* The same, or "backend:index", or its UUID. */
bool device_matches(const Device *device, const char *pattern);

/* Whether a device of this back end could match. */
bool device_pattern_admits(const char *pattern, const char *backend);

/* A model's name as it stands in an id: lower case, without trade marks or a clock speed. */
char *device_slug(const char *name);

cJSON *device_to_json(const Device *device);
