#include "compare/baseline.h"

#include "base/common.h"
#include "base/json.h"
#include "base/text.h"
#include "compare/baseline_file.h"
#include "compare/baseline_import.h"
#include "compare/noise_history.h"
#include "device/device.h"
#include "host/files.h"
#include "model/commit.h"
#include "model/record.h"
#include "model/run_facts.h"
#include "model/sampling.h"
#include "stats/run_variance.h"

#include <string.h>

/* Lends, for each context, the newest run that has a result which passes the filter. It relies on
 * display order, in which the results of one context are together. */
static GPtrArray *newest_runs(const RevisionResults *revision, const Filter *filter) {
    GPtrArray *runs = g_ptr_array_new();
    EACH(const Result, result, revision->results) {
        const Run *last = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
        if (!filter_result(filter, result))
            continue;
        if (!last || context_order(&last->context, &result->run->context) != 0)
            g_ptr_array_add(runs, (void *)result->run);
        else if (result->run->started > last->started)
            runs->pdata[runs->len - 1] = (void *)result->run;
    }
    return runs;
}

static bool fail_without_results(const RevisionResults *revision, GError **error) {
    return error_set(error,
                     "%s has no results that match the options; `bstore show %s` lists its own",
                     revision->name, revision->name);
}

static bool has_same_model(const Context *a, const Context *b) {
    g_autofree char *first = device_id_model(a->device), *second = device_id_model(b->device);
    return g_str_equal(first, second);
}

/* Whether one entry stands for both contexts. The machine plays no part in that. */
static bool share_entry(const Context *a, const Context *b) {
    return has_same_model(a, b) && g_str_equal(a->environment, b->environment);
}

/* Returns a part of the build as JSON, for messages. */
static char *describe_build_part(const Run *run, BuildPart part) {
    const cJSON *value = run_build_part(run, part);
    return value ? json_print(value) : g_strdup("none");
}

static bool have_same_build_part(const Run *a, const Run *b, BuildPart part) {
    const cJSON *first = run_build_part(a, part), *second = run_build_part(b, part);
    return (!first && !second) || cJSON_Compare(first, second, true);
}

static bool are_built_alike(const Run *a, const Run *b) {
    return have_same_build_part(a, b, BUILD_LINES) && have_same_build_part(a, b, BUILD_VARIABLES);
}

static bool add_companions(Store *store, const GPtrArray *contexts, CompanionIndex *companions,
                           const Result *time, Run *entry, GError **error) {
    for (const char *const *metric = COMPANION_METRICS; *metric && time->status == STATUS_OK;
         metric++) {
        const Result *companion = companion_find(companions, time, *metric);
        RunVariance run_variance;
        if (!companion)
            continue;
        if (!noise_history_all(store, contexts, companion, &run_variance, error))
            return false;
        baseline_add(entry, companion, &run_variance);
    }
    return true;
}

/* Adds the revision's primary results in the context of `run` to the entry. Their variance comes
 * from every context that the entry stands for, since a gate may run in any of those. */
static bool add_results(Store *store, const RevisionResults *revision, const Filter *filter,
                        const Run *run, Run *entry, BaselineCounts *counts, GError **error) {
    g_autoptr(GPtrArray) contexts = store_contexts(store, false, error);
    if (!contexts)
        return false;
    for (guint i = contexts->len; i-- > 0;)
        if (!share_entry(contexts->pdata[i], &run->context))
            g_ptr_array_remove_index(contexts, i);

    g_autoptr(CompanionIndex) companions = companion_index_new();
    EACH(const Result, result, revision->results) {
        if (result->metric.role != ROLE_PRIMARY || !filter_result(filter, result) ||
            context_order(&result->run->context, &run->context) != 0)
            continue;
        RunVariance run_variance;
        if (!noise_history_all(store, contexts, result, &run_variance, error))
            return false;
        baseline_add(entry, result, &run_variance);
        if (!add_companions(store, contexts, companions, result, entry, error))
            return false;
        counts->results++;
        if (result->status == STATUS_OK && run_variance.df == 0)
            counts->without_variance++;
    }
    return true;
}

/* Returns the labels of the cells that `earlier` has values of, and `entry` has none. */
static GPtrArray *list_dropped_cells(const Run *earlier, const Run *entry) {
    g_autoptr(GHashTable) seen = g_hash_table_new(cell_hash, cell_equal);
    EACH(const Result, result, entry->results)
        if (result->status == STATUS_OK)
            g_hash_table_add(seen, (void *)result->cell);
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    EACH(const Result, result, earlier->results)
        if (result->status == STATUS_OK && g_hash_table_add(seen, (void *)result->cell))
            g_ptr_array_add(labels, cell_label(result->cell));
    return labels;
}

