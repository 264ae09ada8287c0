#include "project/unknown_names.h"

#include "base/text.h"

/* Either list may be NULL. A store that cannot be read is reported by the command itself. */
static void warn_of(const char *kind, char *const *named, char *const *known,
                    const Observer *observer) {
    for (; named && known && *known && *named; named++) {
        if (g_strv_contains((const char *const *)known, *named))
            continue;
        g_autofree char *suggestion = text_suggest((const char *const *)known, *named);
        observer->warn("the store has no %s \"%s\"; %s", kind, *named, suggestion);
    }
}

static void warn_of_contexts(Store *store, const Filter *filter, const Observer *observer) {
    g_autoptr(GPtrArray) contexts = store_contexts(store, false, NULL);
    if (!contexts)
        return;
    g_autoptr(GPtrArray) machines = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) environments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    EACH(const Context, context, contexts) {
        text_add_once(machines, context->machine);
        text_add_once(environments, context->environment);
    }
    warn_of("machine", (char *[]){filter->machine, NULL}, (char **)machines->pdata, observer);
    warn_of("environment", filter->environments, (char **)environments->pdata, observer);
}

void warn_of_unknown_names(Store *store, const Filter *filter, const Observer *observer) {
    if (filter->machine || filter->environments)
        warn_of_contexts(store, filter, observer);
    g_auto(GStrv) metrics = filter->metrics ? store_metric_names(store, NULL) : NULL;
    warn_of("metric", filter->metrics, metrics, observer);
}
