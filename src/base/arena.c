#include "base/arena.h"

enum { BLOCK_BYTES = 32768, ALIGNMENT = 8 };

void *arena_allocate(Arena *arena, gsize size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        arena->room = MAX(size, BLOCK_BYTES);
        arena->next = g_malloc(arena->room);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void arena_clear(Arena *arena) {
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
