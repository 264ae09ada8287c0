/* The output of the commands that change a store without measuring: `import`, `merge`, `rm`,
 * `rename` and `regressions --accept`. It also lists the notes that those leave. */
#pragma once

#include "cli/options/options.h"
#include "manage/prune.h"
#include "model/note.h"
#include "project/project.h"
#include "store/store.h"

/* Prints on stdout how much was added to the store, and how many sources were refused.
 * `source_noun` is the singular word for what was read: "file" or "store". */
void print_write_counts(const WriteCounts *written, guint refused, const char *source_noun,
                        Format format);

/* Prints an array of all the store's notes on stdout. Text and Markdown show an undo only as a mark
 * on the note that it takes back. */
void print_notes(const GPtrArray *notes, Format format);

/* Takes the note, and adds it to the project's store unless this is a dry run. It says on stderr
 * what the note does and how to undo it. Returns the command's exit status.
 *
 * `note` may be NULL if making it has failed and set the error. The result is then EXIT_CANNOT. */
int add_and_report_note(Project *project, Note *note, const Options *options, GError **error);

/* Says what `bstore prune` would delete or, with `is_done`, has deleted. `is_thinning` is whether
 * it was given an age. */
void print_prune_plan(const PrunePlan *plan, bool is_done, bool is_thinning);
