/* Makes cJSON nodes that cJSON has no constructor for. It is private to the JSON module.
 *
 * Each function takes memory from `arena`. Where that is NULL it uses cJSON's allocator, so that
 * cJSON_Delete() can free the node, its key and its text. Like GLib's allocators, these functions
 * end the program when memory runs out. */
#pragma once

#include "base/arena.h"

#include <cJSON.h>
#include <string.h>

static inline void *json_allocate(Arena *arena, gsize size) {
    void *memory = arena ? arena_allocate(arena, size) : cJSON_malloc(size);
    if (!memory)
        g_error("failed to allocate %zu bytes", size);
    return memory;
}

/* Returns a copy of `length` bytes of text, followed by a NUL, for a node to own. */
static inline char *json_copy_text(Arena *arena, const char *text, gsize length) {
    char *copy = memcpy(json_allocate(arena, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

/* Returns an empty node of this type, which is followed in memory by `extra` bytes. */
static inline cJSON *json_new_node(Arena *arena, int type, gsize extra) {
    cJSON *node = json_allocate(arena, sizeof *node + extra);
    *node = (cJSON){.type = type};
    return node;
}
