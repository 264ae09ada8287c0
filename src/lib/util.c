#include "lib/util.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void bstore_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(2);
}

void *bstore_grow(void *array, size_t count, size_t item_size) {
    char *grown = realloc(array, (count + 1) * item_size);
    if (!grown)
        bstore_die("out of memory");
    memset(grown + count * item_size, 0, item_size);
    return grown;
}

void *bstore_new(size_t size) {
    return bstore_grow(NULL, 0, size);
}

/* The program may have chosen a locale with a decimal comma, which JSON does not allow. */
static locale_t c_locale(void) {
    static locale_t locale;
    if (!locale)
        locale = newlocale(LC_ALL_MASK, "C", NULL);
    return locale;
}

char *bstore_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    locale_t chosen = uselocale(c_locale());
    int length = vasprintf(&text, format, arguments);
    uselocale(chosen);
    if (length < 0)
        bstore_die("out of memory");
    return text;
}

char *bstore_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = bstore_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void bstore_set_text(char **target, const char *text) {
    free(*target);
    *target = text ? bstore_format("%s", text) : NULL;
}

double bstore_parse_number(const char *text, char **end) {
    return strtod_l(text, end, c_locale());
}

int64_t bstore_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}
