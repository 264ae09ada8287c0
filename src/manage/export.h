/* Runs on their way out of a store, as receipts. What cannot be read is told to the observer, and
 * costs only itself. */
#pragma once

#include "project/filter.h"
#include "project/observer.h"
#include "project/project.h"

#include <stdio.h>

typedef struct {
    Store *store;
    GPtrArray *runs; /* as the store lists them */
    const Observer *observer;
    guint written;
    bool found_damage;
} Export;

/* Of the runs that query_runs() gives; without a revision or a context, of all ever added. */
Export *export_new(Project *project, const char *revision, const Filter *filter,
                   const Observer *observer, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* A receipt for each of its runs, and for every note. */
void export_print(Export *export, FILE *stream);
bool export_write(Export *export, const char *path, GError **error);

/* Writes the runs of the project's private store, if it has any; or else rescues them. */
bool export_temp_store(Project *project, const char *path, const Observer *observer,
                       GError **error);
