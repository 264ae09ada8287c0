#include "model/result_details.h"

#include "base/json.h"

void result_set_unlisted(Result *result) {
    json_put_flag(result->details, "unlisted", true);
}

bool result_is_unlisted(const Result *result) {
    return json_flag(result->details, "unlisted");
}

void result_set_boundary(Result *result, const char *boundary) {
    json_put_text(result->details, "boundary", boundary);
}

const char *result_boundary(const Result *result) {
    const char *own = json_text(result->details, "boundary");
    return own ? own : result->cell->benchmark->boundary;
}

void result_set_throttling(Result *result, const char *const *reasons) {
    json_put_texts(result->details, "throttled", reasons);
}

char *result_throttling(const Result *result) {
    GString *text = NULL;
    EACH_JSON(reason, json_get(result->details, "throttled")) {
        text = text ? g_string_append(text, ", ") : g_string_new("throttled: ");
        g_string_append(text, cJSON_IsString(reason) ? reason->valuestring : "?");
    }
    return text ? g_string_free(text, FALSE) : NULL;
}

void result_set_on_host(Result *result) {
    json_put_flag(result->details, "on_host", true);
}

bool result_is_on_host(const Result *result) {
    return json_flag(result->details, "on_host");
}

void result_set_pairing_note(Result *result, const char *note) {
    json_put_text(result->details, "pairing", note);
}

const char *result_pairing_note(const Result *result) {
    return json_text(result->details, "pairing");
}

void result_add_note(Result *result, const char *note) {
    g_autofree char *notes = g_strjoin("; ", note, result_note(result), NULL);
    cJSON_DeleteItemFromObjectCaseSensitive(result->details, "note");
    json_put_text(result->details, "note", notes);
}

const char *result_note(const Result *result) {
    return json_text(result->details, "note");
}

void result_set_output(Result *result, const char *output) {
    json_put_text(result->details, "output", output);
}

const char *result_output(const Result *result) {
    return json_text(result->details, "output");
}
