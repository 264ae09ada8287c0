/* The two ways in which host/git.c reads a repository. libgit2 is the faster. The git program opens
 * what libgit2 cannot, such as repositories with SHA-256 hashes or a reftable.
 *
 * This header is private to those files. */
#pragma once

#include "model/commit.h"

/* Each function takes the `handle` that `open` returned. The caller frees what they return. */
typedef struct {
    /* Sets `*top` as repository_top() gives it. */
    void *(*open)(const char *folder, char **top, GError **error);
    void (*close)(void *handle);

    /* Returns the hash of the commit to which a ref or the start of a hash leads, or NULL. */
    char *(*resolve)(void *handle, const char *name);

    /* Returns the full name of the ref to which a symbolic ref points, or NULL. */
    char *(*symbolic_target)(void *handle, const char *name);

    /* Returns the full names of the refs that start with `prefix`. */
    GStrv (*ref_names)(void *handle, const char *prefix);

    /* Returns a value of git's config, or NULL. */
    char *(*setting)(void *handle, const char *key);

    /* Returns the commit with its true parents, even at the edge of a shallow clone. Returns NULL
     * if the clone lacks it. */
    Commit *(*read_commit)(void *handle, const char *hash);
} GitReader;

extern const GitReader LIBRARY_READER, PROGRAM_READER;
