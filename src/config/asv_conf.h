/* Reads asv.conf.json, which serves as the config of a project that has no bstore.json. */
#pragma once

#include "base/json.h"

#define ASV_CONF_NAME "asv.conf.json"

/* Returns the path of asv's config in `folder`, or NULL when there is none. */
char *asv_conf_find(const char *folder);

/* Whether a file is asv's config, judging by its name or else by its keys. */
bool asv_conf_is(const char *path, const cJSON *document);

/* The caller frees the first two members. */
typedef struct {
    cJSON *config;     /* the settings as bstore.json has them, with the lines of their sources */
    GStrv unused_keys; /* those of asv's config that have no effect */
    /* It names neither a type of environment nor a matrix, and so may be meant for an existing one.
     */
    bool may_use_existing;
} AsvTranslation;

/* Translates asv's config. Values are checked only when the translation is read. */
AsvTranslation asv_conf_translate(const cJSON *document);

/* Returns the results folder of the asv project in `folder`, or NULL when that is no asv project.
 */
char *asv_results_folder(const char *folder);
