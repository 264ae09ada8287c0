#include "base/fields.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

bool reader_fail(const Reader *reader, const cJSON *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!reader->is_strict)
        return error_set(reader->error, "%s: %s", reader->origin, cause);
    return error_set(reader->error, "%s:%d: %s", reader->origin, json_line(value), cause);
}

bool reader_expect(const Reader *reader, const cJSON *value, const char *expectation) {
    if (!value->string)
        return reader_fail(reader, value, "expected %s", expectation);
    return reader_fail(reader, value, "\"%s\" must be %s", value->string, expectation);
}

bool reader_unknown(const Reader *reader, const cJSON *value, const char *kind, const char *word,
                    const char *const *names) {
    g_autofree char *suggestion = text_suggest(names, word);
    return reader_fail(reader, value, "unknown %s \"%s\"; %s", kind, word, suggestion);
}

static bool check_name(const Reader *reader, const cJSON *value, const char *name) {
    if (!*name)
        return reader_fail(reader, value, "a name cannot be empty");
    if (strlen(name) > LIMIT_NAME_BYTES)
        return reader_fail(reader, value, "a name of %zu bytes is over the limit of %d",
                           strlen(name), LIMIT_NAME_BYTES);
    return true;
}

/* `seen` is NULL for a small object, where a search is faster than a hash table. */
static bool is_repeated(const cJSON *object, const cJSON *member, GHashTable *seen) {
    if (seen)
        return !g_hash_table_add(seen, member->string);
    return json_get(object, member->string) != member;
}

bool reader_check_object(const Reader *reader, const cJSON *value) {
    enum { FEW_KEYS = 32 };
    if (!cJSON_IsObject(value))
        return reader_expect(reader, value, "an object: {\"key\": value}");
    g_autoptr(GHashTable) seen =
        cJSON_GetArraySize(value) > FEW_KEYS ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    EACH_JSON(member, value) {
        if (!check_name(reader, member, member->string))
            return false;
        if (is_repeated(value, member, seen))
            return reader_fail(reader, member, "\"%s\" is given twice; keep one", member->string);
    }
    return true;
}

bool reader_choices(const Reader *reader, const cJSON *value, const char *kind, char *const *words,
                    const char *const *names) {
    for (gsize i = 0; words[i]; i++)
        if (text_index(names, words[i]) < 0)
            return reader_unknown(reader, value, kind, words[i], names);
    return true;
}

static bool check_keys(const Reader *reader, const cJSON *object, const FieldSet *sets) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const FieldSet *set = sets; set->fields; set++)
        for (const Field *field = set->fields; field->key; field++)
            g_ptr_array_add(keys, (char *)field->key);

    const char *const *known = (const char *const *)keys->pdata;
    EACH_JSON(member, object)
        if (text_index(known, member->string) < 0)
            return reader_unknown(reader, member, "key", member->string, known);
    return true;
}

bool fields_read_sets(const Reader *reader, const cJSON *object, const FieldSet *sets) {
    if (!reader_check_object(reader, object))
        return false;
    if (reader->is_strict && !check_keys(reader, object, sets))
        return false;

    for (const FieldSet *set = sets; set->fields; set++) {
        for (const Field *field = set->fields; field->key; field++) {
            const cJSON *value = json_get(object, field->key);
            bool given = value && !cJSON_IsNull(value);
            if ((field->required && !given) || (reader->is_exact && !value && !field->is_later))
                return reader_fail(reader, object, "this object needs a \"%s\"", field->key);
            if (given && !field->read(reader, value, (char *)set->base + field->offset))
                return false;
        }
    }
    return true;
}

bool fields_read(const Reader *reader, const cJSON *object, const Field *fields, void *base) {
    return fields_read_sets(reader, object,
                            (const FieldSet[]){{.fields = fields, .base = base}, {0}});
}

