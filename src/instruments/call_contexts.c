#include "instruments/call_contexts.h"

#include <math.h>
#include <string.h>

/* Call sites multiply down a stack. Beyond so many paths, a context's sites are not told apart. */
enum { MAX_PATHS = 12 };

/* One chain of call sites that leads to a context. */
typedef struct {
    int caller; /* the frame of the innermost site */
    double share;
} CallPath;

struct CallContext {
    const char *function; /* NULL if Callgrind has no name for it */
    const char **object;  /* points into the `objects` of all contexts */
    const CallContext *caller;
    GArray *costs, *sites, *paths; /* CallFrame, CallFrame and CallPath */
};

struct CallContexts {
    CallTree *tree;
    GPtrArray *all;      /* CallContext, each after its caller */
    GHashTable *by_name; /* the same */
    GHashTable *objects; /* a function as the file names it -> where its object's name is kept */
};

static void call_context_free(CallContext *context) {
    g_array_unref(context->costs);
    g_array_unref(context->sites);
    g_array_unref(context->paths);
    g_free(context);
}

CallContexts *call_contexts_new(CallTree *tree) {
    CallContexts *contexts = g_new(CallContexts, 1);
    *contexts =
        (CallContexts){.tree = tree,
                       .all = g_ptr_array_new_with_free_func((GDestroyNotify)call_context_free),
                       .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                       .objects = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return contexts;
}

void call_contexts_free(CallContexts *contexts) {
    g_ptr_array_unref(contexts->all);
    g_hash_table_unref(contexts->by_name);
    g_hash_table_unref(contexts->objects);
    g_free(contexts);
}

/* `name` lasts as long as the tree, and so does each of its endings. */
static CallContext *find_or_add(CallContexts *contexts, const char *name, guint depth) {
    CallContext *context = g_hash_table_lookup(contexts->by_name, name);
    if (context || depth == MAX_CONTEXT_DEPTH)
        return context;
    gsize length = strcspn(name, "'");
    const CallContext *caller =
        name[length] ? find_or_add(contexts, name + length + 1, depth + 1) : NULL;
    if (name[length] && !caller)
        return NULL;

    g_autofree char *own = g_strndup(name, length);
    const char *function = call_tree_text(contexts->tree, own);
    if (!g_hash_table_contains(contexts->objects, function))
        g_hash_table_insert(contexts->objects, (void *)function, g_new0(char *, 1));
    bool is_named = *own && !g_str_equal(own, "???") && !g_str_has_prefix(own, "0x");
    context = g_new(CallContext, 1);
    *context = (CallContext){.function = is_named ? function : NULL,
                             .object = g_hash_table_lookup(contexts->objects, function),
                             .caller = caller,
                             .costs = g_array_new(FALSE, FALSE, sizeof(CallFrame)),
                             .sites = g_array_new(FALSE, FALSE, sizeof(CallFrame)),
                             .paths = g_array_new(FALSE, FALSE, sizeof(CallPath))};
    g_ptr_array_add(contexts->all, context);
    g_hash_table_insert(contexts->by_name, (void *)name, context);
    return context;
}

CallContext *call_contexts_find(CallContexts *contexts, const char *name, const char *object) {
    CallContext *context = find_or_add(contexts, name, 0);
    if (context && object)
        *context->object = object;
    return context;
}

void call_context_add_cost(CallContext *context, const CallFrame *frame) {
    g_array_append_vals(context->costs, frame, 1);
}

void call_context_add_site(CallContext *context, const CallFrame *frame) {
    if (frame->count > 0)
        g_array_append_vals(context->sites, frame, 1);
}

static void add_paths(CallTree *tree, const CallContext *context) {
    const CallContext *caller = context->caller;
    if (!caller) {
        g_array_append_val(context->paths, ((CallPath){.caller = NO_CALLER, .share = 1}));
        return;
    }
    const CallFrame *sites = (const CallFrame *)context->sites->data;
    guint count = context->sites->len;
    if (count == 0 || count > MAX_PATHS / caller->paths->len ||
        object_is_runtime(*caller->object)) {
        static const CallFrame UNKNOWN = {.count = 1};
        sites = &UNKNOWN;
        count = 1;
    }
    double total = 0;
    for (guint i = 0; i < count; i++)
        total += sites[i].count;

    for (guint k = 0; k < caller->paths->len; k++) {
        const CallPath outer = g_array_index(caller->paths, CallPath, k);
        for (guint i = 0; i < count; i++) {
            CallFrame frame = sites[i];
            frame.caller = outer.caller;
            frame.name = caller->function;
            frame.object = *caller->object;
            frame.count = 0;
            const CallPath path = {.caller = call_tree_add(tree, frame),
                                   .share = outer.share * sites[i].count / total};
            g_array_append_val(context->paths, path);
        }
    }
}

/* The parts are whole numbers, so that they add up exactly. */
static void share_cost(CallTree *tree, const CallContext *context, CallFrame frame) {
    double whole = frame.count, share = 0, given = 0;
    frame.name = context->function;
    for (guint i = 0; i < context->paths->len; i++) {
        const CallPath *path = &g_array_index(context->paths, CallPath, i);
        share += path->share;
        frame.caller = path->caller;
        frame.count = (i + 1 == context->paths->len ? whole : rint(whole * share)) - given;
        given += frame.count;
        if (frame.count > 0)
            call_tree_add(tree, frame);
    }
}

void call_contexts_finish(const CallContexts *contexts) {
    EACH(const CallContext, context, contexts->all) {
        add_paths(contexts->tree, context);
        for (guint i = 0; i < context->costs->len; i++)
            share_cost(contexts->tree, context, g_array_index(context->costs, CallFrame, i));
    }
}
