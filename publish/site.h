/* Turns a store into a static site. docs/site.md describes its files. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *folder;
    const char *project;
    const cJSON *comparison; /* for a page of its own, or NULL */
} Site;

bool site_publish(Store *store, const Site *site, GError **error);
