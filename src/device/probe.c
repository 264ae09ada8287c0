#include "device/probe.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/units.h"
#include "host/files.h"
#include "host/machine.h"
#include "host/process.h"

#include <math.h>
#include <unistd.h>

/* The time limit is generous, since waking eight cards that are not in persistence mode takes a
 * good part of it. */
static const double DEFAULT_SECONDS = 30;

struct Probe {
    const char *backend;
    Process *process;        /* NULL for the CPU, which has no driver */
    double seconds, started; /* its time limit, and when that began */
};

Probe *probe_start(const char *backend, const ExecEnv *env) {
    const char *limit = g_environ_getenv(env->variables, "BSTORE_PROBE_TIMEOUT");
    double seconds = limit ? units_parse(limit, UNIT_SECONDS) : NAN;
    Probe *probe = g_new0(Probe, 1);
    probe->backend = backend;
    probe->seconds = seconds > 0 ? seconds : DEFAULT_SECONDS;
    probe->started = clock_seconds();
    if (!g_str_equal(backend, BACKEND_CPU)) {
        g_autofree char *folder = files_part_folder(PART_HELPERS);
        g_autofree char *program = g_build_filename(folder, "bstore-probe", NULL);
        probe->process =
            process_start(PROCESS_WORKER, (const char *[]){program, backend, NULL}, env);
    }
    return probe;
}

/* Returns what bstore-probe would reply about the host's processor. */
static cJSON *list_cpu(void) {
    g_autofree char *model = machine_cpu_model();
    cJSON *message = cJSON_CreateObject();
    cJSON *facts = json_append_object(cJSON_AddArrayToObject(message, "devices"));
    json_put_text(facts, "name", model);
    json_put_text(facts, "type", "cpu");
    json_put_number(facts, "memory_bytes", machine_memory_bytes());
    json_put_copy(facts, "largest_buffer_bytes", json_get(facts, "memory_bytes"));
    json_put_flag(facts, "fp64", true);
    json_put_number(facts, "compute_units", (double)sysconf(_SC_NPROCESSORS_ONLN));
    return message;
}

/* Returns the reply of bstore-probe, or NULL after noting in `result` why there is none. */
static cJSON *receive_reply(const Probe *probe, ProbeResult *result) {
    g_autoptr(GString) line = NULL;
    double left = probe->started + probe->seconds - clock_seconds();
    Wait wait = process_receive_line(probe->process, fmax(left, 0), LIMIT_JSON_BYTES, &line);
    g_autofree char *text = line ? g_utf8_make_valid(line->str, -1) : NULL;
    cJSON *message = text ? json_parse_valid(text, "bstore-probe", 1, NULL) : NULL;
    if (message)
        return message;
    process_finish(probe->process, wait == WAIT_CLOSED ? 1 : 0);
    g_autofree char *end = process_describe_end(probe->process);
    result->is_broken = true;
    result->reason =
        wait == WAIT_TIMED_OUT
            ? g_strdup_printf(
                  "its driver did not answer within %g s; BSTORE_PROBE_TIMEOUT allows longer",
                  probe->seconds)
            : g_strdup_printf("asking its driver %s", end);
    return NULL;
}

ProbeResult probe_finish(Probe *probe) {
    ProbeResult result = {.devices = device_array_new()};
    g_autoptr(cJSON) message = probe->process ? receive_reply(probe, &result) : list_cpu();
    int in_sycl = 0;
    EACH_JSON(facts, json_get(message, "devices")) {
        Device *device = device_new(probe->backend, result.devices->len, facts);
        device->sycl_index = json_flag(facts, "outside_sycl") ? -1 : in_sycl++;
        device->start_seconds = probe->process ? json_number(message, "seconds") : 0;
        g_ptr_array_add(result.devices, device);
    }
    if (message && result.devices->len == 0) {
        const char *reason = json_text(message, "reason");
        result.reason = g_strdup(reason ? reason : "its driver lists no device");
    }
    g_clear_pointer(&probe->process, process_free);
    g_free(probe);
    return result;
}

void probe_result_clear(ProbeResult *result) {
    g_clear_pointer(&result->devices, g_ptr_array_unref);
    g_free(result->reason);
}
