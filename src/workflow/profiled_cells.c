#include "workflow/profiled_cells.h"

#include "base/error.h"
#include "instruments/profiler_table.h"

#include <math.h>

/* Counts that differ by less than this share are called equal. */
static const double EQUAL_COUNTS = 0.001;

/* Counts do not explain a change of time unless they moved by this share of it. */
static const double MIN_EXPLAINED_SHARE = 0.25;

/* Code without symbols is worth a hint from this share of a call. */
static const double MIN_UNNAMED_SHARE = 0.05;

static const double NOTABLE_SLOWDOWN = 1.5;

static void profiled_cell_free(ProfiledCell *cell) {
    context_clear(&cell->context);
    cell_unref(cell->cell);
    g_clear_pointer(&cell->diff, profile_diff_free);
    g_free(cell->failure);
    g_free(cell);
}

ProfiledCells *profiled_cells_new(void) {
    ProfiledCells *profiled = g_new0(ProfiledCells, 1);
    profiled->cells = g_ptr_array_new_with_free_func((GDestroyNotify)profiled_cell_free);
    profiled->remarks = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    return profiled;
}

void profiled_cells_free(ProfiledCells *profiled) {
    g_free(profiled->revisions[SIDE_OLD]);
    g_free(profiled->revisions[SIDE_NEW]);
    g_ptr_array_unref(profiled->cells);
    g_ptr_array_unref(profiled->remarks);
    g_free(profiled);
}

ProfiledCell *profiled_cells_add(ProfiledCells *profiled, const Context *context, Cell *cell) {
    ProfiledCell *added = g_new(ProfiledCell, 1);
    *added = (ProfiledCell){
        .context = context_of(context->machine, context->device, context->environment),
        .cell = cell_ref(cell),
        .seconds = {NAN, NAN},
        .device_seconds = {NAN, NAN},
        .time = judgement_of(VERDICT_INCOMPARABLE),
    };
    g_ptr_array_add(profiled->cells, added);
    return added;
}

void profiled_cells_fail_last(ProfiledCells *profiled, const GError *cause) {
    ProfiledCell *last = profiled->cells->pdata[profiled->cells->len - 1];
    if (error_has_code(cause, ERROR_NO_RESULTS) && isnan(last->seconds[SIDE_NEW]))
        g_ptr_array_remove_index(profiled->cells, profiled->cells->len - 1);
    else
        last->failure = g_strdup(cause->message);
}

bool profiled_cells_require_one(const ProfiledCells *profiled, GError **error) {
    EACH(const ProfiledCell, cell, profiled->cells)
        if (cell->diff)
            return true;
    if (profiled->cells->len == 0)
        return error_set(error, "none of the cells chosen is timed on this machine, so there is "
                                "nothing to profile; `bstore run --dry-run` lists the cells");
    const ProfiledCell *first = profiled->cells->pdata[0];
    g_autofree char *label = cell_label(first->cell);
    return error_set(error, "cannot profile %s: %s", label, first->failure);
}

const char *profiled_cell_tool(const ProfiledCell *cell) {
    const char *name = cell->diff->means[SIDE_NEW]->tool;
    const Profiler *profiler = profiler_find(name);
    return profiler ? profiler->title : name;
}

static char *hint_at_unexplained_time(const ProfiledCell *cell) {
    Profile *const *means = cell->diff->means;
    if (!g_str_equal(means[SIDE_NEW]->unit, UNIT_SIMULATED) || !cell->time.past_threshold)
        return NULL;
    double of_counts = log(profile_total(means[SIDE_NEW]) / profile_total(means[SIDE_OLD]));
    bool are_equal = fabs(of_counts) < EQUAL_COUNTS;
    bool is_certain = verdict_is_change(cell->time.verdict);
    if (!are_equal && (!is_certain || of_counts / log(cell->time.ratio) >= MIN_EXPLAINED_SHARE))
        return NULL;
    return g_strdup_printf(
        "The counts %s, yet the time %s. That points to caches, alignment, the kernel or the "
        "machine, which counts do not see. To see where the time goes, add --with perf.",
        are_equal ? "are equal" : "do not account for the change",
        is_certain ? "differs" : "seems to differ");
}

static char *hint_at_overhead(const ProfiledCell *cell) {
    const Profile *profile = cell->diff->means[SIDE_NEW];
    double slowdown = profile_total(profile) / cell->seconds[SIDE_NEW];
    if (!g_str_equal(profile->tool, "cprofile") || !(slowdown >= NOTABLE_SLOWDOWN))
        return NULL;
    return g_strdup_printf("cProfile made this cell %.1f times as slow, and so overrates small "
                           "functions that are called often. py-spy does not.",
                           slowdown);
}

static char *hint_at_symbols(const ProfiledCell *cell) {
    const Profile *profile = cell->diff->means[SIDE_NEW];
    EACH(const FunctionChange, function, cell->diff->functions)
        if (function_is_unnamed(function->name) &&
            function->new >= MIN_UNNAMED_SHARE * profile_total(profile))
            return g_strdup_printf("%s has no symbols, so its functions are counted as one. Build "
                                   "it with -g and do not strip it, or install its debug package.",
                                   function->name);
    /* A stored profile has no files and lines. */
    bool lacks_lines = g_hash_table_size(profile->sources) == 0 && !isnan(cell->seconds[SIDE_NEW]);
    return lacks_lines ? g_strdup("The build has no debug information. Add -g to its flags, to see "
                                  "files, lines and inlined functions.")
                       : NULL;
}

GStrv profiled_cell_hints(const ProfiledCell *cell) {
    g_autoptr(GStrvBuilder) hints = g_strv_builder_new();
    const Profile *profile = cell->diff->means[SIDE_NEW];
    if (g_str_equal(profile->tool, STAGES_TOOL)) {
        if (g_hash_table_size(profile->stacks) == 1)
            g_strv_builder_add(hints, "The benchmark marks no stages. Mark them with "
                                      "bstore_stage(), or run a tool such as nsys on the cell with "
                                      "`bstore exec`. To profile the host, add --with perf.");
        return g_strv_builder_end(hints);
    }
    char *const texts[] = {hint_at_unexplained_time(cell), hint_at_overhead(cell),
                           hint_at_symbols(cell)};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i])
            g_strv_builder_add(hints, texts[i]);
        g_free(texts[i]);
    }
    return g_strv_builder_end(hints);
}
