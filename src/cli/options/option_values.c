#include "cli/options/option_values.h"

#include "base/text.h"
#include "base/units.h"
#include "compare/compare.h"
#include "config/config.h"
#include "device/backend.h"
#include "formats/formats.h"
#include "instruments/profiler_table.h"
#include "instruments/stages.h"
#include "measure/settings.h"
#include "project/filter.h"

#include <math.h>
#include <string.h>

enum { MAX_COUNT = 1000000 };

static const char *const OUTPUT_FORMATS[] = {"text", "markdown", "json", "csv", NULL};

bool parse_flag(G_GNUC_UNUSED const char *value, void *target, G_GNUC_UNUSED GError **error) {
    *(bool *)target = true;
    return true;
}

bool parse_path(const char *value, void *target, GError **error) {
    text_replace(target, g_strdup(value));
    return *value || error_set(error, "the value is empty");
}

bool parse_name(const char *value, void *target, GError **error) {
    if (!g_utf8_validate(value, -1, NULL) || strlen(value) > LIMIT_NAME_BYTES)
        return error_set(error, "give UTF-8 text of at most %d bytes", LIMIT_NAME_BYTES);
    return parse_path(value, target, error);
}

bool parse_machine(const char *value, void *target, GError **error) {
    const char *earlier = *(char **)target;
    return !earlier || g_str_equal(earlier, value)
               ? parse_name(value, target, error)
               : error_set(error, "there is one --machine already; name one, or none for all");
}

bool parse_names(const char *value, void *target, GError **error) {
    GStrv *names = target;
    guint count = *names ? g_strv_length(*names) : 0;
    *names = g_renew(char *, *names, count + 2);
    (*names)[count] = (*names)[count + 1] = NULL;
    return parse_path(value, &(*names)[count], error);
}

bool parse_tags(const char *value, void *target, GError **error) {
    return parse_names(value ? value : "*", target, error);
}

bool parse_param(const char *value, void *target, GError **error) {
    return strchr(value, '=') ? parse_names(value, target, error)
                              : error_set(error, "give an axis and a value, such as n=1024");
}

bool parse_regex(const char *value, void *target, GError **error) {
    GPtrArray **regexes = target;
    GRegex *regex = config_regex(value, error);
    if (!regex)
        return false;
    if (!*regexes)
        *regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    g_ptr_array_add(*regexes, regex);
    return true;
}

bool parse_count(const char *value, void *target, GError **error) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_COUNT, &count, NULL))
        return error_set(error, "give a whole number from 1 to %d", MAX_COUNT);
    *(guint *)target = (guint)count;
    return true;
}

bool parse_iterations(const char *value, void *target, GError **error) {
    static const guint64 MOST = 1000000000000;
    return g_ascii_string_to_unsigned(value, 10, 1, MOST, target, NULL) ||
           error_set(error, "give a whole number from 1 to %" G_GUINT64_FORMAT, MOST);
}

bool parse_shard(const char *value, void *target, GError **error) {
    Shard *shard = target;
    g_auto(GStrv) halves = g_strsplit(value, "/", 2);
    return (g_strv_length(halves) == 2 && parse_count(halves[0], &shard->number, NULL) &&
            parse_count(halves[1], &shard->count, NULL) && shard->number <= shard->count) ||
           error_set(error, "give a part and the number of parts, from 1/4 to 4/4 for four");
}

bool parse_port(const char *value, void *target, GError **error) {
    guint64 port = 0;
    bool is_read = g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT16, &port, NULL);
    *(guint *)target = (guint)port;
    return is_read || error_set(error, "give a number up to %d", G_MAXUINT16);
}

bool parse_duration(const char *value, void *target, GError **error) {
    double seconds = units_parse(value, UNIT_SECONDS);
    *(double *)target = seconds;
    return (seconds > 0 && isfinite(seconds)) ||
           error_set(error, "give a time above zero, such as 30 or 2min");
}

