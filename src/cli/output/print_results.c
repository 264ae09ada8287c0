#include "cli/output/print_results.h"

#include "base/common.h"
#include "base/json.h"
#include "base/text.h"
#include "base/timings.h"
#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/print_rates.h"
#include "cli/output/report.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/implausible.h"
#include "model/record.h"
#include "model/record_json.h"
#include "model/result_details.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "model/sampling.h"

#include <math.h>
#include <string.h>

/* How much of the output of failed cells is quoted. JSON has all of it. */
enum { QUOTED_CELLS = 5, QUOTED_LINES = 12, QUOTED_WIDTH = 200 };

#define RESULT_COLUMNS                                                                             \
    KEY_COLUMNS                                                                                    \
    " commit diff source status reason qualification value low high rounds better role"            \
    " smoke partial run"

GPtrArray *results_of_runs(const GPtrArray *runs, const Filter *filter) {
    GPtrArray *results = g_ptr_array_new();
    EACH(const Run, run, runs) {
        results_sort(run->results);
        g_ptr_array_extend_and_steal(results, filter_results(filter, run->results));
    }
    return results;
}

GPtrArray *failures_of_runs(const GPtrArray *runs, const Filter *filter) {
    const Filter any_device = {.machine = filter->machine, .environments = filter->environments};
    GPtrArray *failures = g_ptr_array_new();
    EACH(Run, run, runs)
        if (run->failure && filter_context(&any_device, &run->context))
            g_ptr_array_add(failures, run);
    return failures;
}

/* A run without a commit was not recorded, as with --quick. It has no source or id to give. */
static void put_result(cJSON *object, const Result *result, PeakLookup *peaks, bool with_samples) {
    const Run *run = result->run;
    const Benchmark *benchmark = result->cell->benchmark;
    result_put_key(object, result);
    json_put_text(object, "commit", run->commit);
    json_put_text(object, "diff", run->diff);
    json_put_text(object, "source", run->commit ? SOURCE_NAMES[run->source] : NULL);
    json_put_text(object, "status", STATUS_NAMES[result->status]);
    json_put_text(object, "reason", result->reason);
    json_put_text(object, "qualification", QUALIFICATION_NAMES[result->qualification]);
    json_put_number(object, "value", result->summary.value);
    json_put_number(object, "low", result->summary.low);
    json_put_number(object, "high", result->summary.high);
    json_put_number(object, "rounds", result->summary.rounds);
    json_put_text(object, "better", BETTER_NAMES[result->metric.better]);
    json_put_text(object, "role", ROLE_NAMES[result->metric.role]);
    json_put_flag(object, "smoke", result->smoke);
    json_put_flag(object, "partial", run->partial);
    json_put_text(object, "run", run->commit ? run->id : NULL);
    json_put_text(object, "version", benchmark->version);
    json_put_text(object, "boundary", result_boundary(result));
    json_put_text(object, "cache", benchmark->cache);
    json_put_text(object, "reference", benchmark->reference);
    bool is_time = g_str_equal(result->metric.name, METRIC_TIME) && result->summary.rounds > 0;
    bool is_measured = is_time && run->source != SOURCE_IMPORTED;
    json_put_text(object, "sampling", is_measured ? SAMPLING_NAMES[result_sampling(result)] : NULL);
    json_put_number(object, "disturbed",
                    is_measured ? result_control_readings(result).disturbed : NAN);
    json_put_number(object, "share", peaks_share(peak_lookup(peaks, result), result));
    json_put_copy(object, "details", result->details);
    if (with_samples)
        result_put_samples(object, result);
}

static void print_as_data(const ResultListing *listing, const Options *options) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(cJSON) rest = cJSON_CreateObject();
    cJSON *runs = cJSON_AddArrayToObject(rest, "runs");
    PeakLookup peaks = {.store = listing->store};
    DataRows rows =
        data_begin(options->format, "results",
                   options->samples ? RESULT_COLUMNS " samples round_sizes sampling disturbed share"
                                    : RESULT_COLUMNS " sampling disturbed share");
    EACH(const Result, result, listing->results) {
        cJSON *row = cJSON_CreateObject();
        put_result(row, result, &peaks, options->samples);
        data_print_row(&rows, row);
        bool is_new_run = g_hash_table_add(seen, (void *)result->run);
        if (is_new_run && result->run->commit)
            cJSON_AddItemToArray(runs, run_to_json(result->run));
    }
    EACH(const Run, run, listing->failures)
        cJSON_AddItemToArray(runs, run_to_json(run));
    data_end(&rows, rest);
}

