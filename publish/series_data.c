#include "publish/series_data.h"

#include "publish/overview_data.h"
#include "publish/redact.h"

/* What is left of a sheet once its file is written. */
typedef struct {
    guint number;
    const char *benchmark;
    char *file;
    cJSON *rows; /* of the overview: an array for each branch */
} Stub;

static void stub_clear(void *stub) {
    g_free(((Stub *)stub)->file);
    cJSON_Delete(((Stub *)stub)->rows);
}

static int order_stubs(gconstpointer a, gconstpointer b) {
    return (int)((const Stub *)a)->number - (int)((const Stub *)b)->number;
}

typedef struct {
    const Edition *edition;
    GArray *stubs;
    GMutex mutex;
} Press;

/* The states of one sheet, numbered as they come. */
typedef struct {
    const Edition *edition;
    cJSON *objects;
    GHashTable *places; /* State -> its place + 1 */
} States;

static int place_of(const States *states, const State *state) {
    int place = GPOINTER_TO_INT(g_hash_table_lookup(states->places, state));
    if (place > 0)
        return place - 1;
    cJSON *object = json_append_object(states->objects);
    json_put_text(object, "status", STATUS_NAMES[state->status]);
    json_put_text(object, "reason",
                  states->edition->redacts ? redact_reason(state) : state->reason);
    json_put_text(object, "qualification", QUALIFICATION_NAMES[state->qualification]);
    json_put_text(object, "version", state->benchmark->version);
    place = (int)g_hash_table_size(states->places);
    g_hash_table_insert(states->places, (void *)state, GINT_TO_POINTER(place + 1));
    return place;
}

static void put_points(cJSON *object, const Series *series, const States *states) {
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(int)),
                      places = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree float *numbers = g_new(float, (gsize)3 * series->points->len);
    float *next = numbers;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        stretches_add(moments, (int)point->moment, 1);
        stretches_add(places, place_of(states, point->state), 0);
        *next++ = (float)point->value;
        *next++ = point->low;
        *next++ = point->high;
    }
    cJSON_AddItemToObject(object, "moments", stretches_to_json(moments));
    cJSON_AddItemToObject(object, "states", stretches_to_json(places));
    cJSON_AddItemToObject(object, "numbers",
                          bytes_to_json(numbers, (gsize)(next - numbers) * sizeof(float)));
}

static void put_series(cJSON *object, const Series *series, const GArray *shifts) {
    const Metric *metric = &series->measure->metric;
    cJSON_AddItemToObject(object, "params", cell_params_json(series->cell));
    json_put_number(object, "context", series->context);
    json_put_text(object, "metric", metric->name);
    json_put_text(object, "unit", metric->unit);
    json_put_text(object, "better", BETTER_NAMES[metric->better]);
    json_put_text(object, "role", ROLE_NAMES[metric->role]);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < shifts->len; i++)
        overview_put_step(put_array(steps), &g_array_index(shifts, Shift, i));
}

/* As its latest commit declares it. */
static cJSON *describe(const Sheet *sheet) {
    const Point *latest = NULL;
    EACH(const Series, series, sheet->series) {
        const Point *last = series_point(series, series->points->len - 1);
        latest = latest && latest->moment >= last->moment ? latest : last;
    }
    return latest ? benchmark_to_json(latest->state->benchmark) : NULL;
}

static bool write_sheet(const Sheet *sheet, void *data, GError **error) {
    Press *press = data;
    const Edition *edition = press->edition;
    cJSON *document = cJSON_CreateObject(), *objects = cJSON_AddArrayToObject(document, "series");
    cJSON_AddItemToObject(document, "benchmark", describe(sheet));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    const States states = {edition, cJSON_AddArrayToObject(document, "states"), places};
    g_autoptr(GPtrArray) all_shifts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    EACH(const Series, series, sheet->series) {
        GArray *shifts = shift_array_new();
        if (regressions_watch(series))
            detective_search(edition->regressions->detective, series, shifts);
        cJSON *object = json_append_object(objects);
        put_series(object, series, shifts);
        put_points(object, series, &states);
        g_ptr_array_add(all_shifts, shifts);
    }
    const Stub stub = {sheet->number, sheet->benchmark,
                       edition_add(edition, "series", document, error),
                       overview_rows(edition, sheet, all_shifts)};
    EACH(GArray, shifts, all_shifts)
        regressions_add(edition->regressions, shifts);
    LOCK(&press->mutex);
    g_array_append_val(press->stubs, stub);
    return stub.file != NULL;
}

static void list_benchmarks(const GArray *stubs, cJSON *benchmarks) {
    cJSON *files = NULL;
    for (const Stub *first = (const Stub *)stubs->data, *stub = first;
         stub && stub < first + stubs->len; stub++) {
        if (stub == first || !g_str_equal(stub->benchmark, stub[-1].benchmark)) {
            files = put_array(benchmarks);
            put_text(files, stub->benchmark);
        }
        put_text(files, stub->file);
    }
}

/* Takes the first array of each stub's rows. */
static bool write_overview(const Edition *edition, GArray *stubs, const Branch *branch,
                           cJSON *object, GError **error) {
    cJSON *overview = cJSON_CreateArray();
    for (guint i = 0; i < stubs->len; i++) {
        const Stub *stub = &g_array_index(stubs, Stub, i);
        cJSON *pair = put_array(overview);
        put_text(pair, stub->benchmark);
        cJSON_AddItemToArray(pair, cJSON_DetachItemFromArray(stub->rows, 0));
    }
    g_autofree char *file = edition_add(edition, "overview", overview, error);
    json_put_text(object, "name", branch->name);
    json_put_number(object, "fork", branch->fork);
    json_put_text(object, "overview", file);
    return file != NULL;
}

bool sheets_write(const Edition *edition, cJSON *index, GError **error) {
    g_autoptr(GArray) stubs = g_array_new(FALSE, FALSE, sizeof(Stub));
    g_array_set_clear_func(stubs, stub_clear);
    const SeriesTour tour = {edition->timeline, edition->regressions->glossary, &(Filter){0},
                             write_sheet, &(Press){edition, stubs}};
    if (!series_tour(edition->store, &tour, error))
        return false;
    g_array_sort(stubs, order_stubs);
    list_benchmarks(stubs, cJSON_AddArrayToObject(index, "benchmarks"));
    cJSON *branches = cJSON_AddArrayToObject(index, "branches");
    EACH(const Branch, branch, edition->timeline->branches)
        if (!write_overview(edition, stubs, branch, json_append_object(branches), error))
            return false;
    return true;
}
