#include "measure/rates.h"

#include "base/units.h"

static const Metric TIME_PER_ITEM = {
    .name = "time_per_item", .unit = UNIT_SECONDS, .better = BETTER_LOWER, .role = ROLE_DERIVED};

static const Result *find_time(const GPtrArray *results, const char *name) {
    EACH(const Result, result, results)
        if (g_str_equal(result->metric.name, name) && result->samples->len > 0 &&
            g_str_equal(result->metric.unit, UNIT_SECONDS))
            return result;
    return NULL;
}

const Result *rates_basis(const GPtrArray *results) {
    const Result *device_time = find_time(results, METRIC_DEVICE_TIME);
    return device_time ? device_time : find_time(results, METRIC_TIME);
}

/* A host cell's traffic and arithmetic are no share of another device's. */
double rates_amount(const PlannedCell *planned, const Device *device, Rate rate) {
    const CellRequirements *declared = planned->requirements;
    if (declared->on_host && !g_str_equal(device->backend, BACKEND_CPU))
        return 0;
    if (rate == RATE_BANDWIDTH)
        return declared->bytes;
    return declared->needs_fp64 == (rate == RATE_FP64) ? declared->flops : 0;
}

static void add_rate(Round *round, const Metric *metric, const Result *time, double amount) {
    if (amount == 0 || round_find(round, metric->name))
        return;
    for (guint i = 0; i < time->samples->len; i++) {
        double seconds = g_array_index(time->samples, double, i);
        if (seconds > 0)
            round_add(round, metric, amount / seconds);
    }
}

static void add_work_rates(Round *round, const PlannedCell *planned, const Result *time) {
    double work = planned->requirements->work, scale = 1;
    g_autofree char *declared_unit =
        g_strconcat(planned->declared->declaration->work_unit, "/s", NULL);
    g_autofree char *unit = units_normalise(declared_unit, &scale);
    const Metric throughput = {
        .name = "throughput", .unit = unit, .better = BETTER_HIGHER, .role = ROLE_DERIVED};
    add_rate(round, &throughput, time, scale * work);
    if (round_find(round, TIME_PER_ITEM.name))
        return;
    for (guint i = 0; i < time->samples->len; i++)
        round_add(round, &TIME_PER_ITEM, g_array_index(time->samples, double, i) / work);
}

void rates_derive(Round *round, const PlannedCell *planned, const Device *device) {
    const Result *time = rates_basis(round->results);
    if (!time)
        return;
    if (planned->requirements->work > 0)
        add_work_rates(round, planned, time);
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        add_rate(round, &RATE_METRICS[rate], time, rates_amount(planned, device, rate));
}
