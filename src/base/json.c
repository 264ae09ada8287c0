#include "base/json.h"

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
    return cJSON_CreateString(valid);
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

/* cJSON's own formatting loses bits. GLib and cJSON both allocate with malloc. */
static void spell_numbers(cJSON *value) {
    if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        value->type = cJSON_Raw;
        text_replace(&value->valuestring, text_from_number(value->valuedouble));
    }
    for (cJSON *child = value->child; child; child = child->next)
        spell_numbers(child);
}

static char *print(const cJSON *value, bool indented) {
    g_autoptr(cJSON) copy = cJSON_Duplicate(value, true);
    spell_numbers(copy);
    return indented ? cJSON_Print(copy) : cJSON_PrintUnformatted(copy);
}

char *json_print(const cJSON *value) {
    return print(value, false);
}

char *json_print_indented(const cJSON *value) {
    return print(value, true);
}
