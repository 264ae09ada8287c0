/* Compiles only while libbstore's declarations of ROCm SMI agree with ROCm's. Define HAS_REASONS
 * for ROCm 6 or later. */
#if __has_include(<rocm_smi/rocm_smi.h>)
#include <rocm_smi/rocm_smi.h>

#define HAS_VENDOR_TYPES
typedef rsmi_gpu_metrics_t *SmiMetricsPointer;
#include "lib/rocm_smi_api.h"

#include "same_abi.h"

#define SAME_SMI_FUNCTION(name, parameters) SAME_FUNCTION(name, unsigned, parameters)
SMI_FUNCTIONS(SAME_SMI_FUNCTION)
SAME_CONSTANT(SMI_COMPONENT_DRIVER, RSMI_SW_COMP_DRIVER, (int)SMI_COMPONENT_DRIVER)

#define SAME_FIELD(field)                                                                          \
    _Static_assert(offsetof(SmiMetrics, field) == offsetof(rsmi_gpu_metrics_t, field) &&           \
                       sizeof((SmiMetrics){0}.field) == sizeof((rsmi_gpu_metrics_t){0}.field),     \
                   #field);
SAME_FIELD(current_gfxclk)
SAME_FIELD(current_uclk)
SAME_FIELD(throttle_status)
_Static_assert(sizeof(rsmi_gpu_metrics_t) <= sizeof(SmiMetrics), "room for all of it");
#ifdef HAS_REASONS
SAME_FIELD(indep_throttle_status)
#else
_Static_assert(sizeof(rsmi_gpu_metrics_t) <= offsetof(SmiMetrics, indep_throttle_status),
               "nothing else in the place of the reasons");
#endif
#endif
