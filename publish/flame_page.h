/* Writes flame graphs as one page that needs no other file. */
#pragma once

#include "base/json.h"

/* `data` is the FlamePage of templates/site/js/flame_page.js. */
bool flame_page_write(const char *path, const cJSON *data, GError **error);
