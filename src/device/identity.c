#include "device/identity.h"

#include "host/files.h"

static bool is_same_model(const Device *a, const Device *b) {
    g_autofree char *first = device_slug(a->name), *second = device_slug(b->name);
    return g_str_equal(first, second);
}

const Device *identity_find(const Device *device, const GPtrArray *all) {
    const Device *found = NULL;
    EACH(const Device, other, all) {
        bool is_same_unit = is_same_model(device, other) &&
                            g_strcmp0(device->uuid, other->uuid) == 0 &&
                            g_strcmp0(device->pci, other->pci) == 0;
        /* Where nothing else tells two apart, their order does. */
        if (is_same_unit && (!found || other->index == device->index))
            found = other;
    }
    return found;
}

char *identity_of_model(const Device *device) {
    g_autofree char *slug = device_slug(device->name);
    return g_strconcat(device->backend, ":", slug, NULL);
}

/* Returns the vendor and device ids of the card at this address as one text, or NULL. */
static char *pci_product(const char *pci_folder, const char *address) {
    g_autofree char *vendor_path = g_build_filename(pci_folder, address, "vendor", NULL);
    g_autofree char *product_path = g_build_filename(pci_folder, address, "device", NULL);
    g_autofree char *vendor = files_read_trimmed(vendor_path);
    g_autofree char *product = files_read_trimmed(product_path);
    return vendor && product ? g_strconcat(vendor, product, NULL) : NULL;
}

/* Returns the PCI addresses of the cards that are the same product as one of `same_model`, but are
 * not among them. */
static GStrv hidden_cards(const GPtrArray *same_model, const char *pci_folder) {
    g_autoptr(GHashTable) products = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Device, device, same_model) {
        char *product = device->pci ? pci_product(pci_folder, device->pci) : NULL;
        if (product) {
            g_hash_table_add(products, product);
            g_hash_table_add(listed, (void *)device->pci);
        }
    }
    g_autoptr(GStrvBuilder) hidden = g_strv_builder_new();
    g_auto(GStrv) addresses = g_hash_table_size(products) > 0 ? files_list(pci_folder) : NULL;
    for (char **address = addresses; address && *address; address++) {
        g_autofree char *product = pci_product(pci_folder, *address);
        if (product && g_hash_table_contains(products, product) &&
            !g_hash_table_contains(listed, *address))
            g_strv_builder_add(hidden, *address);
    }
    return g_strv_builder_end(hidden);
}

static bool comes_before(const Device *a, const Device *b) {
    int order = g_strcmp0(a->pci, b->pci);
    if (order == 0)
        order = g_strcmp0(a->uuid, b->uuid);
    return order != 0 ? order < 0 : a->index < b->index;
}

char *identity_of(const Device *device, const GPtrArray *all, const char *pci_folder) {
    g_autofree char *model = identity_of_model(device);
    const Device *self = device->is_partition ? NULL : identity_find(device, all);
    /* The other partitions of a card cannot be counted, so a hash of the UUID replaces the
     * number. */
    if (!self)
        return device->uuid ? g_strdup_printf("%s#%08x", model, g_str_hash(device->uuid))
                            : g_steal_pointer(&model);

    g_autoptr(GPtrArray) same_model = g_ptr_array_new();
    guint number = 0, tiles = 0;
    EACH(Device, other, all) {
        if (is_same_model(self, other)) {
            g_ptr_array_add(same_model, other);
            if (comes_before(other, self))
                number++;
            if (g_strcmp0(other->pci, self->pci) == 0)
                tiles++;
        }
    }
    g_auto(GStrv) hidden = hidden_cards(same_model, pci_folder);
    /* A hidden card is taken to have as many tiles as this one, each of which is a device. */
    for (char **address = hidden; *address; address++)
        if (g_strcmp0(*address, self->pci) < 0)
            number += tiles;
    return same_model->len > 1 || *hidden ? g_strdup_printf("%s#%u", model, number)
                                          : g_steal_pointer(&model);
}
