/* Files and folders: where bstore's own parts are, and the few operations that GLib lacks. */
#pragma once

#include "base/common.h"

#include <stdio.h>

/* The folder in which bstore keeps a project's store, site and artifacts. */
#define STATE_FOLDER ".bstore"

typedef enum { PART_HELPERS, PART_HEADERS, PART_LIBRARIES } Part;

/* The folder that holds a part of bstore: in the build tree that it runs from, or as installed. */
char *files_part_folder(Part part);

/* Creates a folder and its parents. A STATE_FOLDER among them is made to ignore itself in git. */
bool files_make_folder(const char *path, GError **error);

/* Writes a file that the user named, and its folder if need be. A link, pipe or device is written
 * through; any other file is replaced at one stroke. */
bool files_write(const char *path, const char *text, GError **error);

/* The same for what a function prints. */
typedef void FilePrint(FILE *stream, void *data);
bool files_print(const char *path, FilePrint *print, void *data, GError **error);

/* Whether all that was printed to the stream has been written; errno says why not. */
bool files_flush(FILE *stream);

/* Adds to the end of a file, or creates it. */
bool files_append(const char *path, const char *text, GError **error);

/* Whether it is gone. */
bool files_remove_tree(const char *path);

/* Copies files and whole folders, named by their paths from `from`, to the same paths from `to`.
 * They keep their times. */
bool files_copy(const char *from, const char *const *paths, const char *to, GError **error);

/* Adds the names, sizes and times of a file, or of all in a folder. */
void files_fingerprint(const char *path, GChecksum *checksum);

/* Whether both exist, and are one file. */
bool files_are_same(const char *one, const char *other);

/* Whether `path` is `folder` or lies below it. Both are canonical. */
bool files_is_within(const char *path, const char *folder);

/* The nearest of `folder`, which is absolute, and its parents that holds `name`; or NULL. */
char *files_find_upward(const char *folder, const char *name);

/* The names in a folder, sorted; none when it cannot be read. */
GStrv files_list(const char *folder);

/* In hexadecimal. */
char *files_sha256(const char *path, GError **error);

/* A small file's text without surrounding space, or NULL when it cannot be read. */
char *files_read_trimmed(const char *path);

/* `path` from the working directory when it lies below it, for messages. */
char *files_shorten(const char *path);
