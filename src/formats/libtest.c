/* Imports what `cargo bench` prints with Rust's own harness, libtest. Criterion.rs prints the same
 * with --output-format bencher. */
#include "base/text.h"
#include "formats/benchmark_path.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

#define NUMBER "([\\d,]+(?:\\.\\d+)?)"
#define MEASUREMENT "bench: +" NUMBER " (\\S+)/iter \\(\\+/- [\\d,.]+\\)(?: = " NUMBER " MB/s)?"

static bool recognises(const Document *document) {
    return g_regex_match_simple(MEASUREMENT, document->text, 0, 0);
}

/* Returns a number of the match, in which commas separate thousands, or NaN if it is absent. */
static double number_of(const GMatchInfo *match, int group) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_autofree char *text = g_match_info_fetch(match, group);
    g_string_replace(g_string_append(digits, text ? text : ""), ",", "", 0);
    return digits->len > 0 ? g_ascii_strtod(digits->str, NULL) : NAN;
}

static ImportCell *cell_of(ImportBuilder *builder, int line, const char *target,
                           const char *printed) {
    g_autoptr(cJSON) params = cJSON_CreateObject();
    if (target)
        json_put_text(params, "target", target);
    g_autofree char *name = benchmark_path_split(printed, params);
    return import_distinct_cell(builder, import_run(builder, "", NULL), line, name, params,
                                METRIC_TIME);
}

/* The number after "+/-" is left out. libtest gives a range there, and Criterion.rs a deviation. */
static void read_measurement(const GMatchInfo *match, ImportCell *cell) {
    g_autofree char *unit = g_match_info_fetch(match, 2);
    const Quantity quantity = {.name = g_str_equal(unit, "ns") ? METRIC_TIME : "value",
                               .unit = unit};
    import_cell_add(cell, &quantity, number_of(match, 1));
    if (!isnan(number_of(match, 3)))
        import_cell_add(cell, &(Quantity){.name = "bytes_per_second", .unit = "MB/s"},
                        number_of(match, 3));
}

/* Cargo announces each program as in "Running benches/a.rs (target/release/deps/a-3c7de9d2)". */
static void read_target(const char *line, char **target) {
    const char *slash = strrchr(line, '/'), *dash = strrchr(line, '-');
    if (g_str_has_prefix(line + strspn(line, " "), "Running ") && slash && dash && dash > slash + 1)
        text_replace(target, g_strndup(slash + 1, (gsize)(dash - slash - 1)));
}

/* A benchmark's own output, or a warning, may stand between its name and its outcome. */
static void read_libtest(const Document *document, ImportBuilder *builder) {
    g_autoptr(GRegex) measurement = g_regex_new(MEASUREMENT, 0, 0, NULL);
    g_auto(GStrv) lines = text_lines(document->text);
    g_autofree char *pending = NULL, *target = NULL;
    for (int i = 0; lines[i]; i++) {
        read_target(lines[i], &target);
        const char *outcome = lines[i], *dots = strstr(lines[i], " ... ");
        if (g_str_has_prefix(lines[i], "test ") && dots) {
            g_autofree char *start = g_strndup(lines[i], (gsize)(dots - lines[i]));
            text_replace(&pending, g_strstrip(g_strdup(start + strlen("test"))));
            outcome = dots + strlen(" ... ");
        }
        if (!pending)
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(measurement, outcome, 0, &match))
            read_measurement(match, cell_of(builder, i + 1, target, pending));
        else if (g_str_has_prefix(outcome, "FAILED"))
            import_cell_end(cell_of(builder, i + 1, target, pending), STATUS_FAILED, "it panicked");
        else if (g_str_has_prefix(outcome, "bench:"))
            import_omit(builder, i + 1, "this line is cut short");
        else
            continue;
        g_clear_pointer(&pending, g_free);
    }
}

const Importer LIBTEST_IMPORTER = {
    .name = "libtest",
    .endings = (const char *const[]){".txt", NULL},
    .recognises = recognises,
    .read = read_libtest,
};
