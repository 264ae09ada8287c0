/* Reads other tools' result files, and our receipts. docs/importing.md describes each. */
#pragma once

#include "formats/import_builder.h"

/* What the files of one import share. Threads may use it at once. */
typedef struct ImportCache ImportCache;
ImportCache *import_cache_new(void);
void import_cache_free(ImportCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportCache, import_cache_free)

extern const char *const FORMAT_NAMES[];

/* `format` is one of those, or NULL to tell it by content. For a file that only describes results
 * which lie beside it, the error is ERROR_METADATA_FILE. */
ImportBuilder *formats_read(const char *path, const char *format, ImportCache *cache,
                            GError **error);

const char *const *importer_names(void);
