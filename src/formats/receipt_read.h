/* Reads the lines of receipts, for the importer of a whole file and for receipt_stream.c. */
#pragma once

#include "formats/import_builder.h"

/* Whether the first line of the text looks like a receipt. */
bool receipt_starts_text(const char *text);

/* Adds a line's run or note to the builder, or its profile to `profiles`, which maps digests to
 * folded stacks and owns both. A blank line adds nothing. Returns false if the builder has failed.
 */
bool receipt_read_line(ImportBuilder *builder, const char *text, int line, GHashTable *profiles);

/* Gives a run the profiles that its results refer to, and warns of those that are missing. */
void receipt_give_profiles(ImportBuilder *builder, Run *run, GHashTable *profiles);
