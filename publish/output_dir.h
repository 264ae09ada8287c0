/* The folder of a site. It keeps a list of the files that are bstore's, and touches no others.
 * Threads may write to it at once. */
#pragma once

#include "base/json.h"

typedef struct Folder Folder;

/* Waits for any other publisher. `entries` are the names that folder_write() will be given: it
 * refuses a folder in which other files have them. */
Folder *folder_open(const char *path, const char *const *entries, GError **error);
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/* Replaces the file in one step, unless it holds these bytes already. */
bool folder_write(Folder *folder, const char *name, const GString *content, GError **error);

/* "data/run-0123456789abcdef.js", for the stem "data/run". A file that is named after its content
 * never changes, so a new site can be written beside the old one. */
char *folder_name(const char *stem, const GString *content, const char *ending);

/* Writes a file under such a name, which it returns. */
char *folder_add(Folder *folder, const char *stem, const GString *content, const char *ending,
                 GError **error);

/* Whether an earlier site left this file, which then stays. */
bool folder_keep(Folder *folder, const char *name);

/* Removes the files of an earlier site that were neither written again nor kept, in the
 * order of their names. It stops at one that it cannot remove, and all stay in the list. */
bool folder_finish(Folder *folder, GError **error);
