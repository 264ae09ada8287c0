/* Turns the paths that a user gives to `bstore import` into files that can be read. */
#pragma once

#include "base/common.h"

/* Returns the result files in a folder and below it, in the order of their names. Any other path,
 * and a folder of Criterion.rs, stands for itself. */
GStrv import_files_find(const char *path);

/* Whether the path is "-" or a pipe, which can be read only once. */
bool import_files_is_stream(const char *path);

/* Copies what such a path gives to a temporary file, and returns the path of that. The caller
 * removes the file. */
char *import_files_save_stream(const char *path, GError **error);
