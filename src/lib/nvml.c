#include "lib/nvml.h"

#include "lib/driver.h"

#include <stdio.h>

enum { CLOCK_SM = 1, CLOCK_MEMORY = 2 };

/* NVML's functions, in the order of FUNCTION_NAMES. Each returns 0 on success. The last two are the
 * new name and the old name of the same function. */
static struct {
    int (*init)(void);
    int (*driver_version)(char *text, unsigned size);
    int (*find)(const char *uuid, void **device);
    int (*clock)(void *device, int type, unsigned *megahertz);
    int (*max_clock)(void *device, int type, unsigned *megahertz);
    int (*ecc_mode)(void *device, int *current, int *pending);
    int (*power_limit)(void *device, unsigned *milliwatts);
    int (*utilization)(void *device, unsigned percents[2]); /* cores, then memory */
    int (*parent)(void *partition, void **device);
    int (*event_reasons)(void *device, unsigned long long *bits);
    int (*throttle_reasons)(void *device, unsigned long long *bits);
} nvml;

static const char FUNCTION_NAMES[] =
    "nvmlInit_v2 nvmlSystemGetDriverVersion nvmlDeviceGetHandleByUUID nvmlDeviceGetClockInfo "
    "nvmlDeviceGetMaxClockInfo nvmlDeviceGetEccMode nvmlDeviceGetEnforcedPowerLimit "
    "?nvmlDeviceGetUtilizationRates ?nvmlDeviceGetDeviceHandleFromMigDeviceHandle "
    "?nvmlDeviceGetCurrentClocksEventReasons ?nvmlDeviceGetCurrentClocksThrottleReasons ";

/* Loads and initialises NVML on the first call. Returns whether it can be used. */
static bool ensure_loaded(void) {
    static bool was_tried, is_loaded;
    if (!was_tried)
        is_loaded = bstore_load_optional_library((const char *[]){"libnvidia-ml.so.1", NULL},
                                                 FUNCTION_NAMES, &nvml) &&
                    nvml.init() == 0;
    was_tried = true;
    return is_loaded;
}

void *bstore_nvml_find(const DeviceInfo *info) {
    char uuid[sizeof info->uuid + 4];
    snprintf(uuid, sizeof uuid, "%s-%s", info->is_partition ? "MIG" : "GPU", info->uuid);
    void *handle = NULL;
    if (!ensure_loaded() || nvml.find(uuid, &handle) != 0)
        return NULL;
    /* Clocks and limits are those of the whole card. */
    void *card = NULL;
    if (info->is_partition && nvml.parent && nvml.parent(handle, &card) == 0)
        return card;
    return handle;
}

static double read_hertz(int (*read)(void *, int, unsigned *), void *handle, int type) {
    unsigned megahertz = 0;
    return read(handle, type, &megahertz) == 0 ? megahertz * 1e6 : 0;
}

void bstore_nvml_describe(DeviceInfo *info, char *release, unsigned size) {
    void *handle = bstore_nvml_find(info);
    if (ensure_loaded() && nvml.driver_version(release, size) != 0)
        *release = '\0';
    if (!handle)
        return;
    info->max_core_hz = read_hertz(nvml.max_clock, handle, CLOCK_SM);
    info->max_memory_hz = read_hertz(nvml.max_clock, handle, CLOCK_MEMORY);
    unsigned milliwatts = 0;
    if (nvml.power_limit(handle, &milliwatts) == 0)
        info->power_limit_watts = milliwatts / 1e3;
    unsigned percents[2] = {0};
    if (nvml.utilization && nvml.utilization(handle, percents) == 0)
        info->busy_pct = percents[0];
    int current = 0, pending = 0;
    if (nvml.ecc_mode(handle, &current, &pending) == 0)
        info->ecc = current ? "on" : "off";
}

void bstore_nvml_read_clocks(void *handle, DeviceClocks *clocks) {
    static const ThrottleBits REASONS[] = {
        {.bits = 0x4, .reason = THROTTLE_POWER},
        {.bits = 0x8, .reason = THROTTLE_HARDWARE},
        {.bits = 0x60, .reason = THROTTLE_THERMAL},
        {.bits = 0x80, .reason = THROTTLE_BRAKE},
        {0},
    };
    clocks->core_hz = read_hertz(nvml.clock, handle, CLOCK_SM);
    clocks->memory_hz = read_hertz(nvml.clock, handle, CLOCK_MEMORY);
    int (*read)(void *, unsigned long long *) =
        nvml.event_reasons ? nvml.event_reasons : nvml.throttle_reasons;
    unsigned long long bits = 0;
    if (read && read(handle, &bits) == 0)
        bstore_record_throttling(clocks, bits, REASONS);
}
