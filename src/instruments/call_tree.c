#include "instruments/call_tree.h"

#include "base/text.h"
#include "host/files.h"

#include <math.h>
#include <string.h>

enum { MAX_NAME_COLUMNS = 300, MAX_STACK_BYTES = 16384 };

/* A stack starts afresh after a function whose name starts so. */
static const char *const HARNESS_CALLERS[] = {"bstore_run_cell",
                                              "benchmark::internal::",
                                              "[libbenchmark.so",
                                              "std::sys::backtrace::__rust_begin_short_backtrace",
                                              "(below main)",
                                              "start_call_main",
                                              "start_main",
                                              "start_thread",
                                              "TimeBenchmark._get_timer",
                                              NULL};

/* And it is left out if it leads into one of these, which work the timer. */
static const char *const HARNESS_TIMERS[] = {"bstore_next_sample", "bstore_pause",
                                             "bstore_resume",      "bstore_region_",
                                             "benchmark::State::", NULL};

static const char *const RUNTIME_OBJECTS[] = {
    "libc.so", "libc-",       "libm.so",    "libm-",   "ld-",    "libstdc++.so",
    "libc++",  "libgcc_s.so", "libpthread", "[kernel", "[vdso]", NULL};

CallTree *call_tree_new(void) {
    CallTree *tree = g_new(CallTree, 1);
    *tree = (CallTree){.frames = g_array_new(FALSE, FALSE, sizeof(CallFrame)),
                       .texts = g_string_chunk_new(0),
                       .cache_misses = NAN,
                       .branch_misses = NAN};
    return tree;
}

void call_tree_free(CallTree *tree) {
    g_array_unref(tree->frames);
    g_string_chunk_free(tree->texts);
    g_free(tree);
}

const char *call_tree_text(CallTree *tree, const char *text) {
    return text ? g_string_chunk_insert_const(tree->texts, text) : NULL;
}

int call_tree_add(CallTree *tree, CallFrame frame) {
    frame.name = call_tree_text(tree, frame.name);
    frame.object = call_tree_text(tree, frame.object);
    frame.file = call_tree_text(tree, frame.file);
    frame.inlined_file = call_tree_text(tree, frame.inlined_file);
    g_array_append_val(tree->frames, frame);
    return (int)tree->frames->len - 1;
}

