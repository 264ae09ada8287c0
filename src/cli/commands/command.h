/* What a command is, and what commands share. Each command is a file cmd_NAME.c that defines a
 * Command, and a row in command_table.c. A command checks its usage, calls the module that does the
 * work, and has the outcome printed. */
#pragma once

#include "base/exit_status.h"
#include "cli/options/options.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const char *summary;   /* one line, for the overview */
    const char *arguments; /* as the usage line shows them; NULL when it takes none */
    guint min_arguments, max_arguments;
    const char *description;
    const char *options; /* their names, with a space between them */
    const char *examples;
    /* Returns the exit status. An error that it sets is printed, and goes with EXIT_CANNOT. */
    int (*run)(const Options *options, GError **error);
} Command;

/* Opens the project that --config and --store name, and applies the options that override its
 * config. With --receipts, the project has a temporary store. */
Project *options_project(const Options *options, GError **error);

/* Opens the project and its store, for a command whose filter chooses among the stored results. It
 * warns of names in the filter that the store does not have. */
Project *options_project_with_store(const Options *options, StoreMode mode, GError **error);

/* Opens the project in that way for a command that needs it to have benchmarks. */
Project *options_project_with_benchmarks(const Options *options, GError **error);

/* Does the same for a command that may be measuring the checkout. An asv config that asks for no
 * environments then runs in the existing interpreter. */
Project *options_project_for_target(const Options *options, bool is_checkout, GError **error);

/* Returns the exit status of a command that has measured, which is a failure if some Python
 * environment could not be made. */
int status_with_unmade(const Project *project, int status, GError **error);

/* Reads the two sides of a command that takes [[OLD] NEW], --base-dir and --head-dir. */
void options_sides(const Options *options, SideArguments sides[SIDE_COUNT]);

/* Returns what the options ask of a command that measures. Its progress goes to the terminal. */
MeasureRequest options_request(const Options *options);
