/* What a command works on: a config or its defaults, a store, and perhaps a git repository. */
#pragma once

#include "config/config.h"
#include "host/git.h"
#include "store/store.h"

typedef struct {
    Config *config;
    char *store_path;
    Store *store; /* once opened */
    StoreMode mode;
    Repository *repository; /* once asked for */
    char *temp_folder; /* which then holds the store and the builds, and goes with the project */
} Project;

/* Either path may be NULL, for its default. */
Project *project_open(const char *config_path, const char *store_path, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Refuses a project that has no config, or no benchmarks in it. */
bool project_require_benchmarks(const Project *project, GError **error);

/* For a job among many: its store and builds go in a temporary folder. */
bool project_use_temp_store(Project *project, GError **error);

/* A store that is open stays so, unless it is now to be written. */
bool project_open_store(Project *project, StoreMode mode, GError **error);

/* Lends the repository that holds the config. */
Repository *project_repository(Project *project, GError **error);

/* The config's folder as a path from the top of its checkout, or NULL when it is in none. */
char *project_path_in_checkout(Project *project);

/* A path under the project's .bstore folder. */
char *project_state_path(const Project *project, const char *name);

/* `named`, else BSTORE_MACHINE, else the config's, else the host name. */
char *project_machine(const Project *project, const char *named);

bool project_diff(const Project *project, Repository *repository, char **diff, GError **error);
