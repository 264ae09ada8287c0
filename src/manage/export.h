/* Writes stored runs and notes as receipts, for `bstore export` and for Slurm tasks.
 *
 * Exporting is also the way to save a damaged store. Whatever cannot be read is therefore reported
 * through the observer's `error` callback and left out, and the rest is still written. */
#pragma once

#include "project/filter.h"
#include "project/observer.h"
#include "project/project.h"
#include "store/store.h"

#include <stdio.h>

/* The runs chosen for export, and how writing them has gone so far. */
typedef struct {
    Store *store;             /* borrowed */
    GPtrArray *runs;          /* Run, as listed; each is loaded in full when it is written */
    const Observer *observer; /* borrowed */
    guint written;            /* how many runs have been written */
    bool found_damage;        /* something could not be read */
} Export;

/* Chooses the runs that query_runs() gives, and fails as that does. If `revision` is NULL and the
 * filter names no machine, device or environment, it chooses every run that was ever added, removed
 * ones included, and cannot fail. The project's store must be open. */
Export *export_new(Project *project, const char *revision, const Filter *filter,
                   const Observer *observer, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* Prints a receipt for each chosen run, and then one for every note in the store. */
void export_print(Export *export, FILE *stream);

/* Writes the same receipts to a file. Fails when it cannot be written, or is the store itself. */
bool export_write(Export *export, const char *path, GError **error);

/* Writes all runs of the project's temporary store to `path`, before that store is deleted. Without
 * any runs it writes nothing, and succeeds. If the file cannot be written, it passes the receipts
 * to rescue_receipts() and fails. */
bool export_temp_store(Project *project, const char *path, const Observer *observer,
                       GError **error);
