/* Facts about the host. */
#pragma once

#include "base/json.h"

char *machine_cpu_model(void);

/* RAM, or the limit of this process's cgroup when that is less. */
double machine_memory_bytes(void);

/* The least memory limit on the cgroups that `membership`, the text of /proc/self/cgroup, names
 * under `root`, or on their ancestors. Infinite when there is none. */
double machine_cgroup_limit(const char *root, const char *membership);

/* Name, OS, kernel, CPU, affinity, memory, governor and load, as provenance. */
cJSON *machine_describe(void);
