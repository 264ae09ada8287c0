/* Imports Google Benchmark's JSON. An instance is a benchmark with one set of arguments, which is a
 * cell. The file has a row for each repetition of an instance, and rows of aggregates such as their
 * mean. */
#include "formats/google_benchmark.h"

#include "base/text.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

/* The parts of a name that say which clock was used. */
static const char *const CLOCKS[] = {"real_time", "manual_time", "process_time", NULL};

/* The parts of a name that say how long to measure, and not what. They are no axes. */
static const char *const SETTINGS[] = {"repeats", "min_time", "min_warmup_time", NULL};

/* The numbers of a row that are not the user's counters. */
static const char *const STANDARD_KEYS[] = {"family_index",
                                            "per_family_instance_index",
                                            "repetitions",
                                            "repetition_index",
                                            "threads",
                                            "iterations",
                                            "real_time",
                                            "cpu_time",
                                            NULL};

static bool recognises(const Document *document) {
    return json_get(document->json, "context") &&
           cJSON_IsArray(json_get(document->json, "benchmarks"));
}

/* Returns whether the part of a name has the form "key:value", and adds it to `params` unless it is
 * a setting. A C++ name such as "std::string" does not have that form. */
static bool put_named_argument(cJSON *params, const char *part) {
    g_auto(GStrv) halves = g_strsplit(part, ":", 2);
    if (!*part || !halves[1] || !*halves[0] || *halves[1] == ':' || json_get(params, halves[0]))
        return false;
    if (text_index(SETTINGS, halves[0]) < 0)
        json_put_text(params, halves[0], halves[1]);
    return true;
}

char *google_benchmark_split_name(const char *name, cJSON *params) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    GString *benchmark = g_string_new(parts[0]);
    g_autofree char *clock = NULL;
    guint arguments = 0;
    for (char **part = *parts ? parts + 1 : parts; *part; part++) {
        if (text_index(CLOCKS, *part) >= 0) {
            text_replace(&clock, clock ? g_strconcat(clock, "+", *part, NULL) : g_strdup(*part));
        } else if (g_ascii_string_to_signed(*part, 10, G_MININT64, G_MAXINT64, NULL, NULL)) {
            g_autofree char *axis = g_strdup_printf("arg%u", arguments++);
            json_put_text(params, axis, *part);
        } else if (!put_named_argument(params, *part)) {
            g_string_append_printf(benchmark, "/%s", *part); /* a fixture's method, or a capture */
        }
    }
    if (clock)
        json_put_text(params, "clock", clock);
    return g_string_free(benchmark, FALSE);
}

/* What the file has of one instance. The aggregates are used only if it lacks the repetitions. */
typedef struct {
    char *name;
    ImportCell *cell; /* NULL until it has a value */
    bool has_repetitions;
    const cJSON *mean, *median, *deviation;
} Instance;

static void instance_free(Instance *instance) {
    g_free(instance->name);
    g_free(instance);
}

/* A counter is written after the fields of its row, even if it has the name of one. */
static bool is_field(const cJSON *row, const cJSON *member) {
    return text_index(STANDARD_KEYS, member->string) >= 0 &&
           json_get(row, member->string) == member;
}

static Quantity quantity_of(const cJSON *row, const cJSON *member) {
    const char *key = member->string;
    const char *unit = json_text(row, "time_unit") ? json_text(row, "time_unit") : "ns";
    if (is_field(row, member) && g_str_equal(key, "real_time"))
        return (Quantity){.name = METRIC_TIME, .unit = unit};
    if (is_field(row, member))
        return (Quantity){.name = key,
                          .unit = unit,
                          .is_diagnostic = strstr(json_text(row, "name"), "/manual_time")};
    if (g_str_equal(key, "bytes_per_second") || g_str_equal(key, "items_per_second"))
        return (Quantity){.name = key, .unit = *key == 'b' ? "bytes/s" : "items/s"};
    return quantity_of_counter(key);
}

static bool is_metric(const cJSON *row, const cJSON *member) {
    return cJSON_IsNumber(member) &&
           (g_str_has_suffix(member->string, "_time") || !is_field(row, member));
}

/* Only files of version 1.5.4 and later can tell two instances of one name apart. */
static ImportCell *cell_of(ImportBuilder *builder, const cJSON *row, Instance *instance) {
    bool is_indexed = json_get(row, "family_index");
    if (instance->cell && is_indexed)
        return instance->cell;
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = google_benchmark_split_name(instance->name, params);
    Run *run = import_run(builder, "", NULL);
    instance->cell =
        is_indexed ? import_distinct_cell(builder, run, json_line(row), name, params, METRIC_TIME)
                   : import_cell(builder, run, json_line(row), name, params);
    return instance->cell;
}

static void add_repetition(ImportBuilder *builder, const cJSON *row, Instance *instance) {
    ImportCell *cell = cell_of(builder, row, instance);
    if (json_flag(row, "error_occurred")) {
        import_cell_end(cell, STATUS_FAILED, json_text(row, "error_message"));
    } else if (json_flag(row, "skipped")) {
        import_cell_end(cell, STATUS_SKIPPED, json_text(row, "skip_message"));
    } else if (!cJSON_IsNumber(json_get(row, "real_time"))) {
        import_omit(builder, json_line(row), "%.80s has no \"real_time\"", instance->name);
        return;
    }
    EACH_JSON(member, row) {
        if (!is_metric(row, member))
            continue;
        const Quantity quantity = quantity_of(row, member);
        import_cell_add(cell, &quantity, member->valuedouble);
    }
}

