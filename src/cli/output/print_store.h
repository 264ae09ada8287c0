/* What the commands that look after a store have to say. */
#pragma once

#include "cli/options/options.h"

/* One line, or the same as data. `sources` is the word for what was read: "file" or "store". */
void print_write_counts(const WriteCounts *written, guint refused, const char *sources,
                        Format format);

void print_notes(const GPtrArray *notes, Format format);

/* Takes a note, or NULL after an error. Adds it unless this is a dry run, and gives the exit
 * status. */
int print_and_add_note(Project *project, Note *note, const Options *options, GError **error);
