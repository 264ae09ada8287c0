/* Tells whether a checkout differs from its commit. The git program decides that, so filters such
 * as Git LFS, line endings and every kind of index mean what they mean to git. */
#pragma once

#include "base/common.h"

/* Sets `*hash` to NULL if no tracked file differs from HEAD, in the checkout at `top` or in its
 * submodules. Otherwise it sets it to a SHA-256 of the files that differ and of the untracked ones,
 * which a build can see too.
 *
 * bstore's own files do not count. `store` is as for the next function. */
bool uncommitted_hash(const char *top, const char *store, char **hash, GError **error);

/* Whether bstore itself writes the file at an absolute path, which is then no part of the code: a
 * device's lock, the file that its output goes to, or the store with its journals. `store` is the
 * real path of that, or NULL. */
bool is_bstores_own_file(const char *path, const char *store);