static bool is_stage(const Result *result) {
    return g_str_has_prefix(result->metric.name, METRIC_STAGE);
}

static char *describe_note(const Result *result) {
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    /* A result has both a value and a reason when its timing was kept despite a failed check. */
    g_autofree char *unqualified = g_strconcat("incorrect: ", result->reason, NULL);
    bool is_unqualified = result->summary.rounds > 0 && !result_is_implausible(result);
    if (result->reason)
        g_strv_builder_add(notes, is_unqualified ? unqualified : result->reason);
    if (result_note(result))
        g_strv_builder_add(notes, result_note(result));
    g_autofree char *throttling = result_throttling(result);
    if (throttling)
        g_strv_builder_add(notes, throttling);
    if (is_stage(result))
        g_strv_builder_add(notes, "diagnostic");
    if (result->run->partial && result->summary.rounds > 0)
        g_strv_builder_add(notes, "partial run");
    g_auto(GStrv) parts = g_strv_builder_end(notes);
    return g_strjoinv("; ", parts);
}

static char *describe_samples(const Result *result) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < result->samples->len; i++)
        g_string_append_printf(text, "%s%.6g", i > 0 ? " " : "",
                               g_array_index(result->samples, double, i));
    return g_string_free(text, FALSE);
}

#define RESULT_TABLE(level)                                                                        \
    "cell|metric|>median|>" level " interval|>throughput|>bandwidth|>arithmetic|>share|>rounds|"   \
    "check|>undisturbed|>shared core|note|samples"

static char *describe_companion(const Result *result, CompanionIndex *companions,
                                const char *metric) {
    const Result *companion = companion_find(companions, result, metric);
    return companion ? units_format(companion->summary.value, companion->metric.unit) : NULL;
}

/* Returns the undisturbed time that goes with a result, or why there is none. Returns NULL if none
 * was sought. */
static char *describe_undisturbed(const Result *result, CompanionIndex *companions) {
    static const char *const REASONS[SAMPLING_COMMAND + 1] = {[SAMPLING_SHARED_CORE] = "too few",
                                                              [SAMPLING_DISTURBED] = "too few",
                                                              [SAMPLING_THREADS] = "has threads",
                                                              [SAMPLING_WAITS] = "waits",
                                                              [SAMPLING_LONG_CALLS] = "long calls"};
    char *value = describe_companion(result, companions, METRIC_UNDISTURBED_TIME);
    return value ? value : g_strdup(REASONS[result_sampling(result)]);
}

/* The rates that were derived from one time, each of which may be NULL. */
typedef struct {
    const Result *throughput, *bandwidth, *arithmetic;
} DerivedRates;

/* What the rows of the tables share. */
typedef struct {
    CompanionIndex *companions;
    PeakLookup peaks;
    bool with_samples;
    const Result *rate; /* any that the current table has shown and that has a peak, or NULL */
} RowContext;

static void add_rate(Report *report, const Result *rate, RowContext *shared) {
    if (rate && rate_of_metric(&rate->metric) < RATE_COUNT)
        shared->rate = rate;
    report_cell_take(report, TONE_PLAIN,
                     rate ? describe_rate(peak_lookup(&shared->peaks, rate), rate) : NULL);
}

