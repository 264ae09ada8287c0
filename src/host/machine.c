#include "host/machine.h"

#include "host/files.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Returns the value of the first "key: value" line with this key, or NULL. It reads no further,
 * because on a large host the kernel takes long to write all of /proc/cpuinfo. */
static char *proc_field(const char *path, const char *key) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    g_autofree char *line = NULL;
    size_t size = 0;
    char *value = NULL;
    while (!value && getline(&line, &size, file) > 0) {
        g_auto(GStrv) halves = g_strsplit(line, ":", 2);
        if (halves[1] && g_str_equal(g_strstrip(halves[0]), key))
            value = g_strdup(g_strstrip(halves[1]));
    }
    fclose(file);
    return value;
}

char *machine_cpu_model(void) {
    char *model = proc_field("/proc/cpuinfo", "model name");
    if (!model)
        model = proc_field("/proc/cpuinfo", "cpu"); /* POWER */
    if (model)
        return model;

    /* Arm gives the numbers of maker and part instead of a name. */
    struct utsname system;
    uname(&system);
    g_autofree char *maker = proc_field("/proc/cpuinfo", "CPU implementer");
    g_autofree char *part = proc_field("/proc/cpuinfo", "CPU part");
    return g_strjoin(" ", system.machine, maker, part, NULL);
}

/* Returns the lowest number in the files called `name` of a cgroup and its ancestors. */
static double least_limit_above(const char *mount, const char *group, const char *name) {
    double least = INFINITY;
    g_autofree char *folder = g_strdup(group);
    for (char *slash = folder + strlen(folder); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        g_autofree char *path = g_build_filename(mount, folder, name, NULL);
        g_autofree char *limit = files_read_trimmed(path);
        if (limit && g_ascii_isdigit(*limit))
            least = fmin(least, g_ascii_strtod(limit, NULL));
    }
    return least;
}

double machine_cgroup_limit(const char *root, const char *membership) {
    g_autofree char *version1 = g_build_filename(root, "memory", NULL);
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* id, controllers, group */
        if (g_strv_length(fields) < 3)
            continue;
        if (!*fields[1])
            least = fmin(least, least_limit_above(root, fields[2], "memory.max"));
        else if (strstr(fields[1], "memory"))
            least = fmin(least, least_limit_above(version1, fields[2], "memory.limit_in_bytes"));
    }
    return least;
}

double machine_memory_bytes(void) {
    double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    g_autofree char *membership = files_read_trimmed("/proc/self/cgroup");
    return fmin(ram, machine_cgroup_limit("/sys/fs/cgroup", membership ? membership : ""));
}

cJSON *machine_describe(void) {
    struct utsname system;
    uname(&system);
    double load = NAN;
    getloadavg(&load, 1);
    g_autofree char *os = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    g_autofree char *cpu = machine_cpu_model();
    g_autofree char *affinity = proc_field("/proc/self/status", "Cpus_allowed_list");
    g_autofree char *policy = g_strdup_printf(
        "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor", MAX(sched_getcpu(), 0));
    g_autofree char *governor = files_read_trimmed(policy);

    cJSON *host = cJSON_CreateObject();
    json_put_text(host, "name", g_get_host_name());
    json_put_text(host, "os", os);
    json_put_text(host, "kernel", system.release);
    json_put_text(host, "architecture", system.machine);
    json_put_text(host, "cpu", cpu);
    json_put_number(host, "cpus", (double)sysconf(_SC_NPROCESSORS_ONLN));
    json_put_text(host, "affinity", affinity);
    json_put_number(host, "memory_bytes", machine_memory_bytes());
    json_put_text(host, "governor", governor);
    json_put_number(host, "load", load);
    return host;
}
