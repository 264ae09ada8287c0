#include "instruments/callgrind_file.h"

#include "base/error.h"
#include "base/text.h"
#include "instruments/call_contexts.h"

#include <math.h>
#include <string.h>

/* A line of costs starts with an address and a line number. */
enum { POSITIONS = 2, MAX_EVENTS = 32 };

typedef enum { NAMES_OF_OBJECTS, NAMES_OF_FILES, NAMES_OF_FUNCTIONS, NAME_KINDS_COUNT } NameTable;

typedef struct {
    CallTree *tree;
    GHashTable *names[NAME_KINDS_COUNT]; /* "(12)" -> the name that it stands for */
    CallContexts *contexts;
    GStrv events;
    const char *object, *file, *own_file;
    CallContext *function, *callee; /* that the costs are of, and that the next call enters */
    bool is_cost_of_call, has_totals;
} CallgrindReader;

/* A name is "(ID) NAME" where it first occurs, and "(ID)" from then on. */
static const char *expand_name(CallgrindReader *reader, NameTable table, const char *value) {
    const char *end = value[0] == '(' && g_ascii_isdigit(value[1]) ? strchr(value, ')') : NULL;
    if (!end)
        return call_tree_text(reader->tree, value);
    char *id = g_strndup(value, (gsize)(end - value));
    const char *name = end[1] ? call_tree_text(reader->tree, end + 2)
                              : g_hash_table_lookup(reader->names[table], id);
    g_hash_table_insert(reader->names[table], id, (void *)name);
    return name;
}

static const char *known(const char *name) {
    return !name || g_str_equal(name, "???") ? NULL : name;
}

static CallContext *find_context(CallgrindReader *reader, const char *value, const char *object) {
    const char *name = expand_name(reader, NAMES_OF_FUNCTIONS, value);
    return name ? call_contexts_find(reader->contexts, name, object) : NULL;
}

static void enter_function(CallgrindReader *reader, const char *value) {
    reader->function = find_context(reader, value, reader->object);
    reader->file = reader->own_file;
}

static void read_assignment(CallgrindReader *reader, const char *key, const char *value) {
    if (g_str_equal(key, "ob"))
        reader->object = known(expand_name(reader, NAMES_OF_OBJECTS, value));
    else if (g_str_equal(key, "fl"))
        reader->own_file = reader->file = known(expand_name(reader, NAMES_OF_FILES, value));
    else if (g_str_equal(key, "fi") || g_str_equal(key, "fe"))
        reader->file = known(expand_name(reader, NAMES_OF_FILES, value));
    else if (g_str_equal(key, "fn"))
        enter_function(reader, value);
    else if (g_str_equal(key, "cob"))
        expand_name(reader, NAMES_OF_OBJECTS, value);
    else if (g_str_equal(key, "cfi") || g_str_equal(key, "cfl"))
        expand_name(reader, NAMES_OF_FILES, value);
    else if (g_str_equal(key, "cfn"))
        reader->callee = find_context(reader, value, NULL);
    else if (g_str_equal(key, "calls"))
        reader->is_cost_of_call = true;
}

/* Returns the sum of the named events of a line, or NaN if the file does not count them. */
static double sum_events(const CallgrindReader *reader, const guint64 *costs,
                         const char *const *names) {
    double sum = 0;
    for (; *names; names++) {
        int index = text_index((const char *const *)reader->events, *names);
        sum += index >= 0 && index < MAX_EVENTS ? (double)costs[index] : NAN;
    }
    return sum;
}

static void add_to(double *total, double more) {
    *total = (isnan(*total) ? 0 : *total) + more;
}

/* Events that are 0 may be missing from the end of the line. */
static bool read_costs(CallgrindReader *reader, const char *line) {
    guint64 numbers[POSITIONS + MAX_EVENTS] = {0};
    for (gsize i = 0; *line && i < G_N_ELEMENTS(numbers); i++) {
        char *end = NULL;
        numbers[i] = g_ascii_strtoull(line, &end, g_str_has_prefix(line, "0x") ? 16 : 10);
        if (!g_ascii_isdigit(*line) || (*end && *end != ' '))
            return false;
        line = end + strspn(end, " ");
    }
    const guint64 *costs = numbers + POSITIONS;
    CallFrame frame = {.object = reader->object,
                       .address = numbers[0],
                       .count = sum_events(reader, costs, (const char *[]){"Ir", NULL})};
    if (isnan(frame.count) || !reader->function)
        return false;
    if (reader->file == reader->own_file) {
        frame.file = reader->file;
        frame.line = (guint)numbers[1];
    } else {
        frame.inlined_file = reader->file;
    }
    if (reader->is_cost_of_call) {
        reader->is_cost_of_call = false;
        if (reader->callee)
            call_context_add_site(reader->callee, &frame);
        return true;
    }
    call_context_add_cost(reader->function, &frame);
    add_to(&reader->tree->cache_misses,
           sum_events(reader, costs, (const char *[]){"ILmr", "DLmr", "DLmw", NULL}));
    add_to(&reader->tree->branch_misses,
           sum_events(reader, costs, (const char *[]){"Bcm", "Bim", NULL}));
    return true;
}

static bool read_line(CallgrindReader *reader, char *line) {
    if (g_ascii_isdigit(*line))
        return read_costs(reader, line);
    char *separator = line + strspn(line, G_CSET_a_2_z);
    char kind = *separator;
    if (kind != '=' && kind != ':')
        return !*line || *line == '#';
    *separator = '\0';
    char *value = separator + 1;
    if (kind == '=') {
        read_assignment(reader, line, value);
    } else if (g_str_equal(line, "events")) {
        g_strfreev(reader->events);
        reader->events = g_strsplit(g_strstrip(value), " ", -1);
    }
    reader->has_totals = g_str_equal(line, "totals");
    return !g_str_equal(line, "positions") || g_str_equal(g_strstrip(value), "instr line");
}

static bool read_lines(CallgrindReader *reader, const char *text, GError **error) {
    for (int number = 1; *text; number++) {
        gsize length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        if (!read_line(reader, line))
            return error_set(error, "line %d of its profile is not in Callgrind's format", number);
        text += length + (text[length] == '\n');
    }
    call_contexts_finish(reader->contexts);
    return reader->has_totals || error_set(error, "its profile is cut short");
}

bool callgrind_read(const char *text, CallTree *tree, GError **error) {
    g_autoptr(CallContexts) contexts = call_contexts_new(tree);
    CallgrindReader reader = {.tree = tree, .contexts = contexts};
    for (NameTable table = 0; table < NAME_KINDS_COUNT; table++)
        reader.names[table] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_read = read_lines(&reader, text, error);
    for (NameTable table = 0; table < NAME_KINDS_COUNT; table++)
        g_hash_table_unref(reader.names[table]);
    g_strfreev(reader.events);
    return is_read;
}
