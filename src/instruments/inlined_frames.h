/* Finds the source of native frames in their debug information, with addr2line. A function that the
 * compiler inlined gets a frame of its own, so it keeps its cost whether or not a build inlines it.
 */
#pragma once

#include "instruments/call_tree.h"

/* Returns a copy of the tree with those frames. Without addr2line or debug information, it has what
 * the tree has. `folder` is for temporary files. */
CallTree *call_tree_with_inlined(const CallTree *tree, const char *folder);

/* Reads what `addr2line --addresses --functions --inlines` printed. Returns a table from each
 * address to its CallFrames, innermost first, whose texts `tree` holds. */
GHashTable *addr2line_read(const char *output, CallTree *tree);
