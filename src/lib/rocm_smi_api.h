/* Declares the part of ROCm SMI that libbstore calls, so that it builds without ROCm.
 * tests/doubles/rocm_smi_abi.c checks these declarations against the real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The start of rsmi_gpu_metrics_t, which has only grown since ROCm 4, with room for all the rest. A
 * field that the card does not report is 0 or has all bits set. */
typedef struct {
    uint8_t before_clocks[54];
    uint16_t current_gfxclk; /* in megahertz, as the other clocks are */
    uint16_t current_socclk;
    uint16_t current_uclk;
    uint16_t other_clocks[4];
    uint32_t throttle_status; /* its bits differ from one model to the next */
    uint8_t before_reasons[40];
    uint64_t indep_throttle_status; /* the same for all models; ROCm 5 has no such field */
    uint8_t rest[16384];
} SmiMetrics;

#ifndef HAS_VENDOR_TYPES
typedef SmiMetrics *SmiMetricsPointer;
#endif

/* Each returns 0 on success. */
#define SMI_FUNCTIONS(X)                                                                           \
    X(rsmi_init, (uint64_t))                                                                       \
    X(rsmi_num_monitor_devices, (uint32_t *))                                                      \
    X(rsmi_version_str_get, (unsigned, char *, uint32_t))                                          \
    X(rsmi_dev_pci_id_get, (uint32_t, uint64_t *))                                                 \
    X(rsmi_dev_power_cap_get, (uint32_t, uint32_t, uint64_t *))                                    \
    X(rsmi_dev_busy_percent_get, (uint32_t, uint32_t *))                                           \
    X(rsmi_dev_gpu_metrics_info_get, (uint32_t, SmiMetricsPointer))

enum { SMI_COMPONENT_DRIVER = 0 };
