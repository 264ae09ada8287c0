/* Writes receipts. A receipt is one line of JSON that holds a whole run or note, with its digest.
 * docs/formats.md defines the format, and formats_read() reads it back. */
#pragma once

#include "model/commit.h"
#include "model/note.h"

/* The "schema_version" of receipts. */
enum { RECEIPT_VERSION = 1 };

/* Returns the receipt of a run, without a newline. The caller frees it. `commits` are written with
 * it, and should be the run's own commit and those of its ancestors that no earlier line had. As a
 * side effect, the run's results are sorted. */
char *receipt_of_run(const Run *run, const GPtrArray *commits);

/* Returns the receipt of a note, without a newline. The caller frees it. */
char *receipt_of_note(const Note *note);
