/* Receipts: a line of JSON for each run and note, with nothing lost. docs/formats.md has the form.
 */
#pragma once

#include "model/commit.h"
#include "model/note.h"

enum { RECEIPT_VERSION = 1 };

/* `commits` go with it: its own, and ancestors that no earlier line had. */
char *receipt_of_run(const Run *run, const GPtrArray *commits);
char *receipt_of_note(const Note *note);
