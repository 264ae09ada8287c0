/* Reads the files of Callgrind, as its manual specifies them. */
#pragma once

#include "instruments/call_tree.h"

/* Adds the instructions of one file to the tree, and its misses if it has any. The file must have
 * been written with --dump-instr=yes and --compress-pos=no. With --separate-callers, each
 * function's name is followed by those of its callers. */
bool callgrind_read(const char *text, CallTree *tree, GError **error);
