#include "tests/doubles/mock_executor.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "host/files.h"
#include "kinds/kind.h"
#include "kinds/kind_table.h"
#include "measure/schedule_single.h"

#include <math.h>
#include <string.h>

static MockProject *current;
static double now;

double clock_seconds(void) {
    return now;
}

static void drop_message(G_GNUC_UNUSED const char *format, ...) {}
static void drop_progress(G_GNUC_UNUSED const Progress *progress) {}

const Observer SILENT_OBSERVER = {
    .say = drop_message, .warn = drop_message, .advance = drop_progress};

static const char *first_value(const Cell *cell) {
    return cell->benchmark->axes->len > 0 ? cell_value(cell, 0) : "";
}

bool cell_is(const Cell *cell, const char *value) {
    return g_str_equal(first_value(cell), value);
}

/* ---- The executor. The "program" of a build is the name of its revision. ---- */

static const char *revision_of(const RoundContext *context) {
    return context->argv[0];
}

static void log_process(const char *who, const RoundContext *context, const Round *round) {
    g_string_append_printf(current->log, " %s:%s", who, first_value(round->cell));
    g_auto(GStrv) command = round_context_command(context);
    text_replace(&current->last_command, g_strjoinv(" ", command));
}

static Status add_sample(const RoundContext *context, Round *round) {
    double seconds = current->script.call_seconds(revision_of(context), round->cell);
    if (isnan(seconds)) {
        round_fail(round, STATUS_FAILED, NULL, "it crashed");
        return round->status;
    }
    now += seconds;
    round_add(round, &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS}, seconds);
    if (!g_str_equal(context->setup.stage_mode, "off"))
        round_add(round, &(Metric){.name = METRIC_STAGE "half", .unit = UNIT_SECONDS}, seconds / 2);
    return STATUS_OK;
}

static void call_once(const RoundContext *context, bool check, Round *round) {
    log_process(check ? "check" : revision_of(context), context, round);
    if (add_sample(context, round) != STATUS_OK || !check)
        return;
    bool passed = current->script.is_correct(revision_of(context), round->cell);
    round->check = cJSON_CreateObject();
    json_put_flag(round->check, "passed", passed);
    if (!passed)
        round_fail(round, STATUS_INCORRECT, NULL, "the output is wrong");
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    log_process(revision_of(context), context, round);
    for (guint i = 0; i < sampling->samples && round->status == STATUS_OK; i++)
        add_sample(context, round);
}

static void measure_together(const PairSide sides[2]) {
    g_autofree char *who =
        g_strconcat(revision_of(sides[0].context), "+", revision_of(sides[1].context), NULL);
    log_process(who, sides[0].context, sides[0].round);
    if (current->script.needs_machine_alone) {
        round_fail(sides[1].round, STATUS_FAILED, NULL, "its port is in use");
        return;
    }
    for (guint i = 0; i < sides[0].sampling->samples; i++) {
        int first = g_random_boolean();
        if (add_sample(sides[first].context, sides[first].round) != STATUS_OK ||
            add_sample(sides[!first].context, sides[!first].round) != STATUS_OK)
            return;
    }
}

static const Executor EXECUTOR = {
    .default_rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .measure_together = measure_together,
};
static const BenchmarkKind UNCHECKED_KIND = {.key = "mock", .executor = &EXECUTOR};
static const BenchmarkKind CHECKED_KIND = {
    .key = "mock", .executor = &EXECUTOR, .checks_own_output = true};

/* ---- Builds ---- */

/* What for_each_run_spec() would make of a revision. */
typedef struct {
    BenchmarkEntry *entry;
    Build *build;
    Device *device;
    GPtrArray *device_ids;
    RunSpec spec;
} MockBuild;

static void mock_build_clear(MockBuild *mock_build) {
    plan_free(mock_build->spec.plan);
    g_ptr_array_unref(mock_build->device_ids);
    device_free(mock_build->device);
    build_free(mock_build->build);
    benchmark_entry_free(mock_build->entry);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MockBuild, mock_build_clear)

static cJSON *parse(const char *text) {
    cJSON *json = json_parse(text, strlen(text), "mock", NULL);
    g_assert_nonnull(json);
    return json;
}

static BenchmarkEntry *make_entry(const MockScript *script, const char *revision) {
    g_autoptr(cJSON) declaration =
        parse(script->declaration ? script->declaration : "{\"name\": \"b\"}");
    g_autoptr(GError) error = NULL;
    BenchmarkEntry *entry = g_new(BenchmarkEntry, 1);
    *entry = (BenchmarkEntry){
        .kind = script->is_correct ? &CHECKED_KIND : &UNCHECKED_KIND,
        .arguments = g_strdupv((char *[]){(char *)revision, NULL}),
        .declaration = declaration_read(&(Reader){.origin = "mock", .error = &error}, declaration,
                                        (FieldSet){0}),
    };
    g_assert_no_error(error);
    return entry;
}

