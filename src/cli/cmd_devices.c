#include "base/units.h"
#include "cli/command.h"
#include "cli/print_data.h"
#include "cli/report.h"

static void print_as_data(const GPtrArray *devices, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "devices");
    EACH(const Device, device, devices)
        cJSON_AddItemToArray(objects, device_to_json(device));
    print_data(document, format, "devices",
               "id backend name memory_bytes largest_buffer_bytes fp64 driver");
}

static void print_as_table(const GPtrArray *devices, Format format) {
    g_autoptr(Report) report = report_new(format);
    report_table(report, "id|name|>memory|fp64|driver");
    EACH(const Device, device, devices) {
        report_cell(report, TONE_PLAIN, device->id);
        report_cell(report, TONE_PLAIN, device->name);
        report_cell_take(report, TONE_PLAIN, units_format(device->memory_bytes, UNIT_BYTES));
        report_cell(report, TONE_PLAIN, device->fp64 ? "yes" : "no");
        report_cell(report, TONE_PLAIN, device->driver);
    }
    report_print(report);
}

static int cmd_devices(const Options *options, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) devices = devices_find();
    if (format_is_data(options->format))
        print_as_data(devices, options->format);
    else
        print_as_table(devices, options->format);
    return EXIT_SUCCESS;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .summary = "list this host's devices",
    .description =
        "Lists the devices that `bstore run` measures. Results are filed under their ids.",
    .options = "format",
    .examples = "  bstore devices\n"
                "  bstore devices --format json\n",
    .run = cmd_devices,
};
