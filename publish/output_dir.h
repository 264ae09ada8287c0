/* The folder of a site. It keeps a list of the files that are bstore's, and touches no others.
 * Threads may write to it at once. */
#pragma once

#include "base/json.h"

typedef struct OutputDir OutputDir;

/* Waits for any other publisher. `entries` are the names that output_dir_write() will be given: it
 * refuses a folder in which other files have them. */
OutputDir *output_dir_open(const char *path, const char *const *entries, GError **error);
void output_dir_free(OutputDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputDir, output_dir_free)

/* Replaces the file in one step, unless it holds these bytes already. */
bool output_dir_write(OutputDir *dir, const char *name, const GString *content, GError **error);

/* "data/run-0123456789abcdef.js", for the stem "data/run". A file that is named after its content
 * never changes, so a new site can be written beside the old one. */
char *output_dir_name(const char *stem, const GString *content, const char *ending);

/* Writes a file under such a name, which it returns. */
char *output_dir_add(OutputDir *dir, const char *stem, const GString *content, const char *ending,
                     GError **error);

/* Whether an earlier site left this file, which then stays. */
bool output_dir_keep(OutputDir *dir, const char *name);

/* Removes the files of an earlier site that were neither written again nor kept, in the
 * order of their names. It stops at one that it cannot remove, and all stay in the list. */
bool output_dir_finish(OutputDir *dir, GError **error);