static void add_row(Report *report, const Result *result, DerivedRates rates, RowContext *shared) {
    CompanionIndex *companions = shared->companions;
    const Summary *summary = &result->summary;
    const char *unit = result->metric.unit;
    bool has_value = summary->rounds > 0;
    bool has_interval = !isnan(summary->low);
    /* A cell without values is recorded under "time", which is then not worth showing. */
    bool shows_metric = has_value || !g_str_equal(result->metric.name, METRIC_TIME);
    Tone tone = status_is_failure(result->status) ? TONE_BAD : TONE_PLAIN;
    Tone value_tone = result->status == STATUS_SKIPPED ? TONE_FAINT : tone;

    g_autofree char *value =
        has_value ? units_format(summary->value, unit) : g_strdup(STATUS_NAMES[result->status]);
    g_autofree char *interval =
        has_interval ? units_format_range(summary->low, summary->high, summary->value, unit) : NULL;
    if (rate_of_metric(&result->metric) < RATE_COUNT)
        shared->rate = result;

    report_cell_take(report, TONE_PLAIN, cell_label(result->cell));
    report_cell(report, TONE_PLAIN, shows_metric ? result->metric.name : NULL);
    report_cell(report, value_tone, value);
    report_cell(report, TONE_FAINT, interval);
    add_rate(report, rates.throughput, shared);
    add_rate(report, rates.bandwidth, shared);
    add_rate(report, rates.arithmetic, shared);
    report_cell_take(report, TONE_PLAIN,
                     describe_share(peak_lookup(&shared->peaks, result), result));
    report_cell_take(report, TONE_FAINT, has_value ? g_strdup_printf("%u", summary->rounds) : NULL);
    report_cell(report, tone, has_value ? QUALIFICATION_NAMES[result->qualification] : NULL);
    report_cell_take(report, TONE_PLAIN, describe_undisturbed(result, companions));
    report_cell_take(report, TONE_PLAIN,
                     describe_companion(result, companions, METRIC_SHARED_CORE_TIME));
    report_cell_take(report, result_is_implausible(result) ? TONE_UNSURE : TONE_PLAIN,
                     describe_note(result));
    report_cell_take(report, TONE_PLAIN, shared->with_samples ? describe_samples(result) : NULL);
}

/* Finds the rates to show beside the result at `index`, which has some only if it is the time that
 * they were derived from. They come later in display order. */
static DerivedRates find_rates(const GPtrArray *results, guint index) {
    const Result *time = results->pdata[index];
    DerivedRates rates = {0};
    bool is_device_time = g_str_equal(time->metric.name, METRIC_DEVICE_TIME);
    if (!is_device_time && !g_str_equal(time->metric.name, METRIC_TIME))
        return rates;
    for (guint i = index + 1; i < results->len; i++) {
        const Result *other = results->pdata[i];
        if (!result_cell_equal(other, time))
            break;
        if (other->run != time->run)
            continue;
        if (g_str_equal(other->metric.name, METRIC_DEVICE_TIME))
            return (DerivedRates){0};
        Rate rate = rate_of_metric(&other->metric);
        if (rate == RATE_BANDWIDTH)
            rates.bandwidth = other;
        else if (rate < RATE_COUNT)
            rates.arithmetic = other;
        else if (other->metric.role == ROLE_DERIVED && units_is_rate(other->metric.unit) &&
                 !rates.throughput)
            rates.throughput = other;
    }
    return rates;
}

static void add_heading(Report *report, const Run *run, bool names_run) {
    g_autofree char *context = context_label(&run->context);
    if (!names_run) {
        report_heading(report, "%s", context);
        return;
    }
    g_autofree char *revision = revision_label(run->commit, run->diff);
    g_autofree char *started = g_strdelimit(time_to_text(run->started), "T", ' ');
    /* Sixteen characters are the date, the hour and the minute. */
    report_heading(report, "%s, %s (%.16s UTC)", revision, context, started);
}

static bool starts_table(const Result *previous, const Result *result, bool by_run) {
    return context_order(&previous->run->context, &result->run->context) != 0 ||
           (by_run && previous->run != result->run);
}

/* Ends a table. `disturbed` is the largest share of disturbed samples among its runs, or NaN. */
static void add_footnotes(Report *report, double disturbed, RowContext *shared) {
    if (shared->rate && shared->peaks.store)
        report_peaks(report, peak_lookup(&shared->peaks, shared->rate),
                     &shared->rate->run->context);
    shared->rate = NULL;
    if (!isnan(disturbed))
        report_line(report, "Other work on the machine disturbed %.0f%% of the short samples.",
                    100 * disturbed);
}

static void add_tables(Report *report, const ResultListing *listing, const Options *options) {
    const GPtrArray *results = listing->results;
    bool by_run = listing->by_run;
    bool shows_all = options->view.all_metrics || options->selection.filter.metrics;
    g_autoptr(CompanionIndex) companions = companion_index_new();
    RowContext shared = {.companions = companions,
                         .peaks = {.store = listing->store},
                         .with_samples = options->samples};
    double disturbed = NAN;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        const Run *run = result->run;
        if (i == 0 || starts_table(results->pdata[i - 1], result, by_run)) {
            add_heading(report, run, by_run && run->commit);
            report_table(report,
                         run_confidence(run) == 0.99 ? RESULT_TABLE("99%") : RESULT_TABLE("95%"));
        }
        bool starts_cell = i == 0 || !result_cell_equal(results->pdata[i - 1], result);
        if (shows_all || starts_cell || result->metric.role == ROLE_PRIMARY || is_stage(result))
            add_row(report, result, shows_all ? (DerivedRates){0} : find_rates(results, i),
                    &shared);
        if (g_str_equal(result->metric.name, METRIC_TIME))
            disturbed = fmax(disturbed, result_control_readings(result).disturbed);
        if (i + 1 == results->len || starts_table(result, results->pdata[i + 1], by_run)) {
            add_footnotes(report, disturbed, &shared);
            disturbed = NAN;
        }
    }
}

