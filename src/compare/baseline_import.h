/* Lets another tool's result file, or a file of receipts, serve as a gate's baseline. */
#pragma once

#include "base/common.h"

/* Reads any file that `bstore import` reads, and returns a new array of entries as baseline_file.h
 * describes them. Each device model and environment gets an entry from its newest run that has a
 * primary result, so the array may be empty. Errors are those of formats_read(). */
GPtrArray *baseline_import(const char *path, GError **error);
