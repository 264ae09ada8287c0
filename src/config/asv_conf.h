/* asv.conf.json, which serves where a project has no bstore.json. */
#pragma once

#include "config/config.h"

#define ASV_CONF_NAME "asv.conf.json"

/* The path of the one in `folder`, or NULL. */
char *asv_conf_find(const char *folder);

/* Whether the file is asv's config, by its name or else its content. */
bool asv_conf_is(const char *path, const cJSON *document);

/* Gives the same settings in the form of bstore.json, with the lines of their sources, and puts
 * those that have no such form in `config`. */
cJSON *asv_conf_translate(const cJSON *document, Config *config);

/* The results folder of the asv project in `folder`, or NULL when there is none. */
char *asv_results_folder(const char *folder);
