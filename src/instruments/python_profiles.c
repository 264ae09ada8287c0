#include "instruments/python_profiles.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* ---- cProfile ---- */

/* A call graph has far more stacks than functions, so those below this share are not followed. */
static const double MIN_STACK_SHARE = 1e-4;
enum { MAX_DEPTH = 100, MAX_FRAMES = 200000 };

typedef struct {
    const cJSON *object;
    double total;      /* its seconds, with what it calls */
    double called;     /* the part of those in which another function called it */
    double placed;     /* the share of its own seconds that has been given to stacks */
    int largest_frame; /* the one of those with the largest share */
    double largest_share;
    bool is_on_stack;
} GraphFunction;

typedef struct {
    CallTree *tree;
    GraphFunction *functions;
    int count;
    double least_seconds;
} CallGraph;

static double amount_of(double number) {
    return isfinite(number) && number > 0 ? number : 0;
}

static guint line_of(const cJSON *object, const char *key) {
    return (guint)fmin(amount_of(json_number(object, key)), G_MAXINT);
}

/* A call is the index of a function and its seconds. Returns NULL if it is malformed. */
static GraphFunction *callee_of(const CallGraph *graph, const cJSON *call, double *seconds) {
    double index = cJSON_GetNumberValue(json_first(call));
    *seconds = amount_of(cJSON_GetNumberValue(cJSON_GetArrayItem(call, 1)));
    return index >= 0 && index < graph->count ? &graph->functions[(int)index] : NULL;
}

static int add_function(const CallGraph *graph, const GraphFunction *function, int caller) {
    return call_tree_add(graph->tree,
                         (CallFrame){.caller = caller,
                                     .name = json_text(function->object, "name"),
                                     .file = json_text(function->object, "file"),
                                     .line = line_of(function->object, "line"),
                                     .last_line = line_of(function->object, "last_line")});
}

static void give_share(const CallGraph *graph, GraphFunction *function, int frame, double share) {
    share = fmin(share, 1 - function->placed);
    function->placed += share;
    call_tree_frame(graph->tree, (guint)frame)->count +=
        share * amount_of(json_number(function->object, "own")) * 1e9;
}

/* Adds the stacks below `caller` in which the function spends these seconds. */
static void add_stacks(const CallGraph *graph, GraphFunction *function, double seconds, int caller,
                       int depth) {
    if (function->is_on_stack || seconds <= graph->least_seconds || depth > MAX_DEPTH ||
        graph->tree->frames->len > MAX_FRAMES)
        return;
    double share = fmin(seconds / function->total, 1);
    int frame = add_function(graph, function, caller);
    give_share(graph, function, frame, share);
    if (share > function->largest_share) {
        function->largest_share = share;
        function->largest_frame = frame;
    }
    function->is_on_stack = true;
    EACH_JSON(call, json_get(function->object, "calls")) {
        double call_seconds = 0;
        GraphFunction *callee = callee_of(graph, call, &call_seconds);
        if (callee)
            add_stacks(graph, callee, share * call_seconds, frame, depth + 1);
    }
    function->is_on_stack = false;
}

static void read_functions(CallGraph *graph, const cJSON *objects) {
    GraphFunction *function = graph->functions;
    EACH_JSON(object, objects) {
        function->object = object;
        function->total = amount_of(json_number(object, "total"));
        graph->least_seconds += MIN_STACK_SHARE * amount_of(json_number(object, "own"));
        EACH_JSON(call, json_get(object, "calls")) {
            double seconds = 0;
            GraphFunction *callee = callee_of(graph, call, &seconds);
            if (callee && callee != function)
                callee->called += seconds;
        }
        function++;
    }
}

/* What no stack has got, as in a recursion, goes to the function's largest. Its own time is
 * therefore exact. */
bool cprofile_read(const char *text, CallTree *tree, GError **error) {
    g_autoptr(cJSON) objects = json_parse(text, strlen(text), "its profile", error);
    if (!objects)
        return false;
    if (!cJSON_IsArray(objects))
        return error_set(error, "its profile is no list of functions");
    int count = cJSON_GetArraySize(objects);
    g_autofree GraphFunction *functions = g_new0(GraphFunction, (gsize)count + 1);
    CallGraph graph = {.tree = tree, .functions = functions, .count = count};
    read_functions(&graph, objects);
    for (GraphFunction *function = functions; function->object; function++)
        add_stacks(&graph, function, function->total - function->called, NO_CALLER, 0);
    for (GraphFunction *function = functions; function->object; function++) {
        int frame = function->largest_share > 0 ? function->largest_frame
                                                : add_function(&graph, function, NO_CALLER);
        give_share(&graph, function, frame, 1);
    }
    return true;
}

/* ---- py-spy ---- */

/* A frame is "NAME (FILE:LINE)". */
static CallFrame read_frame(char *text, int caller) {
    CallFrame frame = {.caller = caller, .name = text};
    char *place = strstr(text, " ("), *colon = strrchr(text, ':');
    if (!place || !colon || colon < place)
        return frame;
    *place = *colon = '\0';
    frame.file = place + strlen(" (");
    frame.line = (guint)g_ascii_strtoull(colon + 1, NULL, 10);
    return frame;
}

/* The loop is timeit's `inner`, below the worker's time_profiled(). It calls its timer too. */
static void add_sample(CallTree *tree, const char *stack, double count) {
    const char *profiled = strstr(stack, "time_profiled (");
    const char *loop = profiled ? strstr(profiled, ";inner (<timeit-src>") : NULL;
    const char *body = loop ? strchr(loop + 1, ';') : NULL;
    if (!body || strstr(body, "bstore_regions.py:"))
        return;
    g_auto(GStrv) frames = g_strsplit(body + 1, ";", -1);
    int caller = NO_CALLER;
    for (char **text = frames; *text; text++) {
        const CallFrame frame = read_frame(*text, caller);
        bool is_asvs_wrapper =
            text == frames && text[1] && frame.file && strstr(frame.file, "/asv_runner/");
        if (!is_asvs_wrapper)
            caller = call_tree_add(tree, frame);
    }
    if (caller != NO_CALLER)
        call_tree_frame(tree, (guint)caller)->count = count;
}

bool py_spy_read(const char *text, CallTree *tree, GError **error) {
    g_autoptr(Profile) samples = profile_new("", "");
    if (!profile_add_folded(samples, text))
        return error_set(error, "its profile is no list of stacks");
    EACH_ENTRY(const char, stack, const double, count, samples->stacks)
        add_sample(tree, stack, *count);
    return true;
}
