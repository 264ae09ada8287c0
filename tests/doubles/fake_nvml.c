/* A double of libnvidia-ml.so.1, as an older driver has it: without the new name for throttle
 * reasons. FAKE_NVML_REASONS gives those bits, FAKE_NVML_DRIVER the driver's release, and
 * FAKE_NVML_BUSY the utilization. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6 };

static unsigned long long reasons(void) {
    const char *bits = getenv("FAKE_NVML_REASONS");
    return bits ? strtoull(bits, NULL, 0) : 0x1; /* idle, which is no throttling */
}

int nvmlInit_v2(void) {
    return 0;
}

int nvmlSystemGetDriverVersion(char *text, unsigned size) {
    const char *release = getenv("FAKE_NVML_DRIVER");
    snprintf(text, size, "%s", release ? release : "570.1");
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, const void **device) {
    *device = "a card";
    return strlen(uuid) == 40 && strncmp(uuid, "GPU-", 4) == 0 ? 0 : NOT_FOUND;
}

int nvmlDeviceGetMaxClockInfo(void *device, int type, unsigned *megahertz) {
    *megahertz = type == 1 ? 1980 : 2619;
    return 0;
}

int nvmlDeviceGetClockInfo(void *device, int type, unsigned *megahertz) {
    *megahertz = type != 1 ? 2619 : reasons() > 1 ? 900 : 1980;
    return 0;
}

int nvmlDeviceGetEccMode(void *device, int *current, int *pending) {
    return NOT_SUPPORTED;
}
int nvmlDeviceGetEnforcedPowerLimit(void *device, unsigned *milliwatts) {
    *milliwatts = 700000;
    return 0;
}
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *bits) {
    *bits = reasons();
    return 0;
}

int nvmlDeviceGetUtilizationRates(void *device, unsigned percents[2]) {
    const char *busy = getenv("FAKE_NVML_BUSY");
    percents[0] = busy ? (unsigned)strtoul(busy, NULL, 10) : 0;
    percents[1] = 0;
    return 0;
}
