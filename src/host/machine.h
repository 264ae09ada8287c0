/* Facts about the host's hardware and system. */
#pragma once

#include "base/json.h"

/* Returns the processor's name as the kernel gives it, and never NULL. The caller frees it. */
char *machine_cpu_model(void);

/* Returns the size of the RAM, or the memory limit of this process's cgroup if that is less. */
double machine_memory_bytes(void);

/* Returns the lowest memory limit of a process's cgroups and their ancestors, or INFINITY if they
 * have none. `membership` is the text of /proc/self/cgroup, and `root` is where cgroups are
 * mounted. */
double machine_cgroup_limit(const char *root, const char *membership);

/* Returns a new object for the "host" of a run's provenance: its name, OS, kernel, CPU, affinity,
 * memory, governor and load. */
cJSON *machine_describe(void);
