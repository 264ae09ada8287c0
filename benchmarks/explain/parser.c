/* A parser of nested lists of numbers and strings. With ALLOCATES, it copies each number to the
 * heap before it converts it, as a commit of cJSON once began to. */
#include <bstore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECORDS = 2000, RECORD_BYTES = 48 };

static double parse_value(const char **at);

static double parse_number(const char **at) {
    size_t length = strspn(*at, "+-.0123456789e");
#ifdef ALLOCATES
    char *copy = malloc(length + 1);
#else
    char copy[RECORD_BYTES];
#endif
    memcpy(copy, *at, length);
    copy[length] = '\0';
    double number = strtod(copy, NULL);
#ifdef ALLOCATES
    free(copy);
#endif
    *at += length;
    return number;
}

static double parse_string(const char **at) {
    size_t length = strcspn(*at + 1, "\"");
    char *text = strndup(*at + 1, length);
    bstore_keep(text);
    free(text);
    *at += length + 2;
    return (double)length;
}

static double parse_list(const char **at) {
    double sum = 0;
    do {
        ++*at;
        sum += parse_value(at);
    } while (**at == ',');
    ++*at;
    return sum;
}

static double parse_value(const char **at) {
    if (**at == '[')
        return parse_list(at);
    return **at == '"' ? parse_string(at) : parse_number(at);
}

static void bench_parse(bstore_state *state) {
    static char text[RECORDS * RECORD_BYTES];
    char *end = text;
    for (int i = 0; i < RECORDS; i++)
        end += snprintf(end, RECORD_BYTES, "%c[%d,\"user\",%d.25]", i == 0 ? '[' : ',', i, i % 97);
    *end = ']';
    while (bstore_keep_running(state)) {
        const char *at = text;
        bstore_keep(parse_value(&at));
    }
}

int main(int argc, char **argv) {
    bstore_add("parse", bench_parse);
    return bstore_main(argc, argv);
}
