#include "cli/output/print_calibration.h"

#include "cli/output/print_comparison.h"
#include "cli/output/report.h"
#include "model/record_json.h"

#include <math.h>

static void print_as_data(const Calibration *calibration, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *rows = cJSON_AddArrayToObject(document, "rows");
    for (guint i = 0; i < calibration->detectable_changes->len; i++) {
        const MinDetectableChange *detectable =
            &g_array_index(calibration->detectable_changes, MinDetectableChange, i);
        cJSON *row = json_append_object(rows);
        result_put_key(row, detectable->result);
        json_put_text(row, "status", STATUS_NAMES[detectable->result->status]);
        json_put_text(row, "reason", detectable->result->reason);
        json_put_number(row, "value", detectable->result->summary.value);
        json_put_number(row, "pairs", detectable->pairs);
        json_put_number(row, "paired_pct", detectable->changes[METHOD_PAIRED] * 100);
        json_put_number(row, "unpaired_pct", detectable->changes[METHOD_UNPAIRED] * 100);
    }
    cJSON *thresholds = cJSON_AddObjectToObject(document, "thresholds");
    for (ComparisonMethod method = 0; method < METHOD_COUNT; method++)
        cJSON_AddItemToObject(thresholds, METHOD_NAMES[method],
                              calibration_thresholds(calibration, method));
    cJSON *noises = cJSON_AddArrayToObject(document, "noise");
    EACH(const Noise, noise, calibration->noises) {
        cJSON *object = json_append_object(noises);
        json_put_text(object, "source", noise->source);
        json_put_text(object, "finding", noise->finding);
        json_put_text(object, "remedy", noise->remedy);
    }
    print_data(document, format, "rows",
               KEY_COLUMNS " status reason value pairs paired_pct unpaired_pct");
}

static char *describe_change(double change) {
    int decimals = change < 0.1 ? 1 : 0;
    return isfinite(change) ? g_strdup_printf("%.*f%%", decimals, change * 100) : NULL;
}

static void add_tables(Report *report, const Calibration *calibration) {
    const Run *previous = NULL;
    for (guint i = 0; i < calibration->detectable_changes->len; i++) {
        const MinDetectableChange *detectable =
            &g_array_index(calibration->detectable_changes, MinDetectableChange, i);
        const Result *result = detectable->result;
        if (result->run != previous) {
            g_autofree char *context = context_label(&result->run->context);
            report_heading(report, "%s", context);
            report_table(report, "cell|metric|>median|>paired|>pairs|>unpaired|note");
        }
        previous = result->run;
        report_cell_take(report, TONE_PLAIN, cell_label(result->cell));
        report_cell(report, TONE_PLAIN, result->metric.name);
        report_cell_take(report, TONE_PLAIN, comparison_value(result));
        report_cell_take(report, TONE_PLAIN, describe_change(detectable->changes[METHOD_PAIRED]));
        report_cell_take(report, TONE_FAINT,
                         detectable->pairs > 0 ? g_strdup_printf("%u", detectable->pairs) : NULL);
        report_cell_take(report, TONE_PLAIN, describe_change(detectable->changes[METHOD_UNPAIRED]));
        report_cell(report, TONE_PLAIN, result->reason);
    }
}

/* From here on, a threshold would let most real regressions through. */
enum { USELESS_PCT = 50 };

static void add_thresholds(Report *report, const Calibration *calibration,
                           ComparisonMethod method) {
    g_autoptr(cJSON) thresholds = calibration_thresholds(calibration, method);
    const char *remedy = method == METHOD_PAIRED ? "--pairs" : "--runs";
    if (!thresholds->child) {
        report_line(report, "There is no %s figure. It takes cells that may gate, or more %s.",
                    METHOD_NAMES[method], remedy);
        return;
    }
    report_heading(report, "Thresholds for " CONFIG_NAME ", where the gate is `bstore %s`",
                   method == METHOD_PAIRED ? "continuous" : "gate");
    g_autoptr(GString) text = g_string_new("\"thresholds\": [\n");
    double largest = 0;
    EACH_JSON(threshold, thresholds) {
        g_autofree char *pattern = json_print(json_get(threshold, "bench"));
        g_string_append_printf(text, "  {\"bench\": %s, \"pct\": %.0f}%s\n", pattern,
                               json_number(threshold, "pct"), threshold->next ? "," : "");
        largest = fmax(largest, json_number(threshold, "pct"));
    }
    report_quote(report, g_string_append(text, "],")->str);
    if (largest >= USELESS_PCT)
        report_line(report,
                    "A threshold of %.0f%% lets most regressions through. Remove the noise, or "
                    "calibrate with more %s.",
                    largest, remedy);
}

void print_calibration(const Calibration *calibration, Format format) {
    if (format_is_data(format)) {
        print_as_data(calibration, format);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    report_line(report, "The smallest change that this machine shows 19 times in 20:");
    add_tables(report, calibration);
    for (ComparisonMethod method = 0; method < METHOD_COUNT; method++)
        add_thresholds(report, calibration, method);
    report_heading(report, "Sources of noise");
    EACH(const Noise, noise, calibration->noises)
        report_line(report, "%s. Remedy: %s", noise->finding, noise->remedy);
    if (calibration->noises->len == 0)
        report_line(report,
                    "None was seen. A virtual machine hides its host's clocks and other guests.");
    report_print(report);
}