bool read_text(const Reader *reader, const cJSON *value, void *target) {
    bool has_spelling = value->valuestring != NULL; /* as a parsed number has too */
    if (reader->is_exact ? cJSON_IsString(value) : has_spelling)
        text_replace(target, g_strdup(value->valuestring));
    else if (cJSON_IsBool(value) && !reader->is_exact)
        text_replace(target, g_strdup(cJSON_IsTrue(value) ? "true" : "false"));
    else
        return reader_expect(reader, value, "text in double quotes");
    return true;
}

bool read_name(const Reader *reader, const cJSON *value, void *target) {
    return read_text(reader, value, target) && check_name(reader, value, *(char **)target);
}

bool read_texts(const Reader *reader, const cJSON *value, void *target) {
    if (reader->is_exact ? !cJSON_IsArray(value) : cJSON_IsObject(value))
        return reader_expect(reader, value, "a list: [\"a\", \"b\"]");
    bool is_list = cJSON_IsArray(value);
    gsize count = is_list ? (gsize)cJSON_GetArraySize(value) : 1;
    GStrv texts = g_new0(char *, count + 1);
    g_strfreev(*(GStrv *)target);
    *(GStrv *)target = texts;

    const cJSON *element = is_list ? value->child : value;
    for (gsize i = 0; i < count; i++, element = element->next)
        if (!read_text(reader, element, &texts[i]))
            return false;
    return true;
}

bool read_flag(const Reader *reader, const cJSON *value, void *target) {
    *(bool *)target = cJSON_IsTrue(value);
    if (!cJSON_IsBool(value))
        return reader_expect(reader, value, "true or false, without quotes");
    return true;
}

bool read_number(const Reader *reader, const cJSON *value, void *target) {
    *(double *)target = cJSON_GetNumberValue(value);
    if (!isfinite(*(double *)target))
        return reader_expect(reader, value, "a finite number, without quotes");
    return true;
}

static bool is_amount(double number) {
    return isfinite(number) && number >= 0;
}

bool read_amount(const Reader *reader, const cJSON *value, void *target) {
    *(double *)target = value->valuedouble;
    if (cJSON_IsNumber(value) && is_amount(value->valuedouble))
        return true;
    return reader_expect(reader, value, "a number that is not negative, without quotes");
}

static double quantity_of(const cJSON *value, const char *unit) {
    if (cJSON_IsString(value))
        return units_parse(value->valuestring, unit);
    return cJSON_IsNumber(value) ? value->valuedouble : NAN;
}

bool read_bytes(const Reader *reader, const cJSON *value, void *target) {
    double bytes = quantity_of(value, UNIT_BYTES);
    *(double *)target = bytes;
    if (is_amount(bytes))
        return true;
    return reader_expect(reader, value,
                         "a number of bytes, or a size such as \"1.5 GiB\" (a decimal point, and "
                         "B, kB, MB, GB, TB, KiB, MiB, GiB or TiB)");
}

bool read_seconds(const Reader *reader, const cJSON *value, void *target) {
    double seconds = quantity_of(value, UNIT_SECONDS);
    *(double *)target = seconds;
    if (is_amount(seconds) && seconds > 0)
        return true;
    return reader_expect(reader, value,
                         "a positive number of seconds, or a time such as \"5 min\"");
}

bool read_json(const Reader *reader G_GNUC_UNUSED, const cJSON *value, void *target) {
    *(const cJSON **)target = value;
    return true;
}

bool read_enum(const Reader *reader, const cJSON *value, const char *const *names, void *target) {
    g_autofree char *word = NULL;
    if (!read_text(reader, value, &word))
        return false;
    int index = text_index(names, word);
    if (index < 0)
        return reader_unknown(reader, value, "value", word, names);
    *(guint *)target = (guint)index;
    return true;
}

bool read_list(const Reader *reader, const cJSON *value, void *target) {
    if (!cJSON_IsArray(value))
        return reader_expect(reader, value, "a list");
    return read_json(reader, value, target);
}
