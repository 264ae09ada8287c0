#include "base/json.h"

#include "base/json_node.h"
#include "base/text.h"

#include <math.h>

const cJSON *json_first(const cJSON *container) {
    return container ? container->child : NULL;
}

cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key) {
    const cJSON *value = json_get(object, key);
    return cJSON_IsNumber(value) ? value->valuedouble : NAN;
}

bool json_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_get(object, key));
}

static cJSON *new_text(const char *text) {
    if (!text)
        return cJSON_CreateNull();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON *node = json_new_node(NULL, cJSON_String, 0);
    node->valuestring = json_copy_text(NULL, valid, strlen(valid));
    return node;
}

void json_put_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, new_text(text));
}

void json_put_texts(cJSON *object, const char *key, const char *const *texts) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (gsize i = 0; texts && texts[i]; i++)
        cJSON_AddItemToArray(array, new_text(texts[i]));
}

void json_put_number(cJSON *object, const char *key, double number) {
    cJSON_AddItemToObject(object, key,
                          isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

void json_put_flag(cJSON *object, const char *key, bool flag) {
    cJSON_AddBoolToObject(object, key, flag);
}

void json_put_copy(cJSON *object, const char *key, const cJSON *value) {
    cJSON_AddItemToObject(object, key, value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

cJSON *json_new_document(void) {
    cJSON *document = cJSON_CreateObject();
    json_put_number(document, "schema_version", SCHEMA_VERSION);
    return document;
}

/* Most strings need no escapes, and are quoted here. cJSON prints the others. */
static void append_string(GString *json, const char *text) {
    const char *at = text;
    while ((guchar)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    if (!*at) {
        g_string_append_c(json, '"');
        text_append(json, text, (gsize)(at - text));
        g_string_append_c(json, '"');
        return;
    }
    char *escaped =
        cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = (char *)text});
    g_string_append(json, escaped);
    cJSON_free(escaped);
}

/* In place of a depth of indentation: the value is printed without line breaks. */
enum { ONE_LINE = -1 };

static void break_line(GString *json, int depth) {
    if (depth == ONE_LINE)
        return;
    g_string_append_c(json, '\n');
    for (int i = 0; i < depth; i++)
        g_string_append_c(json, '\t');
}

static void append_value(GString *json, const cJSON *value, int depth);

/* When indenting, objects and arrays of objects get a line for each member. Other arrays stay on
 * one line. */
static void append_container(GString *json, const cJSON *container, int depth) {
    bool is_object = cJSON_IsObject(container);
    bool has_lines =
        depth != ONE_LINE && container->child && (is_object || cJSON_IsObject(container->child));
    int inner = has_lines ? depth + 1 : ONE_LINE;
    g_string_append_c(json, is_object ? '{' : '[');
    EACH_JSON(member, container) {
        break_line(json, inner);
        if (is_object) {
            append_string(json, member->string);
            g_string_append(json, has_lines ? ": " : ":");
        }
        append_value(json, member, inner);
        if (member->next)
            g_string_append_c(json, ',');
    }
    if (has_lines)
        break_line(json, depth);
    g_string_append_c(json, is_object ? '}' : ']');
}

static void append_value(GString *json, const cJSON *value, int depth) {
    if (cJSON_IsString(value))
        append_string(json, value->valuestring);
    else if (cJSON_IsNumber(value) && isfinite(value->valuedouble))
        text_append_number(json, value->valuedouble);
    else if (cJSON_IsObject(value) || cJSON_IsArray(value))
        append_container(json, value, depth);
    else if (cJSON_IsBool(value))
        g_string_append(json, cJSON_IsTrue(value) ? "true" : "false");
    else
        g_string_append(json, "null");
}

static char *print(const cJSON *value, int depth) {
    GString *json = g_string_new(NULL);
    append_value(json, value, depth);
    return g_string_free(json, FALSE);
}

char *json_print(const cJSON *value) {
    return print(value, ONE_LINE);
}

char *json_print_indented(const cJSON *value) {
    return print(value, 0);
}
