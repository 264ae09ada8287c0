/* `bstore devices`: lists this host's devices, and says why a back end has none. */
#include "base/common.h"
#include "base/json.h"
#include "base/units.h"
#include "cli/commands/command.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "device/backend.h"
#include "device/device.h"
#include "device/inventory.h"
#include "host/exec_env.h"
#include "project/project.h"

static void print_as_data(const GPtrArray *devices, const GPtrArray *missing_backends,
                          Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "devices");
    EACH(const Device, device, devices)
        cJSON_AddItemToArray(objects, device_to_json(device));
    objects = cJSON_AddArrayToObject(document, "absent");
    EACH(const MissingBackend, missing, missing_backends) {
        cJSON *object = json_append_object(objects);
        json_put_text(object, "backend", missing->backend);
        json_put_text(object, "reason", missing->reason);
    }
    print_data(document, format, "devices",
               "id backend index name type memory_bytes largest_buffer_bytes fp64 driver uuid pci");
}

static void print_as_table(const GPtrArray *devices, const GPtrArray *missing_backends,
                           Format format) {
    g_autoptr(Report) report = report_new(format);
    report_table(report, "index|id|name|>memory|>largest buffer|fp64|driver|PCI");
    EACH(const Device, device, devices) {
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
    EACH(const MissingBackend, missing, missing_backends)
        report_line(report, "Absent, %s: %s", missing->backend, missing->reason);
    report_print(report);
}

static int cmd_devices(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project)
        return EXIT_CANNOT;

    g_auto(ExecEnv) here = {.directory = g_get_current_dir(), .variables = g_get_environ()};
    g_autoptr(Inventory) inventory =
        inventory_discover(backend_names(), &here, project->config->pool_devices, error);
    if (!inventory)
        return EXIT_CANNOT;

    if (format_is_data(options->format))
        print_as_data(inventory->devices, inventory->missing_backends, options->format);
    else
        print_as_table(inventory->devices, inventory->missing_backends, options->format);
    return EXIT_SUCCESS;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .summary = "list this host's devices, and why a back end has none",
    .description =
        "Lists the devices that `bstore run` measures. Results are filed under their ids. It\n"
        "heeds CUDA_VISIBLE_DEVICES, ZE_AFFINITY_MASK and ONEAPI_DEVICE_SELECTOR.",
    .options = "format config",
    .examples = "  bstore devices\n"
                "  CUDA_VISIBLE_DEVICES=1 bstore devices --format json\n",
    .run = cmd_devices,
};