/* A gate passes whatever it measures of a cell for which its baseline has no value. */
static void warn_of_dropped_cells(const Run *earlier, const Run *entry, GPtrArray *warnings) {
    g_autoptr(GPtrArray) labels = list_dropped_cells(earlier, entry);
    if (labels->len == 0)
        return;
    const char *cause = are_built_alike(earlier, entry)
                            ? "which this revision has no values for. If that is not intended, "
                              "run all cells and write the file again"
                            : "whose values are of another build. To keep them, run all cells and "
                              "write the file again without --bench and --param";
    g_ptr_array_add(
        warnings, g_strdup_printf("the entry for %s, environment %s, dropped %u cell%s, %s %s, %s",
                                  entry->context.device, entry->context.environment, labels->len,
                                  text_plural(labels->len), labels->len > 1 ? "such as" : "namely",
                                  (const char *)labels->pdata[0], cause));
}

/* Takes `entry`, and puts it in place of the earlier one for its device model and environment. The
 * cells that the filter leaves out are carried over, unless they were built differently: their
 * values would then say nothing about this build. */
static void replace_entry(GPtrArray *entries, Run *entry, const Filter *filter,
                          GPtrArray *warnings) {
    const Filter cells = {.benches = filter->benches, .params = filter->params};
    for (guint i = entries->len; i-- > 0;) {
        const Run *earlier = entries->pdata[i];
        if (!share_entry(&earlier->context, &entry->context))
            continue;
        EACH(const Result, result, earlier->results) {
            const RunVariance run_variance = baseline_run_variance(result);
            if (!filter_result(&cells, result) && are_built_alike(earlier, entry))
                baseline_add(entry, result, &run_variance);
        }
        warn_of_dropped_cells(earlier, entry, warnings);
        g_ptr_array_remove_index(entries, i);
    }
    g_ptr_array_add(entries, entry);
}

static bool has_newer_for_same_entry(const Run *run, const GPtrArray *runs) {
    EACH(const Run, other, runs)
        if (other->started > run->started && share_entry(&other->context, &run->context))
            return true;
    return false;
}

/* A pipe, or a file that is missing or blank, has no entries. One that cannot be read is an error,
 * so that it is not overwritten. */
static GPtrArray *read_existing_entries(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return run_array_new();
    g_autofree char *text = files_read_trimmed(path);
    if (text && !*text)
        return run_array_new();
    GPtrArray *entries = baseline_read(path, error);
    if (!entries)
        g_prefix_error(error, "nothing was written: ");
    return entries;
}

bool baseline_write(Store *store, const RevisionResults *revision, const Filter *filter,
                    const char *path, BaselineCounts *counts, GPtrArray *warnings, GError **error) {
    g_autoptr(GPtrArray) entries = read_existing_entries(path, error);
    if (!entries)
        return false;
    g_autoptr(GPtrArray) runs = newest_runs(revision, filter);
    EACH(const Run, run, runs) {
        if (has_newer_for_same_entry(run, runs))
            continue;
        g_autoptr(Run) entry = baseline_entry_for(run);
        if (!add_results(store, revision, filter, run, entry, counts, error))
            return false;
        replace_entry(entries, g_steal_pointer(&entry), filter, warnings);
        counts->entries++;
    }
    if (counts->results == 0)
        return fail_without_results(revision, error);
    counts->kept_entries = entries->len - counts->entries;
    g_autofree char *text = baseline_print(entries);
    return files_write(path, text, error);
}

/* Another tool's file may name no device and no build. Its entry then fits any. */
static bool fits_device(const Run *entry, const Run *run) {
    return g_str_equal(entry->context.device, UNKNOWN_DEVICE) ||
           has_same_model(&entry->context, &run->context);
}

static bool fits_build(const Run *entry, const Run *run) {
    return !run_describes_build(entry) || are_built_alike(entry, run);
}

static bool has_same_backend(const Context *a, const Context *b) {
    gsize length_with_colon = strcspn(a->device, ":") + 1;
    return strncmp(a->device, b->device, length_with_colon) == 0;
}

/* Scores how well an entry suits a run. Each criterion outweighs all the lesser ones together. */
static guint similarity(const Run *entry, const Run *run) {
    enum { SAME_ENVIRONMENT = 1, SAME_BUILD = 2, SAME_BACKEND = 4, SAME_MODEL = 8 };
    guint score = 0;
    if (fits_device(entry, run))
        score += SAME_MODEL;
    if (has_same_backend(&entry->context, &run->context))
        score += SAME_BACKEND;
    if (fits_build(entry, run))
        score += SAME_BUILD;
    if (g_str_equal(entry->context.environment, run->context.environment))
        score += SAME_ENVIRONMENT;
    return score;
}

static const Run *nearest_entry(const GPtrArray *entries, const Run *run) {
    const Run *nearest = NULL;
    EACH(const Run, entry, entries)
        if (!nearest || similarity(entry, run) > similarity(nearest, run))
            nearest = entry;
    return nearest;
}

