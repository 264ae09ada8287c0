#include "lib/rocm_smi.h"

#include "lib/driver.h"
#include "lib/rocm_smi_api.h"

#include <stdio.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration.
#define SMI_FIELD(name, parameters) unsigned(*name) parameters;
static struct { SMI_FUNCTIONS(SMI_FIELD) } smi;

/* Loads and initialises the library on the first call. Returns whether it can be used. */
static bool ensure_loaded(void) {
    static const char *const FILES[] = {"librocm_smi64.so.1",
                                        "librocm_smi64.so.7",
                                        "librocm_smi64.so.6",
                                        "librocm_smi64.so.5",
                                        "/opt/rocm/lib/librocm_smi64.so",
                                        NULL};
    static bool was_tried, is_loaded;
    if (!was_tried)
        is_loaded = bstore_load_optional_library(FILES, SMI_FUNCTIONS(SYMBOL_NAME), &smi) &&
                    smi.rsmi_init(0) == 0;
    was_tried = true;
    return is_loaded;
}

/* The partitions of a card differ in the function of their addresses, and share its clocks. The
 * addresses are therefore compared only up to that. */
int bstore_rocm_smi_find(const DeviceInfo *info) {
    uint32_t count = 0;
    if (!ensure_loaded() || smi.rsmi_num_monitor_devices(&count) != 0)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t id = 0;
        if (smi.rsmi_dev_pci_id_get(i, &id) != 0)
            continue;
        char card[sizeof info->pci];
        snprintf(card, sizeof card, "%04x:%02x:%02x.", (unsigned)(id >> 32),
                 (unsigned)(id >> 8 & 0xff), (unsigned)(id >> 3 & 0x1f));
        if (strncmp(card, info->pci, strlen(card)) == 0)
            return (int)i;
    }
    return -1;
}

void bstore_rocm_smi_describe(DeviceInfo *info, char *release, unsigned size) {
    int index = bstore_rocm_smi_find(info);
    if (index < 0)
        return;
    if (smi.rsmi_version_str_get(SMI_COMPONENT_DRIVER, release, size) != 0)
        *release = '\0';
    uint64_t microwatts = 0;
    if (smi.rsmi_dev_power_cap_get((uint32_t)index, 0, &microwatts) == 0)
        info->power_limit_watts = (double)microwatts / 1e6;
    uint32_t percent = 0;
    if (smi.rsmi_dev_busy_percent_get((uint32_t)index, &percent) == 0)
        info->busy_pct = percent;
}

static double hertz_of(uint16_t megahertz) {
    return megahertz == UINT16_MAX ? 0 : megahertz * 1e6;
}

void bstore_rocm_smi_read_clocks(int index, DeviceClocks *clocks) {
    /* The kernel's driver has 16 bits for each of: power, current, temperature and the rest. */
    static const ThrottleBits REASONS[] = {
        {.bits = 0x00000000ffffffff, .reason = THROTTLE_POWER},
        {.bits = 0x0000ffff00000000, .reason = THROTTLE_THERMAL},
        {.bits = 0xffff000000000000, .reason = THROTTLE_HARDWARE},
        {0},
    };
    SmiMetrics metrics = {.indep_throttle_status = UINT64_MAX};
    if (smi.rsmi_dev_gpu_metrics_info_get((uint32_t)index, &metrics) != 0)
        return;
    clocks->core_hz = hertz_of(metrics.current_gfxclk);
    clocks->memory_hz = hertz_of(metrics.current_uclk);
    if (metrics.indep_throttle_status != UINT64_MAX)
        bstore_record_throttling(clocks, metrics.indep_throttle_status, REASONS);
    else if (metrics.throttle_status != 0 && metrics.throttle_status != UINT32_MAX)
        clocks->throttled[THROTTLE_HARDWARE] = true;
}
