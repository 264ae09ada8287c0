/* Decides which repository holds the code that is measured. It is the config's own, unless the key
 * "repo" names another folder, or an address. bstore keeps a clone of an address, whose checkout is
 * at the tip of the main branch. */
#pragma once

#include "config/config.h"
#include "project/observer.h"

/* Returns a folder in that repository. Until an address has been cloned, that is the mirror which
 * asv made of it, or else the config's folder. */
char *repo_locate(const Config *config);

/* Clones the address, or fetches into the clone. It does nothing where "repo" is a folder, or one
 * of the remotes of the config's own checkout. A fetch that fails is only warned of. */
bool repo_update_clone(const Config *config, const Observer *observer, GError **error);
