#include "publish/redact.h"

#include <string.h>

/* A change to what redaction leaves in the files of runs needs a new FILE_FORMAT in run_data.c. */
static const char *const PUBLIC_PROVENANCE[] = {"bstore",   "format",   "budget",   "side",
                                                "contexts", "controls", "variants", NULL};
static const char *const PUBLIC_HOST[] = {"os",   "kernel",       "architecture", "cpu",
                                          "cpus", "memory_bytes", "governor",     NULL};
static const char *const PUBLIC_DEVICE[] = {
    "id", "backend", "model", "driver", "memory_bytes", "fp64", "ecc", "power_limit_watts", NULL};
static const char *const PUBLIC_DETAILS[] = {"iterations", "throttled",     "on_host",
                                             "unlisted",   "check",         "boundary",
                                             "sampling",   "follows_clock", NULL};

/* asv names an environment that it did not make by this and the path of its interpreter. */
#define ASV_EXISTING_ENVIRONMENT "existing-"

struct Redaction {
    bool is_on;
    GPtrArray *contexts; /* Context, as published, in the order of the timeline's */
};

/* Returns "KIND-1" for the first name that it is given, "KIND-2" for the next new one, and so on.
 * `numbers` remembers the names, which it borrows. */
static char *make_pseudonym(GHashTable *numbers, const char *kind, const char *name) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    if (number == 0) {
        number = g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, (void *)name, GUINT_TO_POINTER(number));
    }
    return g_strdup_printf("%s-%u", kind, number);
}

static GPtrArray *make_public_contexts(const Timeline *timeline, bool is_on) {
    GPtrArray *contexts = g_ptr_array_new_with_free_func((GDestroyNotify)context_free);
    g_autoptr(GHashTable) machines = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) environments = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Context, real, timeline->contexts) {
        bool hides_machine =
            is_on && !g_hash_table_contains(timeline->aliased_machines, real->machine);
        bool hides_environment =
            is_on && g_str_has_prefix(real->environment, ASV_EXISTING_ENVIRONMENT);
        Context *context = g_new(Context, 1);
        context->machine = hides_machine ? make_pseudonym(machines, "machine", real->machine)
                                         : g_strdup(real->machine);
        context->device = g_strdup(real->device);
        context->environment = hides_environment
                                   ? make_pseudonym(environments, "environment", real->environment)
                                   : g_strdup(real->environment);
        g_ptr_array_add(contexts, context);
    }
    return contexts;
}

Redaction *redaction_new(const Timeline *timeline, bool is_on) {
    Redaction *redaction = g_new(Redaction, 1);
    *redaction = (Redaction){.is_on = is_on, .contexts = make_public_contexts(timeline, is_on)};
    return redaction;
}

void redaction_free(Redaction *redaction) {
    g_ptr_array_unref(redaction->contexts);
    g_free(redaction);
}

const Context *redaction_context(const Redaction *redaction, guint context) {
    return redaction->contexts->pdata[context];
}

char *redaction_build_location(const Redaction *redaction, const Run *run) {
    if (redaction->is_on)
        return g_strdup("one machine");
    return g_strdup_printf("%s, environment %s", run->context.machine, run->context.environment);
}

/* The reason for a failure may quote any output. That for a skip is kept unless it has a path. */
const char *redaction_reason(const Redaction *redaction, const ResultState *state) {
    if (!redaction->is_on)
        return state->reason;
    bool has_path = state->reason && strchr(state->reason, '/');
    if (status_is_failure(state->status) || has_path)
        return "the reason is not published";
    return state->reason;
}

/* Returns an object with copies of those of the members named that `object` has. */
static cJSON *copy_only(const cJSON *object, const char *const *keys) {
    cJSON *copy = cJSON_CreateObject();
    for (const char *const *key = keys; *key; key++) {
        const cJSON *member = json_get(object, *key);
        if (member)
            json_put_copy(copy, *key, member);
    }
    return copy;
}

cJSON *redaction_provenance(const Redaction *redaction, const cJSON *provenance) {
    if (!redaction->is_on)
        return cJSON_Duplicate(provenance, true);
    cJSON *copy = copy_only(provenance, PUBLIC_PROVENANCE);
    cJSON_AddItemToObject(copy, "host", copy_only(json_get(provenance, "host"), PUBLIC_HOST));
    cJSON_AddItemToObject(copy, "device", copy_only(json_get(provenance, "device"), PUBLIC_DEVICE));
    return copy;
}

cJSON *redaction_details(const Redaction *redaction, const cJSON *details) {
    return redaction->is_on ? copy_only(details, PUBLIC_DETAILS) : cJSON_Duplicate(details, true);
}

bool redaction_allows_receipts(const Redaction *redaction) {
    return !redaction->is_on;
}

bool redaction_allows_profiles(const Redaction *redaction) {
    return !redaction->is_on;
}

const char *redaction_tag(const Redaction *redaction) {
    return redaction->is_on ? " redacted" : "";
}
