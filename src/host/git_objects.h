/* Reads objects from a repository through one `git cat-file --batch`, since a process for each
 * would be far too slow for a history. */
#pragma once

#include "base/common.h"

typedef struct GitObjects GitObjects;

/* Returns a reader of the repository that holds `folder`. It starts git when it is first used. */
GitObjects *git_objects_new(const char *folder);
void git_objects_free(GitObjects *objects);

/* Returns the text of the commit to which a ref or the start of a hash leads, and sets `*hash` to
 * its full hash. The caller frees both. Returns NULL if there is no such commit. */
char *git_objects_read_commit(GitObjects *objects, const char *name, char **hash);
