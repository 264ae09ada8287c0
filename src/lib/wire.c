#include "lib/wire.h"

#include "lib/util.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REQUEST_FD = 3, REPLY_FD = 4 };

/* `bstore exec` names files too, since a tool may close the descriptors, or start the program
 * twice.
 */
static FILE *open_end(const char *variable, int descriptor, const char *mode) {
    const char *path = getenv(variable);
    FILE *end = path ? fopen(path, mode) : fdopen(descriptor, mode);
    unsetenv(variable);
    return end;
}

Wire bstore_wire_open(void) {
    Wire wire = {.requests = open_end("BSTORE_REQUESTS", REQUEST_FD, "re"),
                 .replies = open_end("BSTORE_REPLIES", REPLY_FD, "we")};
    if (!wire.requests || !wire.replies)
        bstore_die("BSTORE_WORKER is set, but descriptors 3 and 4 are not open; a wrapper must "
                   "pass them on");
    /* Programs that the benchmark starts are not workers. */
    fcntl(fileno(wire.requests), F_SETFD, FD_CLOEXEC);
    fcntl(fileno(wire.replies), F_SETFD, FD_CLOEXEC);
    unsetenv("BSTORE_WORKER");
    return wire;
}

void bstore_wire_close(Wire *wire) {
    fclose(wire->requests);
    fclose(wire->replies);
    free(wire->line);
}

bool bstore_wire_receive(Wire *wire) {
    return getline(&wire->line, &wire->capacity, wire->requests) > 0;
}

/* Decodes the character or escape sequence of a JSON string at `*at`, and moves `*at` past it.
 * Returns NUL if the line ends after a backslash; `*at` must not be read after that. */
static char decode_character(const char **at) {
    static const char LETTERS[] = "bfnrt";
    static const char CONTROLS[] = "\b\f\n\r\t";
    const char *text = *at;
    if (text[0] != '\\') {
        *at += 1;
        return text[0];
    }
    /* bstore writes \u only for control characters, so the last two digits are enough. */
    if (text[1] == 'u' && strnlen(text, 6) == 6) {
        const char digits[] = {text[4], text[5], '\0'};
        *at += 6;
        return (char)strtol(digits, NULL, 16);
    }
    *at += 2;
    const char *letter = strchr(LETTERS, text[1]);
    return (char)(letter ? CONTROLS[letter - LETTERS] : text[1]);
}

bool bstore_wire_equals(const char *value, const char *text) {
    if (!value || *value != '"')
        return false;
    for (const char *at = value + 1; *at && *at != '"'; text++) {
        char character = decode_character(&at);
        if (!character || character != *text)
            return false;
    }
    return !*text;
}

/* Returns the ',', ':' or closing bracket that follows the key or value at `at`, or else the end of
 * the line. bstore writes no spaces between tokens, so none are handled. */
static const char *skip_value(const char *at) {
    int depth = 0;
    bool in_string = false;
    for (; *at; at++) {
        if (in_string && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            continue;
        else if (depth == 0 && strchr(",:}]", *at))
            break;
        else if (*at == '{' || *at == '[')
            depth++;
        else if (*at == '}' || *at == ']')
            depth--;
    }
    return at;
}

const char *bstore_wire_find(const char *object, const char *key) {
    if (!object || *object != '{')
        return NULL;
    const char *at = object;
    do {
        const char *colon = skip_value(at + 1);
        if (*colon != ':')
            return NULL;
        if (bstore_wire_equals(at + 1, key))
            return colon + 1;
        at = skip_value(colon + 1);
    } while (*at == ',');
    return NULL;
}

static void put_string(Wire *wire, const char *text) {
    fputc('"', wire->replies);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(wire->replies, "\\u%04x", *at);
        else
            fputc(*at, wire->replies);
    }
    fputc('"', wire->replies);
}

static void put_key(Wire *wire, const char *key) {
    if (wire->needs_comma)
        fputc(',', wire->replies);
    wire->needs_comma = true;
    if (key) {
        put_string(wire, key);
        fputc(':', wire->replies);
    }
}

static void begin_container(Wire *wire, const char *key, char bracket) {
    put_key(wire, key);
    fputc(bracket, wire->replies);
    wire->needs_comma = false;
}

static void end_container(Wire *wire, char bracket) {
    fputc(bracket, wire->replies);
    wire->needs_comma = true;
}

void bstore_wire_begin_object(Wire *wire, const char *key) {
    begin_container(wire, key, '{');
}

void bstore_wire_end_object(Wire *wire) {
    end_container(wire, '}');
}

void bstore_wire_begin_array(Wire *wire, const char *key) {
    begin_container(wire, key, '[');
}

void bstore_wire_end_array(Wire *wire) {
    end_container(wire, ']');
}

void bstore_wire_put_text(Wire *wire, const char *key, const char *text) {
    if (text) {
        put_key(wire, key);
        put_string(wire, text);
    }
}

void bstore_wire_put_number(Wire *wire, const char *key, double number) {
    char *digits = bstore_format("%.17g", number);
    put_key(wire, key);
    fputs(isfinite(number) ? digits : "null", wire->replies);
    free(digits);
}

void bstore_wire_put_flag(Wire *wire, const char *key, bool flag) {
    put_key(wire, key);
    fputs(flag ? "true" : "false", wire->replies);
}

void bstore_wire_begin_message(Wire *wire, const char *type) {
    wire->needs_comma = false;
    bstore_wire_begin_object(wire, NULL);
    bstore_wire_put_text(wire, "type", type);
}

void bstore_wire_send(Wire *wire) {
    fputs("}\n", wire->replies);
    fflush(wire->replies);
}
