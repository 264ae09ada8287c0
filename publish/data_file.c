#include "publish/data_file.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* as browsers' typed arrays are */

/* The JSON is passed as a string: as a literal it would parse slower, and lose a key named
 * __proto__. */
GString *data_file_script(cJSON *data) {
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

char *data_file_add(const SiteWriter *writer, const char *kind, cJSON *data, GError **error) {
    g_autoptr(GString) script = data_file_script(data);
    g_autofree char *stem = g_strconcat("data/", kind, NULL);
    return output_dir_add(writer->output_dir, stem, script, ".js", error);
}

bool data_file_list(const SiteWriter *writer, const char *kind, cJSON *data, GError **error) {
    g_autofree char *name = data_file_add(writer, kind, data, error);
    json_put_text(writer->files, kind, name);
    return name != NULL;
}

void put_text(cJSON *array, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToArray(array, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
}

void put_number(cJSON *array, double number) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number));
}

void put_rounded(cJSON *array, double number) {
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

void rle_add(GArray *rle, int number, int step) {
    int *last = rle->len > 0 ? &g_array_index(rle, int, rle->len - 2) : NULL;
    if (last && last[0] + last[1] * step == number)
        last[1]++;
    else
        g_array_append_vals(rle, (int[]){number, 1}, 2);
}

cJSON *rle_to_json(const GArray *rle) {
    return rle->len > 0 ? cJSON_CreateIntArray((const int *)rle->data, (int)rle->len)
                        : cJSON_CreateArray();
}
