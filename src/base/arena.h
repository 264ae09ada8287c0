/* Memory for many small objects that are all freed together. */
#pragma once

#include "base/common.h"

/* An arena that is all zero is empty. */
typedef struct {
    GSList *blocks;
    char *next;
    gsize room; /* the bytes from `next` to the end of its block */
} Arena;

/* Returns `size` bytes that last until the arena is cleared, aligned for pointers and doubles. */
void *arena_allocate(Arena *arena, gsize size);

/* Frees all that was allocated. */
void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)
