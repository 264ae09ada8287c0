/* What the modules that write a site's data files share. */
#pragma once

#include "base/json.h"
#include "config/config.h"
#include "history/history.h"
#include "history/timeline.h"
#include "publish/output_dir.h"
#include "publish/redact.h"
#include "store/scan.h"
#include "store/store.h"

/* The key of the object in the index that names the files of which a site has only one. */
#define INDEX_FILES "files"

/* It lasts for one call of site_publish(), which owns what it points to. Only the thread that made
 * that call may use `store` and `index`. Any thread may use the rest. */
typedef struct {
    /* What the site is made from. */
    Store *store;
    const Config *config;
    const Timeline *timeline;
    const Dictionary *dictionary;
    const History *history; /* of which the timeline and the dictionary are parts */
    const Redaction *redaction;

    /* Where it goes. */
    OutputDir *output_dir;
    cJSON *index; /* the Index of templates/site/js/data.js; each module adds its own files */
} SiteWriter;
