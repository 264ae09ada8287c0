/* Loads the graph of commits. The store's copy of it has gaps where runs came from shallow clones
 * or from hosts without a repository, and those are filled from git, as far as it knows better. */
#pragma once

#include "project/project.h"

/* Returns an array of Commit, with parents before their children. The store must be open, and is
 * not changed. */
GPtrArray *commit_graph_load(Project *project, GError **error);
