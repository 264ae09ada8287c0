/* Asks one `git cat-file` about many objects, since a process for each would be far too slow. */
#pragma once

#include "base/common.h"

typedef struct GitBatch GitBatch;

typedef enum {
    GIT_BATCH_NAMES,   /* gives only hashes, and reads an expression as git itself does */
    GIT_BATCH_CONTENTS /* gives contents too, and ignores the replacements of `git replace` */
} GitBatchMode;

/* What git says of a name. Both texts are NULL if there is no such object. */
typedef struct {
    char *hash;
    char *contents; /* NULL for GIT_BATCH_NAMES */
} GitObject;

void git_object_clear(GitObject *object);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitObject, git_object_clear)

/* Returns a reader of the repository that holds `folder`. It starts git when it is first asked. */
GitBatch *git_batch_new(const char *folder, GitBatchMode mode);
void git_batch_free(GitBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitBatch, git_batch_free)

/* Fills `object`, which must be all zero, with what `name` means in git's syntax. Returns false if
 * git gave no answer at all, as when it cannot open the repository. */
bool git_batch_ask(GitBatch *batch, const char *name, GitObject *object);
