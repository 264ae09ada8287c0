/* A double of librocm_smi64.so.1. It lists the cards at buses 2 and 1, in that order, whatever the
 * masks say. FAKE_SMI_REASONS gives the reasons for throttling of the one at bus 1. With
 * FAKE_SMI_OLD it only says that there is one, as ROCm 5 does. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bus_of(uint32_t index) {
    return 2 - index;
}

unsigned rsmi_init(uint64_t flags) {
    return 0;
}

unsigned rsmi_num_monitor_devices(uint32_t *count) {
    *count = 2;
    return 0;
}

unsigned rsmi_version_str_get(unsigned component, char *text, uint32_t size) {
    snprintf(text, size, "6.10.5");
    return 0;
}

unsigned rsmi_dev_pci_id_get(uint32_t index, uint64_t *id) {
    *id = (uint64_t)0xf00d << 32 | bus_of(index) << 8;
    return 0;
}

unsigned rsmi_dev_power_cap_get(uint32_t index, uint32_t sensor, uint64_t *microwatts) {
    *microwatts = 750000000;
    return 0;
}

unsigned rsmi_dev_busy_percent_get(uint32_t index, uint32_t *percent) {
    *percent = 0;
    return 0;
}

/* The offsets are those of rsmi_gpu_metrics_t. */
unsigned rsmi_dev_gpu_metrics_info_get(uint32_t index, char *metrics) {
    const char *text = bus_of(index) == 1 ? getenv("FAKE_SMI_REASONS") : NULL;
    uint64_t reasons = text ? strtoull(text, NULL, 0) : 0;
    memcpy(metrics + 54, &(uint16_t){(uint16_t)(1000 * bus_of(index))}, 2);
    memcpy(metrics + 58, &(uint16_t){1300}, 2);
    memcpy(metrics + 68, &(uint32_t){reasons != 0}, 4);
    if (!getenv("FAKE_SMI_OLD"))
        memcpy(metrics + 112, &reasons, 8);
    return 0;
}
