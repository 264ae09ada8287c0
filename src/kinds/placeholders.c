#include "kinds/placeholders.h"

#include "base/text.h"

#include <string.h>

#define ENVIRONMENT "environment"

static bool is_word(const char *text) {
    return (g_ascii_isalpha(*text) || *text == '_') &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

/* Returns the text between an opening brace at `at` and the next closing one, or NULL. */
static char *braced(const char *at) {
    const char *end = *at == '{' ? strchr(at, '}') : NULL;
    return end ? g_strndup(at + 1, (gsize)(end - at - 1)) : NULL;
}

typedef struct {
    const Benchmark *benchmark;
    const Cell *cell;
    const char *environment;
    char *unknown; /* the last word that was no placeholder */
} PlaceholderValues;

static const char *look_up(const PlaceholderValues *values, const char *name) {
    int axis = values->benchmark ? benchmark_find_axis(values->benchmark, name) : -1;
    if (axis >= 0)
        return values->cell ? cell_value(values->cell, (guint)axis) : "";
    return g_str_equal(name, ENVIRONMENT) ? values->environment : NULL;
}

static char *fill(const char *argument, PlaceholderValues *values) {
    GString *filled = g_string_new(NULL);
    for (const char *at = argument; *at;) {
        bool follows_dollar = at > argument && at[-1] == '$';
        g_autofree char *name = follows_dollar ? NULL : braced(at);
        gsize length = name ? strlen(name) + 2 : 1;
        const char *value = name ? look_up(values, name) : NULL;
        if (value) {
            g_string_append(filled, value);
            at += length;
        } else if (name && name[0] == '{' && is_word(name + 1) && at[length] == '}') {
            /* "{{word}}": the name is "{word", and a second closing brace follows. */
            g_string_append_printf(filled, "%s}", name);
            at += length + 1;
        } else {
            if (name && is_word(name))
                text_replace(&values->unknown, g_steal_pointer(&name));
            g_string_append_c(filled, *at++);
        }
    }
    return g_string_free(filled, FALSE);
}

bool placeholders_check(const Reader *reader, const cJSON *value, char *const *arguments,
                        const Benchmark *benchmark) {
    PlaceholderValues values = {.benchmark = benchmark, .environment = ""};
    for (gsize i = 0; arguments && arguments[i]; i++)
        g_free(fill(arguments[i], &values));
    g_autofree char *unknown = values.unknown;
    if (!unknown)
        return true;

    g_autofree const char **axes = benchmark ? benchmark_axis_names(benchmark) : NULL;
    g_autofree char *suggestion =
        text_suggest(axes && *axes ? axes : (const char *[]){ENVIRONMENT, NULL}, unknown);
    return reader_fail(reader, value,
                       "unknown placeholder {%s}; %s (for plain braces, write {{%s}})", unknown,
                       suggestion, unknown);
}

GStrv placeholders_fill(char *const *arguments, const Cell *cell, const char *environment) {
    PlaceholderValues values = {
        .benchmark = cell ? cell->benchmark : NULL, .cell = cell, .environment = environment};
    GStrv filled = g_new0(char *, (arguments ? g_strv_length((char **)arguments) : 0) + 1);
    for (gsize i = 0; arguments && arguments[i]; i++)
        filled[i] = fill(arguments[i], &values);
    g_free(values.unknown);
    return filled;
}
