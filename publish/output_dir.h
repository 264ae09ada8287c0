/* The folder that a site is written to.
 *
 * It may hold other people's files, so a manifest in it, bstore-files.txt, lists those that bstore
 * wrote. No other file is ever replaced or removed. All names are paths relative to the folder.
 *
 * Between opening and finishing, threads may call these functions at once. */
#pragma once

#include "base/common.h"

#define MANIFEST_NAME "bstore-files.txt"

typedef struct OutputDir OutputDir;

/* Opens the folder, creating it if necessary, and locks it against other publishers, for which it
 * waits. `fixed_names`, which ends with NULL, lists the files that will be written under the same
 * names as always. It fails at once if one of those exists and is not bstore's. */
OutputDir *output_dir_open(const char *path, const char *const *fixed_names, GError **error);

/* Releases the lock. It removes no file. */
void output_dir_free(OutputDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputDir, output_dir_free)

/* Whether a file of this name exists, and bstore did not write it. */
bool output_dir_is_foreign(const OutputDir *dir, const char *name);

/* Makes a file part of the new site. The file is replaced atomically, unless it has this content
 * already. A second call with the same name does nothing. */
bool output_dir_write(OutputDir *dir, const char *name, const GString *content, GError **error);

/* Returns a name that has a hash of `content` between the stem and the ending, such as
 * "data/run-0123456789abcdef.js" for "data/run" and ".js". A file with such a name never changes,
 * so a new site can be written beside the old one. The caller frees the name. */
char *output_dir_name(const char *stem, const GString *content, const char *ending);

/* Writes a file under the name that output_dir_name() gives it, and returns that name. */
char *output_dir_add(OutputDir *dir, const char *stem, const GString *content, const char *ending,
                     GError **error);

/* Makes a file of an earlier site part of the new one, without reading it. Returns false if there
 * is no such file, or if it is part of the new site already. */
bool output_dir_keep(OutputDir *dir, const char *name);

/* Removes the files of earlier sites that are not part of the new one, in the order of their names,
 * and rewrites the manifest. If one cannot be removed, it stops and leaves the manifest as it is,
 * so that the next publish tries again. */
bool output_dir_finish(OutputDir *dir, GError **error);
