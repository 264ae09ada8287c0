/* Fuzzes the code with which libbstore reads bstore's requests. */
#include "tests/fuzz/fuzz.h"

#include "lib/wire.h"

/* First reads the input as a request, which must not crash however malformed it is. Then has
 * bstore write the input as a key and a value: the reader must find both, and tell them from a
 * longer text. */
void fuzz_request(const Input *input) {
    bstore_wire_equals(bstore_wire_find(bstore_wire_find(input->text, "params"), "n"), "1\n\"");
    if (!g_utf8_validate(input->text, -1, NULL))
        return;
    g_autofree char *longer = g_strconcat(input->text, "+", NULL);
    g_autoptr(cJSON) request = cJSON_CreateObject();
    json_put_text(cJSON_AddObjectToObject(request, longer), input->text, longer);
    json_put_text(request, input->text, input->text);
    g_autofree char *line = json_print(request);
    const char *value = bstore_wire_find(line, input->text);
    g_assert_true(bstore_wire_equals(value, input->text));
    g_assert_false(bstore_wire_equals(value, longer));
}
