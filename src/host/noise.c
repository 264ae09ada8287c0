#include "host/noise.h"

#include "host/files.h"

#include <string.h>

#define CPU_FOLDER "sys/devices/system/cpu/"

static const double NOTABLE_CPUS = 0.25, NOTABLE_STEAL = 0.01;

static void noise_free(Noise *noise) {
    g_free(noise->finding);
    g_free(noise);
}

GPtrArray *noise_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)noise_free);
}

void noise_add(GPtrArray *found, const char *source, char *finding, const char *remedy) {
    Noise *noise = g_new(Noise, 1);
    *noise = (Noise){.source = source, .finding = finding, .remedy = remedy};
    g_ptr_array_add(found, noise);
}

static char *read_below(const char *root, const char *name) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    return files_read_trimmed(path);
}

/* A file of the kernel's that shows a source of noise, unless it is absent or starts with
 * `quiet_prefix`. */
typedef struct {
    const char *source, *file, *quiet_prefix, *finding, *remedy;
} NoisySetting;

static const NoisySetting NOISY_SETTINGS[] = {
    {.source = "governor",
     .file = CPU_FOLDER "cpu0/cpufreq/scaling_governor",
     .quiet_prefix = "performance",
     .finding = "The CPU's clock follows its load",
     .remedy = "sudo cpupower frequency-set --governor performance"},
    {.source = "boost",
     .file = CPU_FOLDER "cpufreq/boost",
     .quiet_prefix = "0",
     .finding = "The CPU boosts as far as its temperature allows",
     .remedy = "echo 0 | sudo tee /" CPU_FOLDER "cpufreq/boost"},
    {.source = "boost",
     .file = CPU_FOLDER "intel_pstate/no_turbo",
     .quiet_prefix = "1",
     .finding = "The CPU boosts as far as its temperature allows",
     .remedy = "echo 1 | sudo tee /" CPU_FOLDER "intel_pstate/no_turbo"},
    {.source = "smt",
     .file = CPU_FOLDER "smt/active",
     .quiet_prefix = "0",
     .finding = "Hardware threads share each core",
     .remedy = "keep the other threads idle, or: echo off | sudo tee /" CPU_FOLDER "smt/control"},
    {.source = "quota",
     .file = "sys/fs/cgroup/cpu.max",
     .quiet_prefix = "max",
     .finding = "This container is stopped whenever it has used its share of CPU time",
     .remedy = "give it CPUs of its own, as with docker run --cpuset-cpus in place of --cpus"},
};

void noise_of_settings(GPtrArray *found, const char *root) {
    for (const NoisySetting *setting = NOISY_SETTINGS;
         setting < NOISY_SETTINGS + G_N_ELEMENTS(NOISY_SETTINGS); setting++) {
        g_autofree char *value = read_below(root, setting->file);
        if (value && !g_str_has_prefix(value, setting->quiet_prefix))
            noise_add(found, setting->source,
                      g_strdup_printf("%s (%s is %s)", setting->finding,
                                      strrchr(setting->file, '/') + 1, value),
                      setting->remedy);
    }
}

CpuTicks cpu_ticks_read(const char *root) {
    enum { IDLE = 3, WAITING = 4, STOLEN = 7 };
    CpuTicks ticks = {0};
    g_autofree char *text = read_below(root, "proc/stat");
    if (!text || !g_str_has_prefix(text, "cpu "))
        return ticks;
    char *at = text + strlen("cpu ");
    for (int column = 0; column <= STOLEN; column++) {
        double count = g_ascii_strtod(at, &at);
        ticks.total += count;
        if (column == STOLEN)
            ticks.stolen = count;
        else if (column != IDLE && column != WAITING)
            ticks.busy += count;
    }
    for (at = strstr(at, "\ncpu"); at; at = strstr(at + 1, "\ncpu"))
        ticks.cpus++;
    return ticks;
}

void noise_of_load(GPtrArray *found, const CpuTicks *before, const CpuTicks *after) {
    double busy = (after->busy - before->busy) / (after->total - before->total) * after->cpus;
    if (busy >= NOTABLE_CPUS)
        noise_add(found, "load",
                  g_strdup_printf("Other processes keep %.1f of %u CPUs busy", busy, after->cpus),
                  "stop them, or keep them and bstore on different CPUs with taskset");
}

void noise_of_steal(GPtrArray *found, const CpuTicks *before, const CpuTicks *after) {
    double stolen = after->stolen - before->stolen;
    double share = stolen / (stolen + after->busy - before->busy);
    if (share >= NOTABLE_STEAL)
        noise_add(
            found, "steal",
            g_strdup_printf("The hypervisor gave %.0f%% of the time wanted here to other guests",
                            share * 100),
            "use a host with dedicated cores; on this one, rely on `bstore continuous`");
}