bool parse_percent(const char *value, void *target, GError **error) {
    char *rest = NULL;
    double percent = g_ascii_strtod(value, &rest);
    *(double *)target = percent;
    bool is_number = rest != value && (*rest == '\0' || g_str_equal(rest, "%"));
    return (is_number && percent >= 0 && isfinite(percent)) ||
           error_set(error, "give a percentage that is not negative, such as 2.5");
}

bool parse_fraction(const char *value, void *target, GError **error) {
    double number = 0;
    bool is_number = parse_percent(value, &number, NULL);
    double fraction = g_str_has_suffix(value, "%") ? number / 100 : number;
    *(double *)target = fraction;
    return (is_number && fraction > 0 && fraction <= 1) ||
           error_set(error, "give a share above 0 and at most 1, such as 0.5 or 50%%");
}

static bool parse_choice(const char *const *names, const char *value, void *target,
                         GError **error) {
    int index = text_index(names, value);
    if (index < 0) {
        g_autofree char *suggestion = text_suggest(names, value);
        return error_set(error, "%s", suggestion);
    }
    *(guint *)target = (guint)index;
    return true;
}

bool parse_backend(const char *value, void *target, GError **error) {
    return parse_choice(backend_names(), value, &(guint){0}, error) &&
           parse_names(value, target, error);
}

bool parse_factor(const char *value, void *target, GError **error) {
    char *rest = NULL;
    double factor = g_ascii_strtod(value, &rest);
    /* Rounding keeps 1.1 from becoming 10.000000000000009 per cent. */
    *(double *)target = round((factor - 1) * 1e8) / 1e6;
    return (!*rest && factor >= 1 && isfinite(factor)) ||
           error_set(error, "give a ratio of at least 1, such as 1.1");
}

bool parse_importer(const char *value, void *target, GError **error) {
    return parse_choice(importer_names(), value, &(guint){0}, error) &&
           parse_path(value, target, error);
}

bool parse_launch_method(const char *value, void *target, GError **error) {
    int index = 0;
    if (!parse_choice(LAUNCH_METHOD_NAMES, value, &index, error))
        return false;
    *(LaunchMethod *)target = LAUNCH_METHOD_AUTO + index;
    return true;
}

bool parse_split(G_GNUC_UNUSED const char *value, void *target, G_GNUC_UNUSED GError **error) {
    *(SortOrder *)target = SORT_VERDICT;
    return true;
}

bool parse_format(const char *value, void *target, GError **error) {
    return parse_choice(OUTPUT_FORMATS, value, target, error);
}

bool parse_sort(const char *value, void *target, GError **error) {
    return parse_choice(SORT_NAMES, value, target, error);
}

bool parse_sampling(const char *value, void *target, GError **error) {
    return parse_choice(SAMPLING_MODE_NAMES, value, target, error);
}

bool parse_stages(const char *value, void *target, GError **error) {
    if (!parse_choice(STAGE_MODES, value, &(guint){0}, error))
        return false;
    *(const Instrument **)target = stages_instrument(value);
    return true;
}

bool parse_profiler(const char *value, void *target, GError **error) {
    *(const Profiler **)target =
        profiler_find(g_ascii_strcasecmp(value, "valgrind") ? value : "callgrind");
    return *(const Profiler **)target || parse_choice(profiler_names(), value, &(guint){0}, error);
}

bool parse_across(const char *value, void *target, GError **error) {
    g_autofree char *text = NULL;
    Across **across = target;
    g_clear_pointer(across, across_free);
    if (!parse_name(value, &text, error))
        return false;
    *across = across_parse(text, error);
    return *across != NULL;
}

const char *const *parse_words(OptionParse *parse) {
    const struct {
        OptionParse *parse;
        const char *const *words;
    } choices[] = {{.parse = parse_backend, .words = backend_names()},
                   {.parse = parse_importer, .words = importer_names()},
                   {.parse = parse_format, .words = OUTPUT_FORMATS},
                   {.parse = parse_sort, .words = SORT_NAMES},
                   {.parse = parse_sampling, .words = SAMPLING_MODE_NAMES},
                   {.parse = parse_profiler, .words = profiler_names()},
                   {.parse = parse_stages, .words = STAGE_MODES}};
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i].parse == parse)
            return choices[i].words;
    return NULL;
}
