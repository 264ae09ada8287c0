#include "instruments/inlined_frames.h"

#include "host/files.h"
#include "host/tool.h"

#include <string.h>

/* What is inlined from these folders is part of the language, and stays with its caller. */
static bool is_system_file(const char *file) {
    return g_str_has_prefix(file, "/usr/include/") || g_str_has_prefix(file, "/usr/lib/gcc/") ||
           g_str_has_prefix(file, "/rustc/") || strstr(file, "/include/c++/") ||
           g_str_has_suffix(file, "/bstore.h") || g_str_has_suffix(file, "/benchmark/benchmark.h");
}

/* `place` is "FILE:LINE", which may be followed by a remark. Either part may be question marks. */
static CallFrame read_frame(CallTree *tree, const char *name, char *place) {
    CallFrame frame = {.name = g_str_equal(name, "??") ? NULL : call_tree_text(tree, name)};
    char *colon = strrchr(place, ':');
    if (!colon)
        return frame;
    *colon = '\0';
    frame.line = (guint)g_ascii_strtoull(colon + 1, NULL, 10);
    frame.file = frame.line > 0 ? call_tree_text(tree, place) : NULL;
    return frame;
}

GHashTable *addr2line_read(const char *output, CallTree *tree) {
    GHashTable *by_address = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    GArray *frames = NULL;
    for (char **line = lines; line[0] && line[1]; line++) {
        if (g_str_has_prefix(*line, "0x")) {
            frames = g_array_new(FALSE, FALSE, sizeof(CallFrame));
            g_hash_table_insert(by_address, GSIZE_TO_POINTER(g_ascii_strtoull(*line, NULL, 16)),
                                frames);
        } else if (frames) {
            const CallFrame frame = read_frame(tree, line[0], line[1]);
            g_array_append_val(frames, frame);
            line++;
        }
    }
    return by_address;
}

/* Returns a table from each object to the set of its addresses. */
static GHashTable *list_addresses(const CallTree *tree) {
    GHashTable *by_object =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < tree->frames->len; i++) {
        const CallFrame *frame = call_tree_frame(tree, i);
        if (!frame->address || !frame->object || object_is_runtime(frame->object))
            continue;
        if (!g_hash_table_contains(by_object, frame->object))
            g_hash_table_insert(by_object, (void *)frame->object, g_hash_table_new(NULL, NULL));
        g_hash_table_add(g_hash_table_lookup(by_object, frame->object),
                         GSIZE_TO_POINTER(frame->address));
    }
    return by_object;
}

/* The addresses go through a file, since they may be too many for a command line. */
static GHashTable *look_up(const char *object, GHashTable *addresses, const char *folder,
                           CallTree *texts) {
    g_autoptr(GString) list = g_string_new(NULL);
    EACH_ENTRY(void, address, void, same, addresses)
        g_string_append_printf(list, "%zx\n", GPOINTER_TO_SIZE(address));
    g_autofree char *path = g_build_filename(folder, "addresses", NULL);
    g_autofree char *from_file = g_strconcat("@", path, NULL);
    g_autofree char *of_object = g_strconcat("--exe=", object, NULL);
    const char *const argv[] = {"addr2line",  "--addresses", "--functions", "--inlines",
                                "--demangle", of_object,     from_file,     NULL};
    g_auto(ToolResult) result = {0};
    bool is_read = files_write(path, list->str, NULL) &&
                   tool_run(NULL, argv, NULL, &result, NULL) && result.succeeded;
    return addr2line_read(is_read ? result.output : "", texts);
}

/* Adds the frame, and below it those that are inlined at its address. Returns the innermost. */
static int add_with_inlined(CallTree *copy, CallFrame frame, const GArray *found) {
    if (!found || found->len == 0 || !g_array_index(found, CallFrame, found->len - 1).file)
        return call_tree_add(copy, frame);
    int innermost = frame.caller;
    for (guint i = found->len; i-- > 0;) {
        CallFrame own = g_array_index(found, CallFrame, i);
        bool is_outermost = i == found->len - 1;
        /* The addr2line of binutils 2.40 gives some lines of headers the name of the main file. */
        if (i == 0 && (frame.file || frame.inlined_file))
            own.file = frame.file ? frame.file : frame.inlined_file;
        if (!is_outermost && (!own.name || !own.file || is_system_file(own.file)))
            continue;
        own.caller = innermost;
        own.object = frame.object;
        if (is_outermost && frame.name)
            own.name = frame.name;
        innermost = call_tree_add(copy, own);
    }
    call_tree_frame(copy, (guint)innermost)->count = frame.count;
    return innermost;
}

CallTree *call_tree_with_inlined(const CallTree *tree, const char *folder) {
    CallTree *copy = call_tree_new();
    copy->cache_misses = tree->cache_misses;
    copy->branch_misses = tree->branch_misses;
    g_autoptr(GHashTable) addresses = list_addresses(tree);
    g_autoptr(GHashTable) found =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    EACH_ENTRY(const char, object, GHashTable, own, addresses)
        g_hash_table_insert(found, (void *)object, look_up(object, own, folder, copy));

    g_autofree int *indices = g_new(int, tree->frames->len);
    for (guint i = 0; i < tree->frames->len; i++) {
        CallFrame frame = *call_tree_frame(tree, i);
        if (frame.caller != NO_CALLER)
            frame.caller = indices[frame.caller];
        GHashTable *of_object = g_hash_table_lookup(found, frame.object);
        indices[i] = add_with_inlined(
            copy, frame,
            of_object ? g_hash_table_lookup(of_object, GSIZE_TO_POINTER(frame.address)) : NULL);
    }
    return copy;
}
