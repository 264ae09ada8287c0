#include "compare/baseline.h"

#include "compare/baseline_file.h"
#include "compare/noise_history.h"
#include "device/device.h"
#include "host/files.h"
#include "model/run_facts.h"

#include <string.h>

/* For each context that has results in the filter, the newest run that gave one. */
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

static bool has_same_model(const Context *a, const Context *b) {
    g_autofree char *first = device_id_model(a->device), *second = device_id_model(b->device);
    return g_str_equal(first, second);
}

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

static bool add_results(Store *store, const RevisionResults *revision, const Filter *filter,
                        const Run *run, Run *entry, BaselineCounts *counts, GError **error) {
    g_autoptr(GPtrArray) alike = store_contexts(store, false, error);
    if (!alike)
        return false;
    for (guint i = alike->len; i-- > 0;)
        if (!share_entry(alike->pdata[i], &run->context))
            g_ptr_array_remove_index(alike, i);
    EACH(const Result, result, revision->results) {
        if (result->metric.role != ROLE_PRIMARY || !filter_result(filter, result) ||
            context_order(&result->run->context, &run->context) != 0)
            continue;
        RunVariance run_variance;
        if (!noise_history_all(store, alike, result, &run_variance, error))
            return false;
        baseline_add(entry, result, &run_variance);
        counts->results++;
        counts->without_variance += result->status == STATUS_OK && run_variance.df == 0;
    }
    return true;
}

/* Results of another build say nothing of this one, and go with their entry. */
static void replace_entry(GPtrArray *entries, Run *entry, const Filter *filter) {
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

static GPtrArray *read_existing_entries(const char *path, GError **error) {
    g_autofree char *text = files_read_trimmed(path);
    bool is_there = text ? *text : g_file_test(path, G_FILE_TEST_EXISTS);
    GPtrArray *entries = is_there ? baseline_read(path, error) : run_array_new();
    if (!entries)
        g_prefix_error(error, "nothing was written: ");
    return entries;
}

bool baseline_write(Store *store, const RevisionResults *revision, const Filter *filter,
                    const char *path, BaselineCounts *counts, GError **error) {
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
        replace_entry(entries, g_steal_pointer(&entry), filter);
        counts->entries++;
    }
    if (counts->results == 0)
        return error_set(error,
                         "%s has no results that match the options; `bstore show %s` lists its own",
                         revision->name, revision->name);
    counts->kept_entries = entries->len - counts->entries;
    g_autofree char *text = baseline_print(entries);
    return files_write(path, text, error);
}

enum { SAME_NAME = 1, SAME_BUILD = 2, SAME_BACKEND = 4, SAME_MODEL = 8 };

/* What an entry from another tool's file does not tell cannot differ. */
static bool fits_device(const Run *entry, const Run *run) {
    return g_str_equal(entry->context.device, UNKNOWN_DEVICE) ||
           has_same_model(&entry->context, &run->context);
}

static bool fits_build(const Run *entry, const Run *run) {
    return !run_describes_build(entry) || are_built_alike(entry, run);
}

static guint similarity(const Run *entry, const Run *run) {
    const Context *a = &entry->context, *b = &run->context;
    return (g_str_equal(a->environment, b->environment) ? SAME_NAME : 0) |
           (fits_build(entry, run) ? SAME_BUILD : 0) |
           (strncmp(a->device, b->device, strcspn(a->device, ":") + 1) == 0 ? SAME_BACKEND : 0) |
           (fits_device(entry, run) ? SAME_MODEL : 0);
}

static const Run *nearest_entry(const GPtrArray *entries, const Run *run) {
    const Run *nearest = NULL;
    EACH(const Run, entry, entries)
        if (!nearest || similarity(entry, run) > similarity(nearest, run))
            nearest = entry;
    return nearest;
}

/* NULL when the entry matches. */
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

/* An entry for another model of a back end that was measured is taken for another machine's. */
static void account_for_unused(const Run *entry, const GPtrArray *measured, const Filter *filter,
                               GPtrArray *runs, GPtrArray *warnings) {
    bool has_backend = false;
    EACH(const Run, run, measured) {
        const Context context = {.machine = run->context.machine,
                                 .device = run->context.device,
                                 .environment = entry->context.environment};
        has_backend |= (similarity(entry, run) & SAME_BACKEND) != 0;
        if (has_same_model(&entry->context, &context) && filter_context(filter, &context) &&
            !has_context(measured, &context)) {
            g_ptr_array_add(runs, entry_as_run(entry, &context));
            return;
        }
    }
    if (!has_backend && filter_context(&(Filter){.machine = NULL,
                                                 .devices = filter->devices,
                                                 .environments = filter->environments},
                                       &entry->context))
        g_ptr_array_add(warnings,
                        g_strdup_printf("the baseline has %s, and no such device was measured; "
                                        "--backend names those that this job has",
                                        entry->context.device));
}

static GPtrArray *read_required_entries(const char *path, GError **error) {
    bool is_there = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GPtrArray) entries = is_there ? baseline_read_any(path, error) : run_array_new();
    if (!entries || entries->len > 0)
        return g_steal_pointer(&entries);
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
    g_autoptr(GPtrArray) wanted = newest_runs(new, filter), runs = run_array_new();
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    EACH(const Run, run, wanted) {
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
            g_ptr_array_add(runs, entry_as_run(entry, &run->context));
    }
    if (runs->len > 0) {
        EACH(const Run, entry, entries)
            if (!g_hash_table_contains(used, entry))
                account_for_unused(entry, wanted, filter, runs, warnings);
        Commit *commit = commit_new(((Run *)runs->pdata[0])->commit, "", 0, "");
        return revision_results_of_runs(path, commit, g_steal_pointer(&runs));
    }
    if (wanted->len > 0)
        error_set_code(error, ERROR_NO_BASELINE_ENTRY, "%s", (char *)warnings->pdata[0]);
    else
        error_set(error, "%s has no results that match the options; `bstore show %s` lists its own",
                  new->name, new->name);
    return NULL;
}
