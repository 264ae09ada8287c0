/* The lines in which two versions of a file differ, as `git diff` finds them. */
#pragma once

#include "base/common.h"

typedef struct ChangedLines ChangedLines;

/* Compares the files at two paths, which need not be in a repository. All lines of a file count as
 * changed if the other does not exist, and none if git cannot be run. */
ChangedLines *changed_lines_new(const char *old_path, const char *new_path);
void changed_lines_free(ChangedLines *changed);

/* Whether a line from `first` to `last` was changed, or lines were added or removed between two of
 * them. `side` is 0 for lines of the old file, and 1 for those of the new. */
bool changed_lines_overlap(const ChangedLines *changed, int side, guint first, guint last);
