#include "cli/commands/regressed_rows.h"

#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/print_gate.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "kinds/kind.h"
#include "workflow/explain.h"

/* With more benchmarks than this, the command names none, and finds those that changed itself. */
enum { MAX_NAMED_BENCHMARKS = 3 };

/* A baseline need not say of which commit it is. */
static bool can_be_explained(const Row *row) {
    return row_can_be_profiled(row) && row->old->run->commit;
}

static void add_option(GStrvBuilder *words, const char *option, const char *value) {
    if (value)
        g_strv_builder_add_many(words, option, value, NULL);
}

static void add_sides(GStrvBuilder *words, const Row *row, const Options *options) {
    const Run *runs[] = {row->old->run, row->new->run};
    bool has_both_folders = options->folders[SIDE_OLD] && options->folders[SIDE_NEW];
    for (Side side = 0; side < SIDE_COUNT && !has_both_folders; side++) {
        g_autofree char *commit = commit_abbreviate(runs[side]->commit);
        g_strv_builder_add(words, runs[side]->diff ? "HEAD" DIRTY_SUFFIX : commit);
    }
    add_option(words, "--base-dir", options->folders[SIDE_OLD]);
    add_option(words, "--head-dir", options->folders[SIDE_NEW]);
}

static void add_params(GStrvBuilder *words, const Cell *cell) {
    for (guint i = 0; i < cell->benchmark->axes->len; i++) {
        const Axis *axis = cell->benchmark->axes->pdata[i];
        g_autofree char *param = g_strjoin("=", axis->name, cell_value(cell, i), NULL);
        if (axis->count > 1)
            add_option(words, "--param", param);
    }
}

static void add_selection(GStrvBuilder *words, const GPtrArray *rows, const Config *config) {
    const Result *first = ((const Row *)rows->pdata[0])->new;
    const Context *context = &first->run->context;
    bool is_one_cell = true, is_one_context = true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH(const Row, row, rows) {
        text_add_once(names, row->new->cell->benchmark->name);
        is_one_cell &= cell_equal(row->new->cell, first->cell);
        is_one_context &= context_order(&row->new->run->context, context) == 0;
    }
    for (guint i = 0; names->len <= MAX_NAMED_BENCHMARKS && i < names->len; i++) {
        g_autofree char *pattern = text_exact_pattern(names->pdata[i]);
        add_option(words, "--bench", pattern);
    }
    if (is_one_cell)
        add_params(words, first->cell);
    if (is_one_context && !g_str_has_prefix(context->device, "cpu:"))
        add_option(words, "--device", context->device);
    if (is_one_context && config->environments->len > 1)
        add_option(words, "--environment", context->environment);
}

static char *command_for(const Project *project, const GPtrArray *rows, const Options *options) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "bstore", "explain", NULL);
    add_sides(words, rows->pdata[0], options);
    add_selection(words, rows, project->config);
    add_option(words, "--config", options->config);
    add_option(words, "--python", options->python);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    return text_command_line((const char *const *)argv);
}

/* Results that were only imported have nothing here to be built. */
static bool has_profilable_entry(const Config *config) {
    EACH(const BenchmarkEntry, entry, config->entries)
        if (!entry->kind->runs_cells_together)
            return true;
    return false;
}

WhySlower why_rows_are_slower(Project *project, const GPtrArray *rows, const Options *options) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    EACH(Row, row, rows)
        if (can_be_explained(row))
            g_ptr_array_add(chosen, row);
    if (chosen->len == 0)
        return (WhySlower){0};
    WhySlower why = {0};
    if (has_profilable_entry(project->config))
        why.command = command_for(project, chosen, options);
    if (!options->explain)
        return why;

    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_autoptr(GError) cause = NULL;
    why.profiled = explain_rows(project, &request, chosen, options->folders, &cause);
    if (cause)
        TERMINAL.warn("--explain: %s", cause->message);
    return why;
}

/* The time of a cell whose count regressed belongs to its explanation, whatever its verdict. */
static GPtrArray *list_rows_of_regressed_cells(const Gate *gate) {
    GPtrArray *rows = g_ptr_array_new();
    EACH(const GateCell, cell, gate->cells) {
        bool has_regressed = false;
        EACH(const Row, row, cell->rows)
            has_regressed |= gate_outcome_of(row) == OUTCOME_REGRESSED && can_be_explained(row);
        EACH(Row, row, cell->rows)
            if (has_regressed && row_is_ok_on_both_sides(row))
                g_ptr_array_add(rows, row);
    }
    return rows;
}

int explain_and_print_gate(Project *project, const Gate *gate, const Options *options,
                           GError **error) {
    if (!gate)
        return print_gate(NULL, options, error);
    g_autoptr(GPtrArray) rows = list_rows_of_regressed_cells(gate);
    g_auto(WhySlower) why = why_rows_are_slower(project, rows, options);
    return print_explained_gate(gate, &why, options, error);
}
