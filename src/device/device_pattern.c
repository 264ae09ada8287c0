/* Matches devices against the patterns by which users name them. device.h declares these functions.
 * They are apart from device.c because they need the table of back ends, whose rows need Device. */
#include "device/backend.h"
#include "device/device.h"

#include <string.h>

/* Lends the back end that an id or a pattern starts with, or gives NULL. */
static const Backend *backend_of(const char *text) {
    g_autofree char *start = g_strndup(text, strcspn(text, ":"));
    return backend_find(start);
}

bool device_id_matches(const char *id, const char *pattern) {
    if (g_str_equal(pattern, ANY_GPU) && backend_of(id) && backend_of(id)->has_only_gpus)
        return true;
    /* strchr() also finds the final NUL, which makes the whole id match. */
    if (g_str_has_prefix(id, pattern) && strchr(":#", id[strlen(pattern)]))
        return true;
    if (strchr(pattern, ':') || backend_find(pattern))
        return false;
    const char *model = strchr(id, ':');
    g_autofree char *whole = device_slug(model ? model : id), *part = device_slug(pattern);
    return *part && strstr(whole, part);
}

bool device_matches(const Device *device, const char *pattern) {
    if (g_str_equal(pattern, ANY_GPU) && device->type)
        return g_str_equal(device->type, "gpu");
    g_autofree char *numbered = g_strdup_printf("%s:%u", device->backend, device->index);
    return g_str_equal(pattern, numbered) || device_id_matches(device->id, pattern) ||
           (device->uuid && g_str_has_suffix(pattern, device->uuid));
}

bool device_description_matches(const char *id, const cJSON *description, const char *pattern) {
    const char *backend = json_text(description, "backend");
    double index = json_number(description, "index");
    if (!backend || !(index >= 0 && index <= G_MAXUINT))
        return device_id_matches(id, pattern);
    const Device device = {.id = (char *)id,
                           .backend = backend,
                           .index = (guint)index,
                           .type = json_text(description, "type"),
                           .uuid = json_text(description, "uuid")};
    return device_matches(&device, pattern);
}

bool device_pattern_admits(const char *pattern, const char *backend) {
    return !backend_of(pattern) || backend_of(pattern) == backend_find(backend);
}
