/* Real calls of zlib, the C library, SQLite and cJSON. A timed iteration makes its call ten times,
 * multiplied by the factor in the file "work", so the true cost of a change is known. */
#include <bstore.h>
#include <cJSON.h>
#include <math.h>
#include <regex.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { USUAL_CALLS = 10, RECORDS = 60, TEXT_BYTES = 8192, NUMBERS = 300 };

/* Twice the last-level cache of most processors. */
enum { LARGE_BYTES = 64 << 20, PIECE_BYTES = 64 << 10, SEARCHES = 50 };

/* What the calls work on. */
static char text[TEXT_BYTES], scratch[2 * TEXT_BYTES];
static unsigned char packed[TEXT_BYTES];
static uLongf packed_bytes = sizeof packed;
static int numbers[NUMBERS], *large;
static regex_t pattern;
static sqlite3 *database;
static sqlite3_stmt *total_query, *row_query, *row_update;
static cJSON *document;

static void require(bool is_true) {
    if (!is_true)
        abort();
}

static int next_random(void) {
    static unsigned long long seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(seed >> 33);
}

static int order_numbers(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static sqlite3_stmt *prepare(const char *sql) {
    sqlite3_stmt *statement = NULL;
    require(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static void make_inputs(void) {
    size_t length = 0;
    for (int i = 0; i < RECORDS; i++)
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "%c{\"id\":%d,\"name\":\"item-%x\",\"price\":%.3f}",
                                   i == 0 ? '[' : ',', i, next_random(), next_random() / 1e6);
    text[length] = ']';
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = next_random();
    require(compress(packed, &packed_bytes, (const Bytef *)text, strlen(text)) == Z_OK);
    require(regcomp(&pattern, "item-[0-9a-f]+\",\"price\":9999", REG_EXTENDED | REG_NOSUB) == 0);
    document = cJSON_Parse(text);

    require(sqlite3_open(":memory:", &database) == SQLITE_OK);
    require(sqlite3_exec(
                database,
                "CREATE TABLE t (id INTEGER PRIMARY KEY, x); WITH n(i) AS (SELECT 1 UNION ALL "
                "SELECT i + 1 FROM n WHERE i < 500) INSERT INTO t SELECT i, i * 7 % 101 FROM n",
                NULL, NULL, NULL) == SQLITE_OK);
    total_query = prepare("SELECT sum(x) FROM t WHERE x % 3 = 0");
    row_query = prepare("SELECT x FROM t WHERE id = 250");
    row_update = prepare("UPDATE t SET x = (x + 1) % 101 WHERE id = 250");
}

/* zlib */

static void call_deflate(void) {
    uLongf size = sizeof scratch;
    require(compress((Bytef *)scratch, &size, (const Bytef *)text, strlen(text)) == Z_OK);
}

static void call_inflate(void) {
    uLongf size = sizeof scratch;
    require(uncompress((Bytef *)scratch, &size, packed, packed_bytes) == Z_OK);
}

static void call_crc32(void) {
    bstore_keep(crc32(0, (const Bytef *)text, sizeof text));
}

static void call_adler32(void) {
    bstore_keep(adler32(1, (const Bytef *)text, sizeof text));
}

/* The C library */

static void call_qsort(void) {
    int sorted[NUMBERS];
    memcpy(sorted, numbers, sizeof sorted);
    qsort(sorted, NUMBERS, sizeof *sorted, order_numbers);
}

static void call_snprintf(void) {
    bstore_keep(
        snprintf(scratch, sizeof scratch, "%d %.17g %s", numbers[0], numbers[1] / 7.0, "text"));
}

static void call_strtod(void) {
    bstore_keep(strtod("31415.926535897932e-4", NULL));
}

static void call_regexec(void) {
    bstore_keep(regexec(&pattern, text, 0, NULL, 0));
}

static void call_pow(void) {
    for (int i = 0; i < NUMBERS; i++)
        bstore_keep(pow(numbers[i] / 1e9, 1.7));
}

/* SQLite */

static void run_statement(sqlite3_stmt *statement) {
    sqlite3_step(statement);
    require(sqlite3_reset(statement) == SQLITE_OK);
}

static void call_scan(void) {
    run_statement(total_query);
}

static void call_lookup(void) {
    run_statement(row_query);
}

static void call_update(void) {
    run_statement(row_update);
}

static void call_prepare(void) {
    sqlite3_finalize(prepare("SELECT a.x, count(*) FROM t a JOIN t b ON a.x = b.id GROUP BY a.x"));
}

/* cJSON */

static void call_parse(void) {
    cJSON_Delete(cJSON_Parse(text));
}

static void call_print(void) {
    free(cJSON_PrintUnformatted(document));
}

static void call_duplicate(void) {
    cJSON_Delete(cJSON_Duplicate(document, true));
}

/* Bound by memory. Each call goes on where the last one ended, so none finds its data in a cache.
 */

static void call_memcpy(void) {
    static size_t at;
    at = (at + PIECE_BYTES) % (LARGE_BYTES / 2);
    bstore_keep(memcpy((char *)large + at, (char *)large + LARGE_BYTES / 2 + at, PIECE_BYTES));
}

static void call_bsearch(void) {
    for (int i = 0; i < SEARCHES; i++) {
        int key = next_random() % (LARGE_BYTES / (int)sizeof *large);
        bstore_keep(
            bsearch(&key, large, LARGE_BYTES / sizeof *large, sizeof *large, order_numbers));
    }
}

static long count_calls(void) {
    char factor[32] = "1";
    FILE *file = fopen("work", "re");
    require(file && fgets(factor, sizeof factor, file));
    fclose(file);
    return lround(USUAL_CALLS * strtod(factor, NULL));
}

typedef void Call(void);

static Call *find_call(const char *name) {
    static const struct {
        const char *name;
        Call *call;
    } CALLS[] = {
        {.name = "deflate", .call = call_deflate}, {.name = "inflate", .call = call_inflate},
        {.name = "crc32", .call = call_crc32},     {.name = "adler32", .call = call_adler32},
        {.name = "qsort", .call = call_qsort},     {.name = "snprintf", .call = call_snprintf},
        {.name = "strtod", .call = call_strtod},   {.name = "regexec", .call = call_regexec},
        {.name = "pow", .call = call_pow},         {.name = "scan", .call = call_scan},
        {.name = "lookup", .call = call_lookup},   {.name = "update", .call = call_update},
        {.name = "prepare", .call = call_prepare}, {.name = "parse", .call = call_parse},
        {.name = "print", .call = call_print},     {.name = "duplicate", .call = call_duplicate},
        {.name = "memcpy", .call = call_memcpy},   {.name = "bsearch", .call = call_bsearch},
    };
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++)
        if (strcmp(CALLS[i].name, name) == 0)
            return CALLS[i].call;
    abort();
}

static void time_calls(bstore_state *state) {
    Call *call = find_call(bstore_string(state, "call"));
    long calls = count_calls();
    make_inputs();
    if (call == call_memcpy || call == call_bsearch) {
        large = malloc(LARGE_BYTES);
        require(large);
        for (int i = 0; i < LARGE_BYTES / (int)sizeof *large; i++)
            large[i] = i;
    }
    while (bstore_keep_running(state))
        for (long i = 0; i < calls; i++)
            call();
}

int main(int argc, char **argv) {
    bstore_axis(bstore_add("compute.zlib", time_calls), "call", "deflate", "inflate", "crc32",
                "adler32");
    bstore_axis(bstore_add("compute.libc", time_calls), "call", "qsort", "snprintf", "strtod",
                "regexec", "pow");
    bstore_axis(bstore_add("compute.sqlite", time_calls), "call", "scan", "lookup", "update",
                "prepare");
    bstore_axis(bstore_add("compute.cjson", time_calls), "call", "parse", "print", "duplicate");
    bstore_axis(bstore_add("memory.libc", time_calls), "call", "memcpy", "bsearch");
    return bstore_main(argc, argv);
}
