#include "workflow/run_target.h"

#include "project/source_revision.h"

bool target_of_run(Project *project, const Run *run, Target *target, GError **error) {
    Repository *repository = project_repository(project, error);
    if (!repository)
        return false;
    g_autofree char *label = revision_label(run->commit, run->diff);
    if (run->diff) {
        *target = (Target){.kind = TARGET_COPY};
        return source_revision_is_checkout(
                   &(SourceRevision){.commit = run->commit, .diff = run->diff}, project) ||
               error_set(error,
                         "the working tree has changed since %s was measured; pair it as it is now "
                         "with: bstore continuous",
                         label);
    }
    *target = (Target){.kind = TARGET_COMMIT,
                       .name = repository_resolve(repository, run->commit),
                       .is_past = true};
    return g_strcmp0(target->name, run->commit) == 0 ||
           error_set(error,
                     "git has no commit %s here to build. Fetch it, or pair two built trees with: "
                     "bstore continuous --base-dir OLD --head-dir NEW",
                     label);
}
