#include "device/device.h"

#include <string.h>

const char *const BACKEND_NAMES[] = {BACKEND_CPU, "cuda", "level_zero", "opencl", NULL};

static const Backend *const BACKENDS[] = {&CPU_BACKEND};

static void device_free(void *data) {
    Device *device = data;
    g_free(device->id);
    g_free(device->backend);
    g_free(device->name);
    g_free(device->driver);
    g_free(device);
}

char *device_slug(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, (gssize)strcspn(name, "@"));
    g_autoptr(GString) plain = g_string_new(lower);
    g_string_replace(plain, "(r)", " ", 0);
    g_string_replace(plain, "(tm)", " ", 0);
    g_strcanon(plain->str, G_CSET_a_2_z G_CSET_DIGITS, ' ');

    g_auto(GStrv) words = g_strsplit(plain->str, " ", -1);
    GString *slug = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (**word && !g_str_equal(*word, "cpu") && !g_str_equal(*word, "processor"))
            g_string_append_printf(slug, "%s%s", slug->len ? "-" : "", *word);
    return g_string_free(slug, FALSE);
}

GPtrArray *devices_find(void) {
    GPtrArray *devices = g_ptr_array_new_with_free_func(device_free);
    for (gsize i = 0; i < G_N_ELEMENTS(BACKENDS); i++) {
        guint first = devices->len;
        BACKENDS[i]->find(devices);
        for (guint at = first; at < devices->len; at++) {
            Device *device = devices->pdata[at];
            g_autofree char *slug = device_slug(device->name);
            device->backend = g_strdup(BACKENDS[i]->name);
            device->index = at - first;
            device->id = g_strconcat(device->backend, ":", slug, NULL);
        }
    }
    return devices;
}

bool device_id_matches(const char *id, const char *pattern) {
    if (g_str_equal(id, pattern))
        return true;
    const char *model = strchr(id, ':');
    if (model && g_strv_contains(BACKEND_NAMES, pattern))
        return g_str_has_prefix(id, pattern);
    g_autofree char *part = device_slug(pattern);
    return *part && !strchr(pattern, ':') && strstr(model ? model : id, part);
}

bool device_matches(const Device *device, const char *pattern) {
    g_autofree char *numbered = g_strdup_printf("%s:%u", device->backend, device->index);
    return g_str_equal(pattern, numbered) || device_id_matches(device->id, pattern);
}

cJSON *device_to_json(const Device *device) {
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", device->id);
    json_put_text(object, "backend", device->backend);
    json_put_text(object, "name", device->name);
    json_put_number(object, "memory_bytes", device->memory_bytes);
    json_put_number(object, "largest_buffer_bytes", device->largest_buffer_bytes);
    json_put_flag(object, "fp64", device->fp64);
    json_put_text(object, "driver", device->driver);
    return object;
}
