/* `bstore import`: reads files on all cores, and streams their runs into the store. */
#pragma once

#include "manage/import_context.h"
#include "project/observer.h"

typedef struct {
    WriteCounts written;
    guint refused; /* files, and folders without any */
} Imported;

/* `format` may be NULL. A file that is refused is told to the observer, and costs only itself. The
 * store is opened once there is something to add. */
bool import_paths(Project *project, char *const *paths, const char *format,
                  const ImportOverrides *overrides, const Observer *observer, Imported *imported,
                  GError **error);
