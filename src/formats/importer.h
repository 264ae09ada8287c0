/* The interface of an importer, which reads one format. It is private to this folder.
 *
 * To add a format, define its Importer in a file of its own and list that in formats.c. */
#pragma once

#include "formats/import_builder.h"
#include "formats/import_cache.h"

/* The content of the file that is being imported. */
typedef struct {
    const char *text;  /* UTF-8, without a byte order mark */
    const cJSON *json; /* the parsed text for an importer with `is_json`, and otherwise NULL */
    ImportCache *cache;
} Document;

/* An importer's functions may run on several threads at once, each with a file of its own. */
typedef struct {
    /* The name of the format, in --from and in the provenance of the imported runs. */
    const char *name;

    /* The usual endings of its files' names, in lower case, followed by NULL. They decide which
     * files of a folder are read, and not which importer reads them. */
    const char *const *endings;

    /* Whether a file is one JSON document, which is then parsed before the functions are called. */
    bool is_json;

    /* Whether a file may have a JSON document on each line, and so start as one document does. */
    bool has_json_lines;

    /* Whether the content looks like this format. It is not asked when the user names the
     * format. */
    bool (*recognises)(const Document *document);

    /* Adds the file's results to the builder, or reports what is wrong with import_fail(). It must
     * cope with any content. */
    void (*read)(const Document *document, ImportBuilder *builder);
} Importer;
