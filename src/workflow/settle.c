#include "workflow/settle.h"

#include "base/text.h"
#include "measure/schedule_paired.h"
#include "model/results.h"
#include "workflow/run_target.h"

/* Recorded changes share a false discovery rate, so clearing some rows may leave others in doubt.
 * Those get their turn in a further pass. */
enum { MAX_PASSES = 3 };

typedef struct {
    Project *project;
    const MeasureRequest *request;
    char *machine;
    GHashTable *tried; /* the set of the Results whose cells have been paired */
} Settling;

/* A run that was given --machine does not leave that name in the config, but it names its host. */
static bool is_of_this_machine(const Settling *settling, const Run *run) {
    return g_str_equal(run->context.machine, settling->machine) ||
           g_strcmp0(provenance_host_name(run->provenance), g_get_host_name()) == 0;
}

static void warn_of_failures(Comparison *comparison, const Run *run) {
    EACH(const Result, result, run->results) {
        g_autofree char *cell = cell_label(result->cell);
        if (result->status != STATUS_OK)
            comparison_warn(
                comparison,
                g_strdup_printf("%s could not be paired, and keeps its recorded values: %s", cell,
                                result->reason));
    }
}

/* `rows` are of one context. A build that fails is not recorded, since both revisions have results.
 */
static bool pair_rows(const Settling *settling, Comparison *comparison, const GPtrArray *rows,
                      GError **error) {
    const Row *first = rows->pdata[0];
    g_auto(Target) old = {0};
    g_auto(Target) new = {0};
    if (!project_require_benchmarks(settling->project, settling->request->observer, error) ||
        !target_of_run(settling->project, first->old->run, &old, error) ||
        !target_of_run(settling->project, first->new->run, &new, error))
        return false;

    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH(const Row, row, rows)
        g_ptr_array_add(cells, row->new->cell);
    g_auto(Filter) filter = filter_for_cells(&first->new->run->context, cells);
    MeasureRequest request = *settling->request;
    request.selection = &(Selection){.filter = filter};
    guint count = g_hash_table_size(filter.cells);
    request.observer->say("Pairing %u inconclusive cell%s.", count, text_plural(count));

    g_autoptr(Invocation) invocation =
        invocation_new(settling->project, &request, PURPOSE_SETTLE, error);
    if (!invocation)
        return false;
    const RunSpecCallbacks callbacks = {.visit = schedule_paired_spec, .data = invocation};
    if (!invocation_for_each_spec(invocation, &old, &new, &callbacks, error))
        return false;
    /* There is one device, so these are its old side and its new, unless a side has no cell. */
    if (invocation->runs->len == SIDE_COUNT) {
        Run *old_run = g_ptr_array_steal_index(invocation->runs, 0),
            *new_run = g_ptr_array_steal_index(invocation->runs, 0);
        warn_of_failures(comparison, old_run);
        warn_of_failures(comparison, new_run);
        revision_results_add_side(comparison->old, old_run, new_run);
        revision_results_add_side(comparison->new, new_run, old_run);
    }
    return true;
}

/* Returns an array of rows for each context that has any to pair. A context's rows are together. */
static GPtrArray *choose_rows(const Settling *settling, const Comparison *comparison) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    const Context *context = NULL;
    EACH(Row, row, comparison->rows) {
        if (!row_is_unsettled(row) || !is_of_this_machine(settling, row->new->run) ||
            !g_hash_table_add(settling->tried, (void *)row->new))
            continue;
        if (!context || context_order(context, &row->new->run->context) != 0)
            g_ptr_array_add(groups, g_ptr_array_new());
        context = &row->new->run->context;
        g_ptr_array_add(groups->pdata[groups->len - 1], row);
    }
    return groups;
}

static bool report_other_machines(const Settling *settling, Comparison *comparison,
                                  GError **error) {
    EACH(const Row, row, comparison->rows) {
        if (!row_is_unsettled(row) || is_of_this_machine(settling, row->new->run))
            continue;
        g_autofree char *message = g_strdup_printf(
            "the inconclusive cells of %s cannot be paired on %s; use --settle on that machine",
            row->new->run->context.machine, settling->machine);
        if (g_hash_table_size(settling->tried) == 0)
            return error_set(error, "%s", message);
        comparison_warn(comparison, g_steal_pointer(&message));
    }
    return true;
}

Comparison *settle_comparison(Project *project, const MeasureRequest *request, Comparison *taken,
                              const ComparisonView *view, GError **error) {
    g_autoptr(Comparison) comparison = taken;
    g_autofree char *machine = project_machine(project, request->selection->filter.machine);
    g_autoptr(GHashTable) tried = g_hash_table_new(result_cell_hash, result_cell_equal);
    const Settling settling = {
        .project = project, .request = request, .machine = machine, .tried = tried};
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        g_autoptr(GPtrArray) groups = choose_rows(&settling, comparison);
        if (groups->len == 0)
            break;
        EACH(const GPtrArray, rows, groups) {
            if (!pair_rows(&settling, comparison, rows, error)) {
                g_prefix_error(error, "--settle: ");
                return NULL;
            }
        }
        comparison = compare_again(project, g_steal_pointer(&comparison), view, error);
        if (!comparison)
            return NULL;
    }
    return report_other_machines(&settling, comparison, error) ? g_steal_pointer(&comparison)
                                                               : NULL;
}

Gate *settle_gate(Project *project, const MeasureRequest *request, Gate *gate,
                  const ComparisonView *view, GError **error) {
    if (!gate->comparison || gate->counts[OUTCOME_INCONCLUSIVE] == 0)
        return gate;
    const GatePolicy policy = gate->policy;
    Comparison *comparison = g_steal_pointer(&gate->comparison);
    gate_free(gate);

    /* The gate has added notes to the rows, and the new one will add them again. */
    comparison = compare_again(project, comparison, view, error);
    if (comparison)
        comparison = settle_comparison(project, request, comparison, view, error);
    return comparison ? gate_new(comparison, NULL, &policy, error) : NULL;
}
