/* Gives imported runs the machine, device, environment and commit that they are filed under. */
#pragma once

#include "formats/import_builder.h"
#include "project/project.h"

/* What the user named: a context in place of what files tell, and a commit where they tell none.
 * Any may be NULL. */
typedef struct {
    const char *machine, *device, *environment, *commit;
} ImportOverrides;

/* Threads may use it at once. */
typedef struct ImportResolver ImportResolver;
ImportResolver *import_resolver_new(Project *project, const ImportOverrides *overrides);
void import_resolver_free(ImportResolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportResolver, import_resolver_free)

/* Completes and seals the haul's runs, and gives it a sketch of each one's commit. */
bool import_resolver_resolve(ImportResolver *resolver, ImportBuilder *builder, GError **error);

/* Adds what git knows of the commits and their ancestors, as far as the store lacks it. */
void import_resolver_add_ancestry(ImportResolver *resolver, GPtrArray *commits);

/* The id for a device as a haul has it. */
char *imported_device_id(const char *told);
