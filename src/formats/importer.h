/* One format. Each has a file, and a row in formats.c. */
#pragma once

#include "formats/formats.h"

typedef struct {
    const char *text;  /* UTF-8, without a byte order mark */
    const cJSON *json; /* where the text is one JSON document */
    ImportCache *cache;
} Document;

typedef struct {
    bool is_json;
    bool (*recognises)(const Document *document);
    void (*read)(const Document *document, ImportBuilder *builder);
} Importer;

extern const Importer RECEIPT_IMPORTER, ASV_IMPORTER, GOOGLE_BENCHMARK_IMPORTER, NVBENCH_IMPORTER,
    HYPERFINE_IMPORTER, PYTEST_IMPORTER, VMAF_IMPORTER, GITHUB_ACTION_IMPORTER, GO_IMPORTER,
    CSV_IMPORTER;

/* Whether it is asv's machine.json, benchmarks.json or asv.conf.json. */
bool asv_is_metadata_file(const cJSON *json);

/* Adds the values that follow the count on a line of Go's: "117.4 ns/op 0 B/op". */
bool go_add_values(ImportCell *cell, const char *values);

/* Moves the parts of "BenchmarkX/size=4/fast" that are axes to `params`, and gives the rest. */
char *go_split_name(const char *name, cJSON *params);

/* The same for "BM_X/64/k:2/real_time". */
char *google_benchmark_split_name(const char *name, cJSON *params);

/* An axis's value as text, from that which nvbench wrote. Either may be NULL. */
char *nvbench_axis_value(const char *type, const char *value);
