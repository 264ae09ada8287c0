/* What a profiler wrote, before its names are tidied and its stacks folded. Each reader of a tool's
 * output fills in such a tree. */
#pragma once

#include "model/profile.h"

enum { NO_CALLER = -1 };

/* One frame of one stack. Frames need not be distinct. All texts may be NULL. */
typedef struct {
    int caller; /* the index of an earlier frame, or NO_CALLER */
    const char *name;
    const char *object; /* the path of the program or library that has the code */
    guint64 address;    /* in that object, as its symbols give addresses; 0 if unknown */
    const char *file;
    guint line, last_line;
    const char *inlined_file; /* of the line at that address, if that is another than `file` */
    double count;             /* of the frame itself */
} CallFrame;

typedef struct {
    GArray *frames; /* CallFrame */
    GStringChunk *texts;
    double cache_misses, branch_misses; /* in all; NaN where the tool gives none */
} CallTree;

CallTree *call_tree_new(void);
void call_tree_free(CallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallTree, call_tree_free)

/* Lends the tree's one copy of a text, which may be NULL. Equal texts give equal pointers. */
const char *call_tree_text(CallTree *tree, const char *text);

/* Adds a frame with copies of its texts, and returns its index. */
int call_tree_add(CallTree *tree, CallFrame frame);

static inline CallFrame *call_tree_frame(const CallTree *tree, guint index) {
    return &g_array_index(tree->frames, CallFrame, index);
}

/* Whether an object belongs to the C or C++ runtime, or is the kernel. What happens inside those is
 * counted with the function through which they are entered, such as malloc. */
bool object_is_runtime(const char *object);

/* Adds the tree's stacks to a profile. It leaves out the harness's own frames, and gives a function
 * the same name in every build. Files below the folder `top`, which may be NULL, become relative.
 */
void call_tree_fold(const CallTree *tree, const char *top, Profile *profile);

/* Whether the name stands for code without symbols, such as "[libz.so.1]". */
bool function_is_unnamed(const char *name);
