#include "workflow/missing_cells.h"

#include "measure/already_recorded.h"

struct MissingCells {
    Context context;
    CommitRequest request;
    RecordedCommit *recorded;
    bool was_complete;
    guint specs, specs_with_work;
};

MissingCells *missing_cells_new(const Invocation *invocation, const char *hash,
                                const Context *context, bool needs_pairing) {
    MissingCells *missing = g_new0(MissingCells, 1);
    missing->context = context_of(context->machine, context->device, context->environment);
    missing->request = (CommitRequest){.project = invocation->project,
                                       .hash = hash,
                                       .context = &missing->context,
                                       .filter = &invocation->request.selection->filter,
                                       .definition = invocation_definition(invocation),
                                       .needs_pairing = needs_pairing,
                                       .extras = invocation_extras(invocation)};
    missing->recorded = recorded_commit_load(&missing->request);
    missing->was_complete = recorded_commit_is_complete(missing->recorded);
    return missing;
}

void missing_cells_free(MissingCells *missing) {
    recorded_commit_free(missing->recorded);
    context_clear(&missing->context);
    g_free(missing);
}

bool missing_cells_are_none(const MissingCells *missing) {
    return missing->was_complete;
}

bool missing_cells_narrow(MissingCells *missing, const RunSpec *spec) {
    bool has_work = recorded_commit_narrow(missing->recorded, spec);
    missing->specs++;
    missing->specs_with_work += has_work;
    return has_work;
}

void missing_cells_finish(const MissingCells *missing, SkipCounts *skip_counts) {
    if (missing->specs > 0)
        commit_request_mark_complete(&missing->request);
    if (missing->was_complete || (missing->specs > 0 && missing->specs_with_work == 0))
        skip_counts->skipped++;
}
