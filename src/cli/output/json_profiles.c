#include "cli/output/json_profiles.h"

#include "model/record_json.h"

#include <math.h>

static void put_key(cJSON *object, const ProfiledCell *cell) {
    const Profile *profile = cell->diff ? cell->diff->means[SIDE_NEW] : NULL;
    context_put(object, &cell->context);
    json_put_text(object, "benchmark", cell->cell->benchmark->name);
    cJSON_AddItemToObject(object, "params", cell_params_json(cell->cell));
    json_put_text(object, "tool", profile ? profile->tool : NULL);
    json_put_text(object, "unit", profile ? profile->unit : NULL);
}

static void put_function(cJSON *object, const ProfiledCell *cell, const FunctionChange *function,
                         bool has_old_side) {
    const ProfileDiff *diff = cell->diff;
    const SourceRange *source = profile_diff_source(diff, function);
    json_put_text(object, "name", function->name);
    json_put_number(object, "old", has_old_side ? function->old : NAN);
    json_put_number(object, "new", function->new);
    json_put_number(object, "change", has_old_side ? function_growth(function) : NAN);
    json_put_number(object, "share", profile_diff_share(diff, function));
    json_put_number(object, "margin", function->margin);
    json_put_text(object, "file", source ? source->file : NULL);
    json_put_number(object, "line",
                    source && source->first_line ? (double)source->first_line : NAN);
    json_put_flag(object, "touched", g_hash_table_contains(diff->touched, function->name));
    json_put_texts(object, "callers", (const char *const *)function->callers);
    json_put_texts(object, "inlined", (const char *const *)function->inlined->pdata);
    put_key(object, cell);
}

static void put_sides(cJSON *object, const char *key, const double values[SIDE_COUNT]) {
    cJSON *sides = cJSON_AddObjectToObject(object, key);
    json_put_number(sides, "old", values[SIDE_OLD]);
    json_put_number(sides, "new", values[SIDE_NEW]);
}

static void put_cell(cJSON *object, const ProfiledCell *cell, bool has_old_side) {
    const ProfileDiff *diff = cell->diff;
    put_key(object, cell);
    json_put_text(object, "failure", cell->failure);
    json_put_number(object, "old",
                    diff && has_old_side ? profile_total(diff->means[SIDE_OLD]) : NAN);
    json_put_number(object, "new", diff ? profile_total(diff->means[SIDE_NEW]) : NAN);
    json_put_number(object, "margin", diff ? diff->margin : NAN);
    bool is_timed = !isnan(cell->time.ratio);
    put_sides(object, "time", is_timed ? cell->seconds : (const double[]){NAN, NAN});
    cJSON *time = json_get(object, "time");
    json_put_number(time, "ratio", cell->time.ratio);
    json_put_number(time, "low", cell->time.low);
    json_put_number(time, "high", cell->time.high);
    json_put_text(time, "verdict", is_timed ? VERDICT_NAMES[cell->time.verdict] : NULL);
    put_sides(object, "device_time", cell->device_seconds);
    g_auto(GStrv) hints = diff ? profiled_cell_hints(cell) : NULL;
    json_put_texts(object, "hints", (const char *const *)hints);
}

void profiled_cells_put(cJSON *object, const ProfiledCells *profiled) {
    bool has_old_side = profiled->revisions[SIDE_OLD] != NULL;
    json_put_text(object, "old_revision", profiled->revisions[SIDE_OLD]);
    json_put_text(object, "new_revision", profiled->revisions[SIDE_NEW]);
    cJSON *functions = cJSON_AddArrayToObject(object, "functions");
    cJSON *cells = cJSON_AddArrayToObject(object, "cells");
    EACH(const ProfiledCell, cell, profiled->cells) {
        put_cell(json_append_object(cells), cell, has_old_side);
        for (guint i = 0; cell->diff && i < cell->diff->functions->len; i++)
            put_function(json_append_object(functions), cell, cell->diff->functions->pdata[i],
                         has_old_side);
    }
    json_put_texts(object, "remarks", (const char *const *)profiled->remarks->pdata);
}

/* ---- The page ---- */

static void put_profile(cJSON *object, const char *key, const Profile *profile) {
    g_autofree char *folded = profile_to_folded(profile);
    cJSON *own = cJSON_AddObjectToObject(object, key);
    json_put_text(own, "folded", folded);
    json_put_number(own, "scale", profile->scale);
    json_put_text(own, "tool", profile->tool);
    json_put_text(own, "unit", profile->unit);
}

cJSON *profiled_cells_to_page(const ProfiledCells *profiled) {
    const char *old = profiled->revisions[SIDE_OLD], *new = profiled->revisions[SIDE_NEW];
    g_autofree char *title = old ? g_strdup_printf("What changed from %s to %s", old, new)
                                 : g_strdup_printf("Profiles of %s", new);
    cJSON *page = cJSON_CreateObject();
    json_put_text(page, "title", title);
    cJSON *cells = cJSON_AddArrayToObject(page, "cells");
    EACH(const ProfiledCell, cell, profiled->cells) {
        g_autofree char *label = cell_label(cell->cell), *where = context_label(&cell->context);
        cJSON *object = json_append_object(cells);
        json_put_text(object, "label", label);
        json_put_text(object, "context", where);
        json_put_text(object, "failure", cell->failure);
        if (!cell->diff)
            continue;
        if (old)
            put_profile(object, "before", cell->diff->means[SIDE_OLD]);
        put_profile(object, "after", cell->diff->means[SIDE_NEW]);
        g_autofree void **touched = g_hash_table_get_keys_as_array(cell->diff->touched, NULL);
        json_put_texts(object, "touched", (const char *const *)touched);
    }
    return page;
}
