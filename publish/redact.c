#include "publish/redact.h"

#include "base/text.h"

#include <string.h>

static cJSON *copy_only(const cJSON *object, const char *names) {
    g_auto(GStrv) keys = g_strsplit(names, " ", -1);
    cJSON *copy = cJSON_CreateObject();
    for (char **key = keys; *key; key++)
        if (json_get(object, *key))
            json_put_copy(copy, *key, json_get(object, *key));
    return copy;
}

cJSON *redact_provenance(const cJSON *provenance) {
    cJSON *copy = copy_only(provenance, "bstore format budget side contexts");
    cJSON_AddItemToObject(copy, "host",
                          copy_only(json_get(provenance, "host"),
                                    "os kernel architecture cpu cpus memory_bytes governor"));
    cJSON_AddItemToObject(
        copy, "device",
        copy_only(json_get(provenance, "device"),
                  "id backend model driver memory_bytes fp64 ecc power_limit_watts"));
    return copy;
}

cJSON *redact_details(const cJSON *details) {
    return copy_only(details, "iterations throttled on_host unlisted check boundary");
}

const char *redact_reason(const ResultState *state) {
    bool may_tell =
        status_is_failure(state->status) || (state->reason && strchr(state->reason, '/'));
    return may_tell ? "the reason is not published" : state->reason;
}

static void number(char **name, const char *kind, GHashTable *numbers) {
    if (!g_hash_table_contains(numbers, *name))
        g_hash_table_insert(numbers, g_strdup(*name),
                            GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    text_replace(name, g_strdup_printf("%s-%u", kind,
                                       GPOINTER_TO_UINT(g_hash_table_lookup(numbers, *name))));
}

void redact_contexts(const Timeline *timeline) {
    g_autoptr(GHashTable) machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) environments =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(Context, context, timeline->contexts) {
        if (!g_hash_table_contains(timeline->aliased_machines, context->machine))
            number(&context->machine, "machine", machines);
        if (g_str_has_prefix(context->environment, "existing-"))
            number(&context->environment, "environment", environments);
    }
}
