/* `bstore devices`: lists this host's devices, says why a back end has none, and measures their
 * peaks. */
#include "cli/commands/command.h"
#include "cli/output/print_devices.h"
#include "device/backend.h"
#include "device/inventory.h"
#include "host/interrupt.h"

/* Returns the recorded peaks of each device. Without a store, there are none. */
static DevicePeaks *find_peaks(Project *project, const Options *options, const GPtrArray *devices) {
    g_autofree char *machine = project_machine(project, options->selection.filter.machine);
    DevicePeaks *peaks = g_new0(DevicePeaks, devices->len);
    bool has_store = project_open_store(project, STORE_READ, NULL);
    for (guint i = 0; has_store && i < devices->len; i++) {
        const Context context = {.machine = machine, .device = ((Device *)devices->pdata[i])->id};
        store_find_peaks(project->store, &context, &peaks[i], NULL);
    }
    return peaks;
}

static int status_of_measuring(const GPtrArray *all) {
    EACH(const MeasuredPeaks, measured, all)
        if (measured->has_failure)
            return EXIT_BROKEN;
    return EXIT_SUCCESS;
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
    GStrv patterns = options->selection.filter.devices;
    g_autoptr(GPtrArray) devices = patterns ? inventory_choose(inventory, patterns, error)
                                            : g_ptr_array_ref(inventory->devices);
    if (!devices)
        return EXIT_CANNOT;

    g_autoptr(GPtrArray) measured = NULL;
    if (options->measure) {
        interrupt_catch();
        const MeasureRequest request = options_request(options);
        measured = measure_peaks(project, &request, error);
        if (!measured)
            return EXIT_CANNOT;
    }
    g_autofree DevicePeaks *peaks = find_peaks(project, options, devices);
    const DeviceListing listing = {.devices = devices,
                                   .missing_backends = inventory->missing_backends,
                                   .peaks = peaks,
                                   .measured = measured};
    print_devices(&listing, options->format);
    return measured ? status_of_measuring(measured) : EXIT_SUCCESS;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .summary = "list this host's devices, and measure their peak rates",
    .description =
        "Lists the devices that `bstore run` measures, and why a back end has none. Results are\n"
        "filed under their ids. It heeds CUDA_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES,\n"
        "ROCR_VISIBLE_DEVICES, ZE_AFFINITY_MASK and ONEAPI_DEVICE_SELECTOR. --measure records the\n"
        "bandwidth and arithmetic rate that each attains, of which results then show their share.\n"
        "It needs make, a C compiler, and the compiler of each GPU's kernels.",
    .options = "measure machine device memory-fraction format config store",
    .examples = "  bstore devices\n"
                "  bstore devices --measure --machine host-gpu\n"
                "  CUDA_VISIBLE_DEVICES=1 bstore devices --format json\n",
    .run = cmd_devices,
};
