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
    cJSON *config;    /* the settings as bstore.json has them, with the lines of their sources */
    char *repository; /* the folder of the project's repository, or NULL when none was found */
    const char *unsupported_env_type; /* the environments that it asks asv to make, or NULL */
} AsvTranslation;

/* Translates asv's config, which lies in `folder`. Settings that bstore has no use for are left
 * out, and values are checked only when the translation is read. */
AsvTranslation asv_conf_translate(const cJSON *document, const char *folder);

/* Returns the results folder of the asv project in `folder`, or NULL when that is no asv project.
 */
char *asv_results_folder(const char *folder);
