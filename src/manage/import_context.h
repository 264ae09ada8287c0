/* Gives imported runs the machine, device, environment and commit that they are filed under. */
#pragma once

#include "formats/import_builder.h"
#include "project/project.h"

/* What the user named: a context in place of what files tell, and a commit where they tell none.
 * Any may be NULL. */
typedef struct {
    const char *machine, *device, *environment, *commit;
} Refiling;

/* Threads may use it at once. */
typedef struct Filer Filer;
Filer *filer_new(Project *project, const Refiling *refiling);
void filer_free(Filer *filer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filer, filer_free)

/* Completes and seals the haul's runs, and gives it a sketch of each one's commit. */
bool filer_file(Filer *filer, Haul *haul, GError **error);

/* Adds what git knows of the commits and their ancestors, as far as the store lacks it. */
void filer_add_ancestry(Filer *filer, GPtrArray *commits);

/* The id for a device as a haul has it. */
char *filing_device_id(const char *told);
