#include "device/device.h"

#include <string.h>

Device *device_new(const char *backend, guint index, const cJSON *facts) {
    cJSON *own = cJSON_Duplicate(facts, true);
    Device *device = g_new(Device, 1);
    *device = (Device){
        .backend = backend,
        .index = index,
        .sycl_index = (int)index,
        .facts = own,
        .name = json_text(own, "name") ? json_text(own, "name") : "unnamed",
        .type = json_text(own, "type"),
        .driver = json_text(own, "driver"),
        .uuid = json_text(own, "uuid"),
        .pci = json_text(own, "pci"),
        .ordinal = json_text(own, "ordinal"),
        .memory_bytes = json_number(own, "memory_bytes"),
        .largest_buffer_bytes = json_number(own, "largest_buffer_bytes"),
        .compute_units = json_number(own, "compute_units"),
        .fp64 = json_flag(own, "fp64"),
        .is_partition = json_flag(own, "partition"),
    };
    return device;
}

void device_free(Device *device) {
    g_free(device->id);
    g_free(device->own_mask);
    cJSON_Delete(device->facts);
    g_free(device);
}

GPtrArray *device_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)device_free);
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

bool device_is_on_host(const Device *device) {
    return g_strcmp0(device->type, "cpu") == 0;
}

char *device_id_model(const char *id) {
    return g_strndup(id, strcspn(id, "#"));
}

cJSON *device_to_json(const Device *device) {
    static const char *const FACTS[] = {
        "type", "memory_bytes", "largest_buffer_bytes", "fp64",          "driver",
        "uuid", "pci",          "max_core_hz",          "max_memory_hz", "power_limit_watts",
        "ecc",  "busy_pct",     "compute_units"};
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", device->id);
    json_put_text(object, "backend", device->is_unpinned ? device->id : device->backend);
    json_put_number(object, "index", device->index);
    json_put_text(object, "name", device->name);
    for (gsize i = 0; i < G_N_ELEMENTS(FACTS); i++)
        json_put_copy(object, FACTS[i], json_get(device->facts, FACTS[i]));
    return object;
}