static bool starts_with_any(const char *text, const char *const *starts) {
    for (; *starts; starts++)
        if (g_str_has_prefix(text, *starts))
            return true;
    return false;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool object_is_runtime(const char *object) {
    return object && starts_with_any(base_name(object), RUNTIME_OBJECTS);
}

bool function_is_unnamed(const char *name) {
    return name[0] == '[' && !starts_with_any(name + 1, RUNTIME_OBJECTS);
}

/* ---- Names ---- */

/* What differs between builds or tools for one function: the suffixes of a compiler's clones,
 * Rust's hashes, the versions of symbols, and the inner names that glibc has for its functions. */
static const char INCIDENTAL[] =
    " \\[clone [^]]*\\]|\\.(constprop|isra|part|cold|lto_priv|llvm)\\b.*$"
    "|::h[0-9a-f]{16}$|@.*$|^(__GI_)?(__libc_|c(?=free\\b))|^__GI_";

typedef struct {
    const char *top;
    GRegex *incidental;
    GHashTable *names; /* a name of the tree -> its tidy form */
    GHashTable *files; /* a tidy name -> the one file that has it, or "" if several do */
    GStringChunk *stacks;
} Folding;

/* A name comes from a user's program, and must fit in a line of folded stacks. */
static char *tidy_name(const Folding *folding, const char *name) {
    g_autofree char *valid = text_printable(name);
    g_autofree char *plain =
        g_regex_replace_literal(folding->incidental, valid, -1, 0, "", 0, NULL);
    return g_strdelimit(text_shorten(plain && *plain ? plain : valid, MAX_NAME_COLUMNS), ";", ':');
}

static const char *name_of(const Folding *folding, const CallFrame *frame) {
    const char *key = frame->name ? frame->name : frame->object;
    const char *known = g_hash_table_lookup(folding->names, key);
    if (known)
        return known;
    g_autofree char *unnamed =
        g_strdup_printf("[%s]", frame->object ? base_name(frame->object) : "unknown");
    char *name = tidy_name(folding, frame->name ? frame->name : unnamed);
    g_hash_table_insert(folding->names, (void *)key, name);
    return name;
}

static char *relative_file(const Folding *folding, const char *file) {
    g_autofree char *path =
        g_path_is_absolute(file) ? g_canonicalize_filename(file, NULL) : g_strdup(file);
    const char *rest = path;
    if (folding->top && files_is_within(path, folding->top))
        rest += strlen(folding->top);
    return g_utf8_make_valid(rest == path ? path : rest + strspn(rest, "/"), -1);
}

/* The debug information sometimes gives a function a line of what was inlined into it. So a header
 * does not tell functions apart, and is a function's place only if it has no other. */
static bool is_header(const char *file) {
    static const char *const ENDINGS[] = {".h", ".cuh", ".inc", ".inl", ".ipp", ".tcc", NULL};
    const char *ending = strrchr(base_name(file), '.');
    return !ending || starts_with_any(ending, ENDINGS) || g_str_has_prefix(file, "/rustc/");
}

static void note_files(const Folding *folding, const CallTree *tree) {
    for (guint i = 0; i < tree->frames->len; i++) {
        const CallFrame *frame = call_tree_frame(tree, i);
        if (!frame->file || !frame->name || object_is_runtime(frame->object) ||
            is_header(frame->file))
            continue;
        const char *name = name_of(folding, frame);
        const char *file = g_hash_table_lookup(folding->files, name);
        bool is_same = !file || g_str_equal(base_name(file), base_name(frame->file));
        g_hash_table_insert(folding->files, (void *)name, (void *)(is_same ? frame->file : ""));
    }
}

/* Functions that share a name are told apart by their files. */
static char *label_of(const Folding *folding, const CallFrame *frame) {
    const char *name = name_of(folding, frame);
    if (!frame->file || is_header(frame->file) ||
        g_strcmp0(g_hash_table_lookup(folding->files, name), "") != 0)
        return g_strdup(name);
    g_autofree char *label = g_strdup_printf("%s (%s)", name, base_name(frame->file));
    return tidy_name(folding, label);
}

/* ---- Stacks ---- */

/* Returns the stack that ends in the frame: "" for the harness, and NULL within its timer. */
static const char *fold_frame(const Folding *folding, const CallFrame *frame,
                              const CallFrame *caller, const char *outer, Profile *profile) {
    const char *name = name_of(folding, frame);
    if (!outer || starts_with_any(name, HARNESS_TIMERS))
        return NULL;
    if (starts_with_any(name, HARNESS_CALLERS))
        return "";
    if (*outer && !frame->name && !frame->object) /* a stub, such as the linker makes */
        return outer;
    bool is_runtime = object_is_runtime(frame->object);
    if (*outer && is_runtime && object_is_runtime(caller->object))
        return outer;

    g_autofree char *label = label_of(folding, frame);
    if (frame->file && !is_runtime &&
        !(is_header(frame->file) && g_hash_table_contains(folding->files, name))) {
        g_autofree char *file = relative_file(folding, frame->file);
        const SourceRange range = {.file = file,
                                   .first_line = frame->line,
                                   .last_line = MAX(frame->line, frame->last_line)};
        profile_locate(profile, label, &range);
    }
    if (g_str_equal(stack_function(outer), label))
        return outer;
    /* A deep recursion loses its outer callers. */
    bool starts_anew = !*outer || strlen(outer) > MAX_STACK_BYTES;
    g_autofree char *stack = starts_anew ? g_strdup(label) : g_strjoin(";", outer, label, NULL);
    return g_string_chunk_insert_const(folding->stacks, stack);
}

void call_tree_fold(const CallTree *tree, const char *top, Profile *profile) {
    g_autoptr(GRegex) incidental = g_regex_new(INCIDENTAL, 0, 0, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(0);
    const Folding folding = {
        .top = top, .incidental = incidental, .names = names, .files = files, .stacks = texts};
    note_files(&folding, tree);

    g_autofree const char **stacks = g_new(const char *, tree->frames->len);
    for (guint i = 0; i < tree->frames->len; i++) {
        const CallFrame *frame = call_tree_frame(tree, i);
        bool is_root = frame->caller == NO_CALLER;
        const CallFrame *caller = is_root ? frame : call_tree_frame(tree, (guint)frame->caller);
        stacks[i] =
            fold_frame(&folding, frame, caller, is_root ? "" : stacks[frame->caller], profile);
        if (frame->count > 0 && stacks[i] && *stacks[i])
            profile_add(profile, stacks[i], frame->count);
    }
    profile->cache_misses = tree->cache_misses * profile->scale;
    profile->branch_misses = tree->branch_misses * profile->scale;
}
