#include "lib/wire.h"

#include "lib/internal.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REQUEST_FD = 3, REPLY_FD = 4 };

Wire bstore_wire_open(void) {
    Wire wire = {fdopen(REQUEST_FD, "r"), fdopen(REPLY_FD, "w")};
    if (!wire.requests || !wire.replies)
        bstore_die("BSTORE_WORKER is set, but descriptors 3 and 4 are not open; a wrapper must "
                   "pass them on");
    /* Programs that the benchmark starts are not workers. */
    fcntl(REQUEST_FD, F_SETFD, FD_CLOEXEC);
    fcntl(REPLY_FD, F_SETFD, FD_CLOEXEC);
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

/* Requests come from bstore, which writes no spaces and uses \u only for control characters. */
bool bstore_wire_equals(const char *value, const char *text) {
    if (!value || *value++ != '"')
        return false;
    for (; *value && *value != '"'; value++, text++) {
        char wanted = *value;
        if (wanted == '\\' && *++value == 'u' && strnlen(value, 5) == 5) {
            wanted = (char)strtol((char[]){value[3], value[4], '\0'}, NULL, 16);
            value += 4;
        } else if (wanted == '\\') {
            static const char LETTERS[] = "bfnrt";
            const char *letter = strchr(LETTERS, *value);
            wanted = (char)(letter ? "\b\f\n\r\t"[letter - LETTERS] : *value);
        }
        if (!wanted || *text != wanted)
            return false;
    }
    return !*text;
}

/* The ',', ':' or closing bracket that ends the key or value at `at`, or the end of the line. */
static const char *skip_value(const char *at) {
    int depth = 0;
    for (bool quoted = false; *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && depth == 0 && strchr(",:}]", *at))
            break;
        else if (!quoted)
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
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

void bstore_wire_enter(Wire *wire, const char *key, char bracket) {
    put_key(wire, key);
    fputc(bracket, wire->replies);
    wire->needs_comma = false;
}

void bstore_wire_leave(Wire *wire, char bracket) {
    fputc(bracket, wire->replies);
    wire->needs_comma = true;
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
    bstore_wire_enter(wire, NULL, '{');
    bstore_wire_put_text(wire, "type", type);
}

void bstore_wire_send(Wire *wire) {
    fputs("}\n", wire->replies);
    fflush(wire->replies);
}
