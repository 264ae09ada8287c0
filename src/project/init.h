/* What `init` writes: the starter project, the bundled suite, or workflows. */
#pragma once

#include "base/common.h"

/* Gives the paths written. When any of its files is there already, it writes none. */
GStrv init_write_project(const char *folder, bool is_suite, GError **error);

/* The same for a CI service's workflows. `folder` is the top of a repository. */
GStrv init_write_workflows(const char *service, const char *folder, GError **error);
