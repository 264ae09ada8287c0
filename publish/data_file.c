#include "publish/data_file.h"

#include "publish/output_dir.h"

#include <libdeflate.h>
#include <string.h>

/* Numbers are written in the host's byte order, and browsers read typed arrays as little-endian. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Appends text for use between the single quotes of a JavaScript string. */
static void append_escaped(GString *script, const char *text) {
    for (;;) {
        gsize plain_length = strcspn(text, "\\'");
        g_string_append_len(script, text, (gssize)plain_length);
        text += plain_length;
        if (!*text)
            return;
        g_string_append_c(script, '\\');
        g_string_append_c(script, *text);
        text++;
    }
}

/* The JSON is passed as a string. As a literal it would be parsed more slowly, and would lose any
 * key named __proto__. */
GString *data_file_script(const cJSON *data) {
    g_autofree char *json = json_print(data);
    GString *script = g_string_new("bstoreReceive('");
    append_escaped(script, json);
    return g_string_append(script, "');\n");
}

char *data_file_add(const SiteWriter *writer, const char *kind, const cJSON *data, GError **error) {
    g_autoptr(GString) script = data_file_script(data);
    g_autofree char *stem = g_strconcat("data/", kind, NULL);
    return output_dir_add(writer->output_dir, stem, script, ".js", error);
}

bool data_file_write(const SiteWriter *writer, const char *name, const cJSON *data,
                     GError **error) {
    g_autoptr(GString) script = data_file_script(data);
    return output_dir_write(writer->output_dir, name, script, error);
}

bool data_file_add_to_index(const SiteWriter *writer, const char *kind, const cJSON *data,
                            GError **error) {
    g_autofree char *name = data_file_add(writer, kind, data, error);
    if (!name)
        return false;
    json_put_text(json_get(writer->index, INDEX_FILES), kind, name);
    return true;
}

void append_text(cJSON *array, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToArray(array, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
}

void append_number(cJSON *array, double number) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number));
}

void append_rounded(cJSON *array, double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.5g", number);
    append_number(array, g_ascii_strtod(digits, NULL));
}

cJSON *append_array(cJSON *array) {
    cJSON *inner = cJSON_CreateArray();
    cJSON_AddItemToArray(array, inner);
    return inner;
}

cJSON *bytes_to_json(const void *bytes, gsize size) {
    enum { LEVEL = 2 }; /* higher ones take longer, and gain little on noisy numbers */
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        g_error("out of memory");
    gsize room = libdeflate_zlib_compress_bound(compressor, size);
    g_autofree guchar *compressed = g_malloc(room);
    gsize length = libdeflate_zlib_compress(compressor, bytes, size, compressed, room);
    libdeflate_free_compressor(compressor);
    g_autofree char *text = g_base64_encode(compressed, length);
    return cJSON_CreateString(text);
}

cJSON *numbers_to_json(const GArray *numbers) {
    gsize width = g_array_get_element_size((GArray *)numbers), count = numbers->len;
    const guint8 *bytes = (const guint8 *)numbers->data;
    g_autofree guint8 *planes = g_malloc(count * width + 1);
    for (gsize plane = 0; plane < width; plane++) {
        guint8 previous = 0;
        for (gsize i = 0; i < count; i++) {
            planes[plane * count + i] = bytes[i * width + plane] ^ previous;
            previous = bytes[i * width + plane];
        }
    }
    return bytes_to_json(planes, count * width);
}

RunLengths run_lengths_new(int increment) {
    return (RunLengths){.pairs = g_array_new(FALSE, FALSE, sizeof(int)), .increment = increment};
}

void run_lengths_clear(RunLengths *encoding) {
    g_array_unref(encoding->pairs);
}

void run_lengths_add(RunLengths *encoding, int number) {
    GArray *pairs = encoding->pairs;
    if (pairs->len > 0) {
        int first = g_array_index(pairs, int, pairs->len - 2);
        int *count = &g_array_index(pairs, int, pairs->len - 1);
        if (number == first + *count * encoding->increment) {
            (*count)++;
            return;
        }
    }
    g_array_append_vals(pairs, (int[]){number, 1}, 2);
}

cJSON *run_lengths_to_json(const RunLengths *encoding) {
    const GArray *pairs = encoding->pairs;
    if (pairs->len == 0)
        return cJSON_CreateArray();
    return cJSON_CreateIntArray((const int *)pairs->data, (int)pairs->len);
}
