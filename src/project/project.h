/* What a command works on: a config, a store, and perhaps a git repository. The store and the
 * repository are opened only when they are asked for. */
#pragma once

#include "config/config.h"
#include "host/git.h"
#include "project/observer.h"
#include "store/store.h"

typedef struct {
    Config *config;
    char *store_path;
    Store *store;              /* NULL until project_open_store() */
    StoreMode mode;            /* in which the store is open */
    Repository *repository;    /* NULL until project_repository() */
    char *repository_folder;   /* NULL until project_repository_folder() */
    const char *python_choice; /* as python_choose_environments() takes it; borrowed */
    bool is_ready;             /* project_require_benchmarks() has been called */
    GHashTable *unmade;        /* the name of each Python environment that could not be made */
    char *temp_folder;         /* NULL until project_use_temp_store() */
} Project;

/* Loads the config, as config_load() does. Either path may be NULL, for its default. */
Project *project_open(const char *config_path, const char *store_path, FieldRead *read_entries,
                      GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Makes the project ready to be measured: it settles its environments, and updates any clone of its
 * repository. Fails unless it has a config with at least one benchmark. */
bool project_require_benchmarks(Project *project, const Observer *observer, GError **error);

/* Warns of the keys of asv's config that have no effect. */
void project_warn_of_unused_keys(const Project *project, const Observer *observer);

/* Moves the store and the builds into a temporary folder, which project_free() removes. Jobs that
 * run at once on one checkout do this, so that they share no files. */
bool project_use_temp_store(Project *project, GError **error);

/* Opens the store. One that is open already is opened again only if `mode` asks for more. */
bool project_open_store(Project *project, StoreMode mode, GError **error);

/* Closes the store if it is open, so that what is built from now on is not recorded. */
void project_close_store(Project *project);

/* Lends a folder in the repository of the code; see project/repo_location.h. */
const char *project_repository_folder(Project *project);

/* Lends that repository. The error says why there is none. */
Repository *project_repository(Project *project, GError **error);

/* Returns the real path of the store, with which those of its journals start too, or NULL if it
 * does not exist. Those files are no part of a checkout, even if they lie in one. */
char *project_real_store_path(const Project *project);

/* Sets `*diff` to the hash of the uncommitted changes in a repository, or to NULL when it has none.
 * The project's store does not count as a change, since some projects commit it. */
bool project_diff(const Project *project, Repository *repository, char **diff, GError **error);

/* Returns the config's folder as a path from the top of its checkout, or NULL when it is in none.
 */
char *project_path_in_checkout(Project *project);

/* Returns the path of a file or folder in the project's .bstore folder. */
char *project_state_path(const Project *project, const char *name);

/* Returns the absolute path of a cache of builds: in that folder, or in the temporary one. */
char *project_cache_path(const Project *project, const char *name);

/* Returns the machine's name in the store. It is the first that is set of `named`, the variable
 * BSTORE_MACHINE, the config's "machine" and the host name. */
char *project_machine(const Project *project, const char *named);
