/* Reads a file of results in any format that bstore knows: those of other tools, and its own
 * receipts. docs/importing.md describes each. */
#pragma once

#include "formats/import_builder.h"
#include "formats/import_cache.h"

/* Reads one file, and returns a closed builder with its runs, commits and notes. The caller frees
 * the builder, which borrows `path`. `format` is one of importer_names(), or NULL to recognise the
 * format by the content.
 *
 * Returns NULL if the file cannot be read, is malformed or holds no results. For a file that only
 * describes the result files beside it, the error has the code ERROR_METADATA_FILE. */
ImportBuilder *formats_read(const char *path, const char *format, ImportCache *cache,
                            GError **error);

/* Reads a folder of Criterion.rs in the same way, but leaves out the results that were written
 * before `since`, in microseconds since 1970. formats_read() takes such a folder too. */
ImportBuilder *formats_read_folder(const char *folder, gint64 since, GError **error);

/* Lends the names of all formats, followed by NULL. */
const char *const *importer_names(void);

/* Lends the endings that the names of result files have, such as ".json", each once and followed by
 * NULL. */
const char *const *importer_endings(void);
