#include "model/profile.h"

#include "base/sha256.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

bool metric_is_instruction_count(const Metric *metric) {
    return g_str_equal(metric->name, METRIC_INSTRUCTIONS) &&
           (g_str_equal(metric->unit, UNIT_SIMULATED) || g_str_equal(metric->unit, UNIT_RETIRED));
}

bool result_is_timing(const Result *result) {
    const Metric *metric = &result->metric;
    return g_str_equal(metric->name, METRIC_TIME) && metric->role == ROLE_PRIMARY &&
           g_str_equal(metric->unit, UNIT_SECONDS);
}

static void source_range_free(SourceRange *range) {
    g_free(range->file);
    g_free(range);
}

Profile *profile_new(const char *tool, const char *unit) {
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){.tool = g_strdup(tool),
                         .unit = g_strdup(unit),
                         .scale = 1,
                         .cache_misses = NAN,
                         .branch_misses = NAN,
                         .stacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)source_range_free)};
    return profile;
}

void profile_free(Profile *profile) {
    g_free(profile->tool);
    g_free(profile->unit);
    g_hash_table_unref(profile->stacks);
    g_hash_table_unref(profile->sources);
    g_free(profile);
}

GPtrArray *profile_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
}

void profile_add(Profile *profile, const char *stack, double count) {
    double *sum = g_hash_table_lookup(profile->stacks, stack);
    if (!sum) {
        sum = g_new0(double, 1);
        g_hash_table_insert(profile->stacks, g_strdup(stack), sum);
    }
    *sum += count;
}

void profile_locate(Profile *profile, const char *name, const SourceRange *range) {
    SourceRange *own = g_hash_table_lookup(profile->sources, name);
    if (!own) {
        own = g_new0(SourceRange, 1);
        own->file = g_strdup(range->file);
        g_hash_table_insert(profile->sources, g_strdup(name), own);
    }
    if (range->first_line == 0 || !g_str_equal(own->file, range->file))
        return;
    own->first_line = own->first_line ? MIN(own->first_line, range->first_line) : range->first_line;
    own->last_line = MAX(own->last_line, range->last_line);
}

double profile_total(const Profile *profile) {
    double total = 0;
    EACH_ENTRY(const char, stack, const double, count, profile->stacks)
        total += *count;
    return total * profile->scale;
}

bool profile_is_plausible(const Profile *profile) {
    double counts = profile_total(profile) / profile->scale;
    return profile->scale > 0 && counts >= 1 && counts < 0x1p60;
}

/* The counts are weighted so that they stay as large as they were, and so round well. */
Profile *profile_mean(const GPtrArray *profiles) {
    const Profile *first = profiles->pdata[0];
    Profile *mean = profile_new(first->tool, first->unit);
    mean->scale = first->scale / profiles->len;
    EACH(const Profile, profile, profiles) {
        EACH_ENTRY(const char, stack, const double, count, profile->stacks)
            profile_add(mean, stack, *count * profile->scale / first->scale);
        EACH_ENTRY(const char, name, const SourceRange, range, profile->sources)
            profile_locate(mean, name, range);
    }
    return mean;
}

const char *stack_function(const char *stack) {
    const char *separator = strrchr(stack, ';');
    return separator ? separator + 1 : stack;
}

char *profile_to_folded(const Profile *profile) {
    GPtrArray *lines = g_ptr_array_new();
    EACH_ENTRY(const char, stack, const double, count, profile->stacks)
        if (rint(*count) > 0)
            g_ptr_array_add(lines, g_strdup_printf("%s %.0f\n", stack, *count));
    g_auto(GStrv) sorted = text_sort(lines);
    return g_strjoinv("", sorted);
}

bool profile_add_folded(Profile *profile, const char *folded) {
    g_auto(GStrv) lines = g_strsplit(folded, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        char *space = strrchr(*line, ' ');
        guint64 count = 0;
        if (!space || !g_ascii_string_to_unsigned(space + 1, 10, 0, G_MAXUINT64, &count, NULL))
            return false;
        *space = '\0';
        profile_add(profile, *line, (double)count);
    }
    return true;
}

char *folded_digest(const char *folded) {
    return sha256_of_text(folded);
}

void run_add_folded(Run *run, const char *digest, const char *folded) {
    if (!run->profiles)
        run->profiles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(run->profiles, g_strdup(digest), g_strdup(folded));
}

const char *run_folded(const Run *run, const char *digest) {
    return run->profiles ? g_hash_table_lookup(run->profiles, digest) : NULL;
}

void run_set_profile(Run *run, Result *result, const Profile *profile) {
    g_autofree char *folded = profile_to_folded(profile), *digest = folded_digest(folded);
    run_add_folded(run, digest, folded);
    cJSON *reference = cJSON_AddObjectToObject(result->details, "profile");
    json_put_text(reference, "sha256", digest);
    json_put_text(reference, "tool", profile->tool);
    json_put_text(reference, "unit", profile->unit);
    json_put_number(reference, "scale", profile->scale);
}

const char *result_profile_digest(const Result *result) {
    return json_text(json_get(result->details, "profile"), "sha256");
}

Profile *result_profile(const Result *result, const char *folded) {
    const cJSON *reference = json_get(result->details, "profile");
    const char *tool = json_text(reference, "tool"), *unit = json_text(reference, "unit");
    if (!tool || !unit)
        return NULL;
    g_autoptr(Profile) profile = profile_new(tool, unit);
    profile->scale = json_number(reference, "scale");
    return profile->scale > 0 && profile_add_folded(profile, folded) ? g_steal_pointer(&profile)
                                                                     : NULL;
}
