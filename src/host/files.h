/* Files and folders: where bstore's own parts are, and the operations that GLib lacks. The caller
 * frees all that these functions return. */
#pragma once

#include "base/common.h"

#include <stdio.h>

/* The folder in which bstore keeps a project's store, site and artifacts. */
#define STATE_FOLDER ".bstore"

/* How the name of a device's lock file starts and ends. */
#define LOCK_FILE_PREFIX "bstore-"
#define LOCK_FILE_SUFFIX ".lock"

/* The parts of bstore besides its program: helpers such as bstore-launch, and libbstore's header
 * and library. */
typedef enum { PART_HELPERS, PART_HEADERS, PART_LIBRARIES } Part;

/* Returns the folder that holds a part, in the build tree or installation that bstore runs from. */
char *files_part_folder(Part part);

/* Creates a folder and its parents. If one of them is a STATE_FOLDER, it gets a .gitignore that
 * ignores all in it. */
bool files_make_folder(const char *path, GError **error);

/* Writes a file, and creates its folder if necessary. A regular file is replaced atomically. A
 * link, pipe or device is written through instead, since the user may name one such as
 * /dev/stdout. */
bool files_write(const char *path, const char *text, GError **error);

/* Prints the content of a file. It need not check for errors. */
typedef void FilePrint(FILE *stream, void *data);

/* Like files_write(), with the content that `print` writes when it is called with `data`. */
bool files_print(const char *path, FilePrint *print, void *data, GError **error);

/* Flushes the stream. Returns whether all that was ever printed to it has been written, and sets
 * errno if not. */
bool files_flush(FILE *stream);

/* Appends to a file, creating it if necessary. */
bool files_append(const char *path, const char *text, GError **error);

/* Removes a file, or a folder with all in it, without following links or crossing mounts. Returns
 * true if it is gone or never existed, and otherwise sets errno. */
bool files_remove_tree(const char *path);

/* Returns the bytes of a file, or of all in a folder. It follows no link. */
gint64 files_tree_size(const char *path);

/* Copies files and whole folders, with their modes and times. `paths`, which ends with NULL, is
 * relative to the folder `from`, and the copies get the same paths relative to `to`. */
bool files_copy(const char *from, const char *const *paths, const char *to, GError **error);

/* Returns a text that changes whenever a file is written, or NULL if there is no such file. It
 * reads no content. */
char *files_stamp(const char *path);

/* Adds to the checksum the path, size and modification time of a file, or of a folder and all in
 * it. It reads no content. */
void files_fingerprint(const char *path, GChecksum *checksum);

/* Whether both paths exist and lead to the same file. */
bool files_are_same(const char *one, const char *other);

/* Whether `path` is `folder` or lies below it. It compares the texts, so both must be canonical. */
bool files_is_within(const char *path, const char *folder);

/* Searches `folder`, which is absolute, and then its parents. Returns the first that holds `name`,
 * or NULL. */
char *files_find_upward(const char *folder, const char *name);

/* Returns the names in a folder, sorted. The list is empty if the folder cannot be read. */
GStrv files_list(const char *folder);

/* Returns the SHA-256 of a regular file's content, in hexadecimal. */
char *files_sha256(const char *path, GError **error);

/* Returns a small file's text without the white space around it, or NULL if it cannot be read. */
char *files_read_trimmed(const char *path);

/* Returns `path` for a message: relative to the working directory if it lies below that, and
 * otherwise as it is. */
char *files_shorten(const char *path);

/* Returns when a file was last modified, in microseconds since 1970, or 0 if there is none. */
gint64 files_modified(const char *path);