/* Returns a message on how the entry differs from the run, or NULL when it matches. */
static char *describe_mismatch(const char *path, const Run *entry, const Run *run) {
    static const char *const PART_NAMES[] = {
        [BUILD_LINES] = "build lines", [BUILD_VARIABLES] = "variables"};
    if (fits_device(entry, run) && fits_build(entry, run))
        return NULL;
    g_autofree char *context = context_label(&run->context);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no entry of %s matches %s. The nearest is for %s, environment %s", path,
                    context, entry->context.device, entry->context.environment);
    if (!fits_device(entry, run))
        g_string_append(text, "; the device model differs");
    for (BuildPart part = 0; part < BUILD_PART_COUNT; part++) {
        g_autofree char *there = describe_build_part(entry, part);
        g_autofree char *here = describe_build_part(run, part);
        if (!fits_build(entry, run) && !have_same_build_part(entry, run, part))
            g_string_append_printf(text, "; the %s differ: %s there, and %s here", PART_NAMES[part],
                                   there, here);
    }
    return g_string_free(text, FALSE);
}

/* Returns a copy of the entry that claims to have been measured in `context`, so that its results
 * are matched with those of that context. */
static Run *entry_as_run(const Run *entry, const Context *context) {
    Run *run = baseline_entry_for(entry);
    context_clear(&run->context);
    run->context = context_of(context->machine, context->device, context->environment);
    EACH(const Result, result, entry->results) {
        const RunVariance run_variance = baseline_run_variance(result);
        baseline_add(run, result, &run_variance);
    }
    return run;
}

static bool has_context(const GPtrArray *runs, const Context *context) {
    EACH(const Run, run, runs)
        if (context_order(&run->context, context) == 0)
            return true;
    return false;
}

/* Deals with an entry that was not chosen for any measured run:
 * - If its device model was measured, but not in its environment, the entry joins `old_runs`. Its
 *   cells then show as not run.
 * - If only another model of its back end was measured, it is meant for another machine.
 * - If no device of its back end was measured, the job may have lost one, which earns a warning. */
static void account_for_unused(const Run *entry, const GPtrArray *measured, const Filter *filter,
                               GPtrArray *old_runs, GPtrArray *warnings) {
    bool has_backend = false;
    EACH(const Run, run, measured) {
        const Context context = {.machine = run->context.machine,
                                 .device = run->context.device,
                                 .environment = entry->context.environment};
        if (has_same_model(&entry->context, &context) && filter_context(filter, &context) &&
            !has_context(measured, &context)) {
            g_ptr_array_add(old_runs, entry_as_run(entry, &context));
            return;
        }
        if (has_same_backend(&entry->context, &run->context))
            has_backend = true;
    }
    const Filter any_machine = {.devices = filter->devices, .environments = filter->environments};
    if (!has_backend && filter_context(&any_machine, &entry->context))
        g_ptr_array_add(warnings,
                        g_strdup_printf("the baseline has %s, and no such device was measured; "
                                        "--backend names those that this job has",
                                        entry->context.device));
}

/* Reads the entries of a baseline or of another tool's file. There must be at least one. */
static GPtrArray *read_required_entries(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GPtrArray) entries = baseline_has_own_format(path) ? baseline_read(path, error)
                                                                     : baseline_import(path, error);
        if (!entries)
            return NULL;
        if (entries->len > 0)
            return g_steal_pointer(&entries);
    }
    error_set_code(error, ERROR_NO_BASELINE_ENTRY,
                   "there is no baseline in %s. Write one with: bstore baseline --output %s", path,
                   path);
    return NULL;
}

RevisionResults *baseline_load(const char *path, const RevisionResults *new, const Filter *filter,
                               MismatchPolicy mismatch, GPtrArray *warnings, GError **error) {
    g_autoptr(GPtrArray) entries = read_required_entries(path, error);
    if (!entries)
        return NULL;
    g_autoptr(GPtrArray) measured = newest_runs(new, filter);
    if (measured->len == 0) {
        fail_without_results(new, error);
        return NULL;
    }

    g_autoptr(GPtrArray) old_runs = run_array_new();
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    EACH(const Run, run, measured) {
        const Run *entry = nearest_entry(entries, run);
        g_hash_table_add(used, (void *)entry);
        char *difference = describe_mismatch(path, entry, run);
        if (difference)
            g_ptr_array_add(warnings, difference);
        if (difference && mismatch == MISMATCH_REFUSE) {
            error_set(error,
                      "%s. Add an entry with `bstore baseline`, or use --backend, "
                      "--allow-mismatch or --skip-if-no-baseline",
                      difference);
            return NULL;
        }
        if (!difference || mismatch == MISMATCH_ALLOW)
            g_ptr_array_add(old_runs, entry_as_run(entry, &run->context));
    }
    if (old_runs->len == 0) {
        const char *first_mismatch = warnings->pdata[0];
        error_set_code(error, ERROR_NO_BASELINE_ENTRY, "%s", first_mismatch);
        return NULL;
    }

    EACH(const Run, entry, entries)
        if (!g_hash_table_contains(used, entry))
            account_for_unused(entry, measured, filter, old_runs, warnings);
    const Run *first = old_runs->pdata[0];
    Commit *commit = commit_new(first->commit, "", 0, "");
    return revision_results_of_runs(path, commit, g_steal_pointer(&old_runs));
}
