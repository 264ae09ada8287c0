#include "cli/output/print_rates.h"

#include "base/text.h"
#include "base/units.h"
#include "model/record_json.h"

#include <math.h>

static const char *const PEAK_NAMES[RATE_COUNT] = {
    [RATE_BANDWIDTH] = "peak", [RATE_FP32] = "fp32 peak", [RATE_FP64] = "fp64 peak"};

/* A store whose notes cannot be read gives no shares, and `bstore verify` says why. */
const DevicePeaks *peak_lookup(PeakLookup *lookup, const Result *result) {
    const Context *context = &result->run->context;
    bool is_known = lookup->context && context_order(lookup->context, context) == 0;
    if (lookup->store && !is_known && rate_of_metric(&result->metric) < RATE_COUNT) {
        lookup->context = context;
        store_find_peaks(lookup->store, context, &lookup->peaks, NULL);
    }
    return &lookup->peaks;
}

char *describe_share(const DevicePeaks *peaks, const Result *result) {
    double percent = 100 * peaks_share(peaks, result);
    if (isnan(percent))
        return NULL;
    return g_strdup_printf("%.*f%% of %s", percent < 9.95 ? 1 : 0, percent,
                           PEAK_NAMES[rate_of_metric(&result->metric)]);
}

char *describe_rate(const DevicePeaks *peaks, const Result *rate) {
    if (!rate)
        return NULL;
    g_autofree char *value = units_format(rate->summary.value, rate->metric.unit);
    g_autofree char *share = describe_share(peaks, rate);
    return g_strjoin(", ", value, share, NULL);
}

static char *format_peak(const DevicePeaks *peaks, Rate rate) {
    return peaks->rates[rate] > 0 ? units_format(peaks->rates[rate], RATE_METRICS[rate].unit)
                                  : NULL;
}

void report_peaks(Report *report, const DevicePeaks *peaks, const Context *context) {
    if (peaks->measured == 0) {
        g_autofree char *command = text_command_line((const char *[]){
            "bstore", "devices", "--measure", "--machine", context->machine, NULL});
        report_line(report, "For each rate's share of this device's peak, run there: %s", command);
        return;
    }
    g_autofree char *day = day_to_text(peaks->measured);
    g_auto(GStrv) texts = g_new0(char *, RATE_COUNT + 1);
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        texts[rate] = peaks->rates[rate] > 0 ? format_peak(peaks, rate) : g_strdup("unknown");
    report_line(report, "Peaks, as measured on %s: bandwidth %s, fp32 %s, fp64 %s.", day,
                texts[RATE_BANDWIDTH], texts[RATE_FP32], texts[RATE_FP64]);
}

void report_peak_cells(Report *report, const DevicePeaks *peaks) {
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        report_cell_take(report, TONE_PLAIN, format_peak(peaks, rate));
}
