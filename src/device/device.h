/* Devices, and the table of back ends that find them. */
#pragma once

#include "base/json.h"

#define BACKEND_CPU "cpu"

/* The back ends that a benchmark may declare; ends with NULL. */
extern const char *const BACKEND_NAMES[];

typedef struct {
    char *id; /* "cpu:amd-epyc": the device's part of a result's key */
    char *backend;
    guint index; /* among the back end's devices */
    char *name;
    char *driver;
    double memory_bytes;
    double largest_buffer_bytes;
    bool fp64;
} Device;

typedef struct {
    const char *name;
    /* Appends a Device for each one present, with its name and facts filled in. */
    void (*find)(GPtrArray *devices);
} Backend;

extern const Backend CPU_BACKEND;

/* Every device of this host, back end by back end. */
GPtrArray *devices_find(void);

/* Whether `pattern` is this id, its back end, or a part of its model's name. */
bool device_id_matches(const char *id, const char *pattern);

/* The same, or "backend:index". */
bool device_matches(const Device *device, const char *pattern);

/* A model's name as it stands in an id: lower case, without trade marks or a clock speed. */
char *device_slug(const char *name);

cJSON *device_to_json(const Device *device);