static Build *make_build(Project *project, const BenchmarkEntry *entry, const char *revision) {
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new(revision, NULL, 0, ""));
    g_assert_true(store_add_commits(project->store, commits, NULL));

    const Config *config = project->config;
    Build *build = g_new(Build, 1);
    *build = (Build){
        .source_revision = {.commit = g_strdup(revision)},
        .suite = suite_new(config, config->environments->pdata[0], config->directory),
        .was_built = true,
        .hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    g_assert_true(benchmark_list_add_entry(build->suite->list, entry, NULL));
    return build;
}

static MockBuild mock_build_new(const MockProject *mock, const char *revision) {
    g_autoptr(cJSON) facts = parse("{\"name\": \"mock\", \"memory_bytes\": 1000, \"fp64\": true}");
    Device *device = device_new(BACKEND_CPU, 0, facts);
    device->id = g_strdup("cpu:mock");
    GPtrArray *device_ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(device_ids, device->id);

    BenchmarkEntry *entry = make_entry(&mock->script, revision);
    Build *build = make_build(mock->project, entry, revision);
    const Suite *suite = build->suite;
    const RunSpec spec = {
        .context = {.machine = "machine",
                    .device = device->id,
                    .environment = suite->environment->name},
        .build = build,
        .suite = suite,
        .device = device,
        .plan = plan_make(suite->list->benchmarks, device, suite->config->memory_fraction,
                          &(Filter){0}),
        .unlisted = suite->list->unlisted,
        .device_ids = device_ids,
    };
    return (MockBuild){
        .entry = entry, .build = build, .device = device, .device_ids = device_ids, .spec = spec};
}

/* ---- The project ---- */

MockProject *mock_project_new(const MockScript *script) {
    g_autofree char *folder = g_dir_make_tmp("bstore-mock-XXXXXX", NULL);
    g_autofree char *config = g_build_filename(folder, CONFIG_NAME, NULL);
    g_assert_true(g_file_set_contents(config, "{}", -1, NULL));

    current = g_new(MockProject, 1);
    *current = (MockProject){
        .script = *script,
        .project = project_open(config, NULL, read_benchmark_entries, NULL),
        .log = g_string_new(NULL),
    };
    if (script->settings.budget == 0)
        current->script.settings.budget = DEFAULT_BUDGET;
    g_assert_true(project_open_store(current->project, STORE_WRITE, NULL));
    g_random_set_seed(1);
    return current;
}

void mock_project_free(MockProject *mock) {
    g_autofree char *folder = g_strdup(mock->project->config->directory);
    project_free(mock->project);
    files_remove_tree(folder);
    g_string_free(mock->log, TRUE);
    g_free(mock->last_command);
    g_free(mock);
    current = NULL;
}

static Invocation *start_invocation(MockProject *mock, const char *purpose) {
    static const Selection EVERYTHING = {0};
    const MeasureRequest request = {
        .selection = &EVERYTHING,
        .settings = &mock->script.settings,
        .command_line = "mock",
        .observer = &SILENT_OBSERVER,
    };
    Invocation *invocation = invocation_new(mock->project, &request, purpose, NULL);
    g_assert_nonnull(invocation);
    return invocation;
}

Run *mock_run(MockProject *mock, const char *revision) {
    g_auto(MockBuild) build = mock_build_new(mock, revision);
    g_autoptr(Invocation) invocation = start_invocation(mock, PURPOSE_RUN);
    g_autoptr(GError) error = NULL;
    schedule_single(invocation, &build.spec, &error);
    g_assert_no_error(error);
    return g_ptr_array_steal_index(invocation->runs, 0);
}

void mock_pair(MockProject *mock, const char *old, const char *new, StopCondition condition) {
    g_auto(MockBuild) old_build = mock_build_new(mock, old);
    g_auto(MockBuild) new_build = mock_build_new(mock, new);
    g_autoptr(Invocation) invocation = start_invocation(mock, PURPOSE_CONTINUOUS);
    g_autoptr(GError) error = NULL;
    schedule_paired(invocation, &old_build.spec, &new_build.spec, condition, &error);
    g_assert_no_error(error);
}

Comparison *mock_compare(MockProject *mock, const char *old, const char *new) {
    static const Filter EVERYTHING = {0};
    return compare_recorded(mock->project, old, new, &(ComparisonView){.filter = &EVERYTHING},
                            NULL);
}
