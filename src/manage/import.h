/* `bstore import`: finds result files, reads them on all cores, and stores their runs. */
#pragma once

#include "manage/import_context.h"
#include "project/observer.h"
#include "project/project.h"
#include "store/store.h"

/* What an import has done. */
typedef struct {
    WriteCounts written;
    guint refused; /* files that could not be imported, and folders without any result file */
} ImportCounts;

/* Imports the files and folders in `paths`, which ends with NULL, and adds to the counts in
 * `*imported`. A folder stands for the result files in it and below it. `format` is the name of an
 * importer, or NULL to recognise each file by its content.
 *
 * A file that cannot be imported is reported through the observer's `error` callback and counted as
 * refused, and the others are still imported. The function itself fails only when the store cannot
 * be opened or written; the batches that were written before then stay in it.
 *
 * It opens the project's store, or creates it, only once there is something to add. */
bool import_paths(Project *project, char *const *paths, const char *format,
                  const ImportOverrides *overrides, const Observer *observer,
                  ImportCounts *imported, GError **error);
