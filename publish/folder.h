/* The folder of a site. It keeps a list of the files that are bstore's, and touches no others. */
#pragma once

#include "base/common.h"

typedef struct Folder Folder;

Folder *folder_open(const char *path, GError **error);
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/* Refuses a name that some other file has. */
bool folder_may_write(const Folder *folder, const char *name, GError **error);

/* Replaces the file in one step, unless it holds these bytes already. */
bool folder_write(Folder *folder, const char *name, const char *data, gsize size, GError **error);

/* Removes the files of an earlier site that were not written again. */
bool folder_finish(Folder *folder, GError **error);
