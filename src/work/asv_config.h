/* asv.conf.json, which serves where a project has no bstore.json. */
#pragma once

#include "work/config.h"

#define ASV_CONFIG_NAME "asv.conf.json"

/* Whether it is asv's config, whatever its file's name. */
bool asv_config_is(const cJSON *document);

/* The same settings in the form of bstore.json, with the lines of their sources. */
cJSON *asv_config_translate(const cJSON *document);

/* The results folder of the asv project in `folder`, or NULL when there is none. */
char *asv_results_folder(const char *folder);
