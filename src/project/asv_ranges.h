/* asv's words for sets of commits: NEW, ALL, TAGS, EXISTING and HASHFILE:PATH. */
#pragma once

#include "project/observer.h"
#include "project/project.h"

/* Whether the word is one of those, and is not also a name that git knows. */
bool asv_range_is(Project *project, const char *word);

/* Returns the hashes of its commits in no particular order. The list may be empty. NEW is what the
 * branches have gained since `machine` last measured them. */
GStrv asv_range_commits(Project *project, const char *word, const char *machine,
                        const Observer *observer, GError **error);
