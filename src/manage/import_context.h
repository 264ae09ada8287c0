/* Decides the machine, device, environment and commit that imported runs are recorded under.
 *
 * Each comes from the command line, from the file, or from a default: this machine, an unknown
 * device, the default environment, and the checkout's HEAD. */
#pragma once

#include "formats/import_builder.h"
#include "project/project.h"

/* What the command line named. Any field may be NULL. The machine, device and environment replace
 * what a file says, unless the file has several. The commit is only for runs that name none. */
typedef struct {
    const char *machine, *device, *environment, *commit;
} ImportOverrides;

/* The overrides and defaults of one import. Several threads may use it at once. */
typedef struct ImportResolver ImportResolver;

/* The project and the texts of the overrides must outlive the resolver. */
ImportResolver *import_resolver_new(Project *project, const ImportOverrides *overrides);
void import_resolver_free(ImportResolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportResolver, import_resolver_free)

/* Makes the runs of one file ready for the store. Each gets a complete context, a commit, and an id
 * that follows from its content; the runs of receipts have all that, and stay as they are. For each
 * commit that the file does not describe, a placeholder is added to the builder's commits.
 *
 * An override that cannot be applied leaves a remark in the builder. Fails when a run's commit
 * cannot be determined, or a name is too long. */
bool import_resolver_resolve(ImportResolver *resolver, ImportBuilder *builder, GError **error);

/* For each placeholder among `commits` that git knows, appends the real Commit and its ancestors,
 * except those that the store has or an earlier call gave. The project's store must be open. */
void import_resolver_add_ancestry(ImportResolver *resolver, GPtrArray *commits);

/* Returns the id for a device as an importer names it: "cuda:NVIDIA H100#1" gives
 * "cuda:nvidia-h100#1". A name without a colon is copied, and NULL or "" gives UNKNOWN_DEVICE. */
char *imported_device_id(const char *name);