/* Returns what the benchmark declares about how it is measured, as sentences that each have a space
 * before them. The text is empty if it declares nothing. */
static char *describe_method(const Result *result) {
    const Benchmark *benchmark = result->cell->benchmark;
    GString *text = g_string_new(NULL);
    const char *boundary = result_boundary(result);
    if (boundary)
        g_string_append_printf(text, " %s: %s.",
                               result_is_on_host(result) ? "Timed on the host" : "Timed", boundary);
    if (benchmark->cache)
        g_string_append_printf(text, " Cache: %s.", benchmark->cache);
    if (benchmark->reference)
        g_string_append_printf(text, " Reference: %s.", benchmark->reference);
    return g_string_free(text, FALSE);
}

/* Adds a line for each distinct method, which starts with the benchmarks that use it. Those are
 * kept in `names`, at the same index as the method. */
static void add_methods(Report *report, const GPtrArray *results) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) methods = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    EACH(const Result, result, results) {
        const char *name = result->cell->benchmark->name;
        g_autofree char *method = describe_method(result);
        if (result->summary.rounds == 0 || !*method)
            continue;
        bool is_new = g_hash_table_add(seen, g_strconcat(name, method, NULL));
        if (!is_new)
            continue;
        guint at = 0;
        if (g_ptr_array_find_with_equal_func(methods, method, g_str_equal, &at)) {
            text_replace((char **)&names->pdata[at],
                         g_strconcat(names->pdata[at], ", ", name, NULL));
        } else {
            g_ptr_array_add(methods, g_steal_pointer(&method));
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    for (guint i = 0; i < names->len; i++)
        report_line(report, "%s.%s", (char *)names->pdata[i], (char *)methods->pdata[i]);
}

static char *last_lines(const char *output) {
    g_autofree char *trimmed = g_strchomp(g_strdup(output));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    guint count = g_strv_length(lines);
    char **first = lines + (count > QUOTED_LINES ? count - QUOTED_LINES : 0);
    for (char **line = first; *line; line++)
        text_replace(line, text_shorten(*line, QUOTED_WIDTH));
    return g_strjoinv("\n", first);
}

/* Quotes the end of what the first few failed cells printed. */
static void add_outputs(Report *report, const GPtrArray *results) {
    guint count = 0;
    EACH(const Result, result, results) {
        const char *output = result_output(result);
        if (!output)
            continue;
        g_autofree char *tail = last_lines(output);
        /* An output of a single line is in the reason already. */
        if (result->reason && strstr(result->reason, tail))
            continue;
        count++;
        if (count > QUOTED_CELLS)
            continue;
        g_autofree char *label = cell_label(result->cell);
        report_heading(report, "The last output of %s", label);
        report_quote(report, tail);
    }
    if (count > QUOTED_CELLS)
        report_line(report, "For the output of %u more, use --bench, or --format json.",
                    count - QUOTED_CELLS);
}

static void add_failures(Report *report, const GPtrArray *failures) {
    EACH(const Run, run, failures) {
        g_autofree char *revision = revision_label(run->commit, run->diff);
        report_heading(report, "%s did not build on %s, environment %s", revision,
                       run->context.machine, run->context.environment);
        report_quote(report, run->failure);
    }
}

void print_results(const ResultListing *listing, const Options *options) {
    TIME_PHASE(PHASE_RENDERING);
    if (format_is_data(options->format)) {
        print_as_data(listing, options);
        return;
    }
    g_autoptr(Report) report = report_new(options->format);
    if (listing->title)
        report_line(report, "%s", listing->title);
    add_tables(report, listing, options);
    add_methods(report, listing->results);
    add_outputs(report, listing->results);
    add_failures(report, listing->failures);
    report_print(report);
}
