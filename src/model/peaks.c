#include "model/peaks.h"

#include <math.h>

#define RATE_METRIC(metric_name, metric_unit)                                                      \
    { .name = (metric_name), .unit = (metric_unit), .better = BETTER_HIGHER, .role = ROLE_DERIVED }

const Metric RATE_METRICS[RATE_COUNT] = {
    [RATE_BANDWIDTH] = RATE_METRIC("bandwidth", "bytes/s"),
    [RATE_FP32] = RATE_METRIC("fp32_rate", "flop/s"),
    [RATE_FP64] = RATE_METRIC("fp64_rate", "flop/s"),
};

Rate rate_of_metric(const Metric *metric) {
    for (Rate rate = 0; metric->role == ROLE_DERIVED && rate < RATE_COUNT; rate++)
        if (g_str_equal(metric->name, RATE_METRICS[rate].name))
            return rate;
    return RATE_COUNT;
}

double peaks_share(const DevicePeaks *peaks, const Result *result) {
    Rate rate = rate_of_metric(&result->metric);
    return rate < RATE_COUNT && peaks->rates[rate] > 0 ? result->summary.value / peaks->rates[rate]
                                                       : NAN;
}

cJSON *peaks_to_json(const DevicePeaks *peaks) {
    cJSON *object = cJSON_CreateObject();
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        json_put_number(object, RATE_METRICS[rate].name,
                        peaks->rates[rate] > 0 ? peaks->rates[rate] : NAN);
    return object;
}

bool read_peaks(const Reader *reader, const cJSON *value, void *target) {
    Field fields[RATE_COUNT + 1] = {0};
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        fields[rate] = (Field){
            .key = RATE_METRICS[rate].name, .read = read_amount, .offset = rate * sizeof(double)};
    return fields_read(reader, value, fields, ((DevicePeaks *)target)->rates);
}
