#include "cli/output/print_devices.h"

#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/print_rates.h"
#include "device/inventory.h"
#include "model/record_json.h"

static void put_peaks(cJSON *object, const DevicePeaks *peaks) {
    g_autofree char *time = peaks->measured ? time_to_text(peaks->measured) : NULL;
    g_autoptr(cJSON) rates = peaks_to_json(peaks);
    EACH_JSON(rate, rates) {
        g_autofree char *key = g_strconcat("peak_", rate->string, NULL);
        json_put_copy(object, key, rate);
    }
    json_put_text(object, "peaks_measured", time);
}

static void put_gaps(cJSON *array, const GPtrArray *all) {
    EACH(const MeasuredPeaks, measured, all) {
        for (Rate rate = 0; rate < RATE_COUNT; rate++) {
            if (!measured->gaps[rate])
                continue;
            cJSON *object = json_append_object(array);
            json_put_text(object, "device", measured->device);
            json_put_text(object, "metric", RATE_METRICS[rate].name);
            json_put_text(object, "reason", measured->gaps[rate]);
        }
    }
}

static void print_as_data(const DeviceListing *listing, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "devices");
    for (guint i = 0; i < listing->devices->len; i++) {
        cJSON *object = device_to_json(listing->devices->pdata[i]);
        put_peaks(object, &listing->peaks[i]);
        cJSON_AddItemToArray(objects, object);
    }
    objects = cJSON_AddArrayToObject(document, "absent");
    EACH(const MissingBackend, missing, listing->missing_backends) {
        cJSON *object = json_append_object(objects);
        json_put_text(object, "backend", missing->backend);
        json_put_text(object, "reason", missing->reason);
    }
    if (listing->measured)
        put_gaps(cJSON_AddArrayToObject(document, "unmeasured"), listing->measured);
    print_data(document, format, "devices",
               "id backend index name type memory_bytes largest_buffer_bytes fp64 driver uuid pci "
               "peak_bandwidth peak_fp32_rate peak_fp64_rate peaks_measured");
}

static void add_devices(Report *report, const DeviceListing *listing) {
    report_table(report, "index|id|name|>memory|>largest buffer|fp64|driver|PCI");
    EACH(const Device, device, listing->devices) {
        report_cell_take(report, TONE_PLAIN,
                         g_strdup_printf("%s:%u", device->backend, device->index));
        report_cell(report, TONE_PLAIN, device->id);
        report_cell(report, TONE_PLAIN, device->name);
        report_cell_take(report, TONE_PLAIN, units_format(device->memory_bytes, UNIT_BYTES));
        report_cell_take(report, TONE_PLAIN,
                         units_format(device->largest_buffer_bytes, UNIT_BYTES));
        report_cell(report, TONE_PLAIN, device->fp64 ? "yes" : "no");
        report_cell(report, TONE_PLAIN, device->driver);
        report_cell(report, TONE_PLAIN, device->pci);
    }
    EACH(const MissingBackend, missing, listing->missing_backends)
        report_line(report, "Absent, %s: %s", missing->backend, missing->reason);
}

static void add_peaks(Report *report, const DeviceListing *listing) {
    report_table(report, "id|" PEAK_COLUMNS "|measured");
    for (guint i = 0; i < listing->devices->len; i++) {
        const DevicePeaks *peaks = &listing->peaks[i];
        if (peaks->measured == 0)
            continue;
        report_cell(report, TONE_PLAIN, ((const Device *)listing->devices->pdata[i])->id);
        report_peak_cells(report, peaks);
        report_cell_take(report, TONE_FAINT, day_to_text(peaks->measured));
    }
}

/* Rates that are missing for one reason share a line. */
static void add_gaps(Report *report, const MeasuredPeaks *measured) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (Rate rate = 0; rate < RATE_COUNT; rate++) {
        const char *reason = measured->gaps[rate];
        if (!reason)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", RATE_METRICS[rate].name);
        if (rate + 1 < RATE_COUNT && g_strcmp0(measured->gaps[rate + 1], reason) == 0)
            continue;
        report_line(report, "Not measured on %s, %s: %s", measured->device, names->str, reason);
        g_string_truncate(names, 0);
    }
}

void print_devices(const DeviceListing *listing, Format format) {
    if (format_is_data(format)) {
        print_as_data(listing, format);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    add_devices(report, listing);
    add_peaks(report, listing);
    for (guint i = 0; listing->measured && i < listing->measured->len; i++)
        add_gaps(report, listing->measured->pdata[i]);
    report_print(report);
}
