/* Files and folders: where bstore's own parts are, and the few operations that GLib lacks. */
#pragma once

#include "base/common.h"

/* The folder in which bstore keeps a project's store, site and artifacts. */
#define STATE_FOLDER ".bstore"

typedef enum { PART_HELPERS, PART_HEADERS, PART_LIBRARIES } Part;

/* The folder that holds a part of bstore: in the build tree that it runs from, or as installed. */
char *files_part_folder(Part part);

/* Creates a folder and its parents. A STATE_FOLDER among them is made to ignore itself in git. */
bool files_make_folder(const char *path, GError **error);

void files_remove_tree(const char *path);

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
