#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "model/commit.h"
#include "tests/unit/unit.h"

#include <string.h>

TEST(values_are_shown_as_people_say_them) {
    assert_text(units_format(298e-6, UNIT_SECONDS), "298 µs");
    assert_text(units_format(999.7e-6, UNIT_SECONDS), "1.00 ms");
    assert_text(units_format(90, UNIT_SECONDS), "90 s");
    assert_text(units_format(1.2 * 0x1p30, UNIT_BYTES), "1.20 GiB");
    assert_text(units_format(2.5e9, "bytes/s"), "2.50 GB/s");
    assert_text(units_format(433e6, "options/s"), "433 M options/s");
    assert_text(units_format(1000, UNIT_BYTES), "1000 B");
    assert_text(units_format(1.98e9, "Hz"), "1.98 GHz");
    assert_text(units_format(0, UNIT_SECONDS), "0 s");
}

TEST(units_are_stored_as_seconds_and_bytes) {
    const struct {
        const char *given, *stored;
        double factor;
    } cases[] = {{.given = "us", .stored = "seconds", .factor = 1e-6},
                 {.given = "ns/op", .stored = "seconds/op", .factor = 1e-9},
                 {.given = "MiB", .stored = "bytes", .factor = 0x1p20},
                 {.given = "GB/s", .stored = "bytes/s", .factor = 1e9},
                 {.given = "ops/ms", .stored = "ops/s", .factor = 1e3},
                 {.given = "Mb", .stored = "Mb", .factor = 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = 1;
        assert_text(units_normalise(cases[i].given, &value), cases[i].stored);
        assert_close(value, cases[i].factor);
    }
}

static cJSON *parse(const char *text, GError **error) {
    return json_parse(text, strlen(text), "file", error);
}

TEST(json_as_people_write_it_is_read) {
    g_autoptr(cJSON) value = parse(
        "\xef\xbb\xbf// a\r\n{\"a\": [1, /* b */ 2,], \"c\": \"// \\u00b5\\ud83d\\ude00\",}", NULL);
    assert_text(json_print(value), "{\"a\":[1,2],\"c\":\"// µ😀\"}");
}

TEST(a_json_error_names_its_line) {
    g_autoptr(GError) error = NULL;
    assert_null(parse("{\n\"a\": 1\n\"b\": 2}", &error));
    assert_true(g_str_has_prefix(error->message, "file:2: "));
    assert_non_null(strstr(error->message, "comma"));
}

TEST(json_nested_past_the_limit_is_refused) {
    g_autofree char *opened = g_strnfill(1001, '['), *closed = g_strnfill(1001, ']');
    g_autofree char *deep = g_strconcat(opened, closed, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(parse(deep, &error));
    assert_non_null(strstr(error->message, "1000"));
    deep[strlen(deep) - 1] = '\0';
    g_autoptr(cJSON) at_the_limit = parse(deep + 1, NULL);
    assert_non_null(at_the_limit);
}

TEST(doubles_round_trip_and_the_rest_is_null) {
    g_autoptr(cJSON) numbers =
        cJSON_CreateDoubleArray((double[]){0.1 + 0.2, 5e-324, 1e21, NAN, INFINITY}, 5);
    g_autofree char *text = json_print(numbers);
    g_autoptr(cJSON) back = cJSON_Parse(text);
    assert_true(cJSON_GetArrayItem(back, 0)->valuedouble == 0.1 + 0.2);
    assert_true(cJSON_GetArrayItem(back, 1)->valuedouble == 5e-324);
    assert_true(g_str_has_suffix(text, ",null,null]"));
}

TEST(text_is_shortened_by_columns_not_bytes) {
    assert_text(text_shorten("µµµµµ", 5), "µµµµµ");
    assert_text(text_shorten("µµµµµµ", 5), "µµ...");
    assert_text(text_shorten("日本語日本語", 8), "日本...");
}

TEST(commits_follow_their_parents_and_not_their_dates) {
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new("third", "second", 2, ""));
    g_ptr_array_add(commits, commit_new("first", "", 3, ""));
    g_ptr_array_add(commits, commit_new("second", "first", 1, ""));
    commits_sort(commits);
    assert_string_equal(((Commit *)commits->pdata[0])->hash, "first");
    assert_string_equal(((Commit *)commits->pdata[1])->hash, "second");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_shown_as_people_say_them),
        cmocka_unit_test(units_are_stored_as_seconds_and_bytes),
        cmocka_unit_test(json_as_people_write_it_is_read),
        cmocka_unit_test(a_json_error_names_its_line),
        cmocka_unit_test(json_nested_past_the_limit_is_refused),
        cmocka_unit_test(doubles_round_trip_and_the_rest_is_null),
        cmocka_unit_test(text_is_shortened_by_columns_not_bytes),
        cmocka_unit_test(commits_follow_their_parents_and_not_their_dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
