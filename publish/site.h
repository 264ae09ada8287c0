/* Turns a store into a static site. docs/site.md describes its files. */
#pragma once

#include "project/project.h"

#define SITE_FOLDER "html" /* among the project's state */
#define SITE_PAGE "index.html"

typedef struct {
    const char *folder;
    bool redacts;
    char *const *compared; /* the two revisions that the comparison opens with; or none */
} Site;

/* The project's store is open. */
bool site_publish(Project *project, const Site *site, GError **error);
