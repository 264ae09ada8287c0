/* Makes cJSON nodes that cJSON has no constructor for. It is private to the JSON module.
 *
 * cJSON_Delete() frees a node, its key and its text with cJSON's allocator, so they must come from
 * that. Like GLib's allocators, these functions end the program when memory runs out. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <string.h>

/* Returns `size` bytes that cJSON_free() releases. */
static inline void *json_allocate(gsize size) {
    void *memory = cJSON_malloc(size);
    if (!memory)
        g_error("failed to allocate %zu bytes", size);
    return memory;
}

/* Returns a copy of `length` bytes of text, followed by a NUL, for a node to own. */
static inline char *json_copy_text(const char *text, gsize length) {
    char *copy = memcpy(json_allocate(length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

/* Returns a node with this content, which is followed in memory by `extra` bytes. */
static inline cJSON *json_new_node(cJSON content, gsize extra) {
    cJSON *node = json_allocate(sizeof *node + extra);
    *node = content;
    return node;
}
