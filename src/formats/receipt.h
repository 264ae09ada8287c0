/* Writes receipts. A receipt is one line of JSON that holds a whole run, note or profile, with its
 * digest. docs/formats.md defines the format, and formats_read() reads it back. */
#pragma once

#include "model/commit.h"
#include "model/note.h"

/* The "schema_version" of the lines of runs and notes, and that of the lines of profiles. */
enum { RECEIPT_VERSION = 1, PROFILE_RECEIPT_VERSION = 2 };

/* Returns the receipt of a run, without a newline. The caller frees it. `commits` are written with
 * it, and should be the run's own commit and those of its ancestors that no earlier line had. As a
 * side effect, the run's results are sorted. */
char *receipt_of_run(const Run *run, const GPtrArray *commits);

/* Returns the receipt of a note, without a newline. The caller frees it. */
char *receipt_of_note(const Note *note);

/* Returns the lines of the profiles that a run has loaded, each with its newline. They go before
 * the run's own. It leaves out those whose digests are in the set `written`, and adds a copy of
 * each other digest to it. The set may be NULL. */
char *receipts_of_profiles(const Run *run, GHashTable *written);
