#include "publish/data_file.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* as browsers' typed arrays are */

/* The JSON is passed as a string: as a literal it would parse slower, and lose a key named
 * __proto__. */
GString *edition_script(cJSON *data) {
    g_autofree char *json = json_print(data);
    cJSON_Delete(data);
    GString *script = g_string_new("bstoreReceive('");
    for (const char *rest = json; *rest; rest++) {
        gsize plain = strcspn(rest, "\\'");
        g_string_append_len(script, rest, (gssize)plain);
        rest += plain;
        if (!*rest)
            break;
        g_string_append_len(script, (char[]){'\\', *rest}, 2);
    }
    return g_string_append(script, "');\n");
}

char *edition_add(const Edition *edition, const char *kind, cJSON *data, GError **error) {
    g_autoptr(GString) script = edition_script(data);
    g_autofree char *stem = g_strconcat("data/", kind, NULL);
    return folder_add(edition->folder, stem, script, ".js", error);
}

bool edition_list(const Edition *edition, const char *kind, cJSON *data, GError **error) {
    g_autofree char *name = edition_add(edition, kind, data, error);
    json_put_text(edition->files, kind, name);
    return name != NULL;
}

void put_text(cJSON *array, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToArray(array, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
}

void put_number(cJSON *array, double number) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number));
}

void put_rough(cJSON *array, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    put_number(array, g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.5g", number), NULL));
}

cJSON *put_array(cJSON *array) {
    cJSON *inner = cJSON_CreateArray();
    cJSON_AddItemToArray(array, inner);
    return inner;
}

cJSON *bytes_to_json(const void *bytes, gsize size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    return cJSON_CreateString(text);
}

void stretches_add(GArray *stretches, int number, int step) {
    int *last = stretches->len > 0 ? &g_array_index(stretches, int, stretches->len - 2) : NULL;
    if (last && last[0] + last[1] * step == number)
        last[1]++;
    else
        g_array_append_vals(stretches, (int[]){number, 1}, 2);
}

cJSON *stretches_to_json(const GArray *stretches) {
    return stretches->len > 0
               ? cJSON_CreateIntArray((const int *)stretches->data, (int)stretches->len)
               : cJSON_CreateArray();
}
