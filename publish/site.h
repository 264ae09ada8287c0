/* `bstore publish`: turns a store into a static site. docs/site.md describes it for users.
 *
 * The site is one page, the scripts and styles of templates/site, and data files. The page names
 * one data file, the index, which names all others. These modules write them:
 *
 *   series_data      the history of each benchmark, and with overview_data each branch's overview
 *   run_data         the exact results and the samples of each run
 *   regression_data  the groups of change points, and their feed
 *   commit_data      the measured commits
 *
 * They share a SiteWriter, ask redact.h what may be published, and write through output_dir.h. */
#pragma once

#include "project/project.h"

/* The name of the page within the site's folder. */
#define SITE_PAGE "index.html"

/* What the command line says about the site. */
typedef struct {
    const char *folder; /* which is created if necessary */
    bool redact;        /* whether to leave out private details; see redact.h */
    char *const
        *compared; /* the two revisions that the comparison opens with, then NULL; or NULL */
} SiteOptions;

/* Returns the path of the site's folder, which the caller frees: `named`, or if that is NULL the
 * project's default. */
char *site_folder(const Project *project, const char *named);

/* Writes the site of a project whose store is open. If it fails or is killed, the folder still has
 * a complete site, the old one or the new, provided that it had one before. */
bool site_publish(Project *project, const SiteOptions *options, GError **error);