/* For a file that was cut down to its standard deviations, and has no times. They become diagnostic
 * metrics, named as deviations. */
static void add_deviations(ImportCell *cell, const cJSON *row) {
    EACH_JSON(member, row) {
        if (!is_metric(row, member))
            continue;
        const Quantity whole = quantity_of(row, member);
        g_autofree char *name = g_strconcat(whole.name, "_stddev", NULL);
        import_cell_add(cell, &(Quantity){.name = name, .unit = whole.unit, .is_diagnostic = true},
                        member->valuedouble);
    }
}

static void add_aggregates(ImportBuilder *builder, Instance *instance) {
    const cJSON *row = instance->median ? instance->median : instance->mean;
    if (instance->has_repetitions || !(row || instance->deviation))
        return;
    ImportCell *cell = cell_of(builder, row ? row : instance->deviation, instance);
    EACH_JSON(member, row) {
        if (!is_metric(row, member))
            continue;
        const Quantity quantity = quantity_of(row, member);
        import_cell_summarise(cell, &quantity, member->valuedouble,
                              json_number(instance->deviation, member->string),
                              json_number(row, "repetitions"));
    }
    if (!row)
        add_deviations(cell, instance->deviation);
}

/* Lends the name of the row's aggregate, such as "mean", or gives NULL for a repetition. Before
 * version 1.5, only the end of the row's name shows it. That is trusted if `names`, the set of all
 * rows' names, has the row that always comes with such an aggregate. */
static const char *aggregate_of(const cJSON *row, GHashTable *names) {
    static const char *const ENDINGS[] = {"mean", "median", "stddev", "cv", "BigO", "RMS", NULL};
    const char *name = json_text(row, "name"), *underscore = strrchr(name, '_');
    if (json_get(row, "run_type") || !underscore || text_index(ENDINGS, underscore + 1) < 0)
        return json_text(row, "aggregate_name");
    g_autofree char *sibling = g_strdup_printf("%.*s_%s", (int)(underscore - name), name,
                                               g_ascii_isupper(underscore[1]) ? "RMS" : "stddev");
    return g_hash_table_contains(names, sibling) ? underscore + 1 : NULL;
}

/* Older files have no "run_name". There it is the row's name without an ending such as "_mean". */
static char *instance_of(const cJSON *row, bool is_aggregate) {
    if (json_text(row, "run_name"))
        return g_strdup(json_text(row, "run_name"));
    const char *name = json_text(row, "name"), *underscore = strrchr(name, '_');
    return is_aggregate && underscore ? g_strndup(name, (gsize)(underscore - name))
                                      : g_strdup(name);
}

static void read_instances(ImportBuilder *builder, const cJSON *rows, GHashTable *names) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) instances = g_ptr_array_new_with_free_func((GDestroyNotify)instance_free);
    EACH_JSON(row, rows) {
        if (!json_text(row, "name"))
            continue;
        const char *aggregate = aggregate_of(row, names);
        g_autofree char *name = instance_of(row, aggregate != NULL);
        g_autofree char *key = g_strdup_printf("%g %g %s", json_number(row, "family_index"),
                                               json_number(row, "per_family_instance_index"), name);
        Instance *instance = g_hash_table_lookup(by_key, key);
        if (!instance) {
            instance = g_new0(Instance, 1);
            instance->name = g_steal_pointer(&name);
            g_ptr_array_add(instances, instance);
            g_hash_table_insert(by_key, g_steal_pointer(&key), instance);
        }
        instance->has_repetitions |= !aggregate;
        if (!aggregate)
            add_repetition(builder, row, instance);
        else if (g_str_equal(aggregate, "mean"))
            instance->mean = row;
        else if (g_str_equal(aggregate, "median"))
            instance->median = row;
        else if (g_str_equal(aggregate, "stddev"))
            instance->deviation = row;
    }
    EACH(Instance, instance, instances)
        add_aggregates(builder, instance);
}

void google_benchmark_read_rows(ImportBuilder *builder, const cJSON *rows) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_JSON(row, rows) {
        if (json_text(row, "name"))
            g_hash_table_add(names, (void *)json_text(row, "name"));
        else
            import_omit(builder, json_line(row), "this benchmark has no \"name\"");
    }
    read_instances(builder, rows, names);
}

static void read_google_benchmark(const Document *document, ImportBuilder *builder) {
    const cJSON *context = json_get(document->json, "context");
    Run *run = import_run(builder, "", NULL);
    run->context.machine = g_strdup(json_text(context, "host_name"));
    run->started = time_from_text(json_text(context, "date"));
    json_put_copy(run->provenance, "context", context);
    google_benchmark_read_rows(builder, json_get(document->json, "benchmarks"));
}

const Importer GOOGLE_BENCHMARK_IMPORTER = {
    .name = "google-benchmark",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_google_benchmark,
};
