/* `bstore publish`: turns a store into a static site. docs/site.md describes it for users.
 *
 * The site is one page, the scripts and styles of templates/site, and data files. The page names
 * one data file, the index, which names all others. These modules write them:
 *
 *   series_data      one pass over all series, which uses the next four
 *   series_file      the history of each benchmark
 *   overview_data    the latest results on each branch
 *   heat_map         the levels of the benchmarks along each branch
 *   suite_index      the level of the whole suite
 *   regression_data  the groups of change points; feed and badge sum them up
 *   run_data         the results of each run, with the samples that sample_choice keeps
 *   dictionary_data  the names that those refer to
 *   commit_data      the measured commits
 *
 * They share a SiteWriter, ask redact.h what may be published, and write through output_dir.h. */
#pragma once

#include "project/project.h"

/* The name of the page within the site's folder. */
#define SITE_PAGE "index.html"

/* What the command line says about the site. */
typedef struct {
    const char *folder;     /* which is created if necessary */
    bool redact;            /* whether to leave out private details; see redact.h */
    bool keeps_all_samples; /* and receipts; see sample_choice.h */
    char *const
        *compared; /* the two revisions that the comparison opens with, then NULL; or NULL */
} SiteOptions;

/* Returns the path of the site's folder, which the caller frees: `named`, or if that is NULL the
 * project's default. */
char *site_folder(const Project *project, const char *named);

/* Writes the site of a project whose store is open. If it fails or is killed, the folder still has
 * a complete site, the old one or the new, provided that it had one before. */
bool site_publish(Project *project, const SiteOptions *options, GError **error);
