#include "instruments/profiler_table.h"

#include "instruments/profiler_counters.h"

extern const Profiler CALLGRIND_PROFILER, PERF_PROFILER, PY_SPY_PROFILER, CPROFILE_PROFILER;

static const Profiler *const PROFILERS[] = {&CALLGRIND_PROFILER, &PERF_PROFILER, &PY_SPY_PROFILER,
                                            &CPROFILE_PROFILER};

/* A longer call would take Callgrind over ten seconds. */
static const double MAX_SIMULATED_SECONDS = 0.1;

const char *const *profiler_names(void) {
    static const char *names[G_N_ELEMENTS(PROFILERS) + 1];
    for (gsize i = 0; i < G_N_ELEMENTS(PROFILERS); i++)
        names[i] = PROFILERS[i]->name;
    return names;
}

const Profiler *profiler_find(const char *name) {
    for (gsize i = 0; i < G_N_ELEMENTS(PROFILERS); i++)
        if (g_ascii_strcasecmp(PROFILERS[i]->name, name) == 0)
            return PROFILERS[i];
    return NULL;
}

GPtrArray *profilers_for(bool is_python, double call_seconds) {
    GPtrArray *chosen = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(PROFILERS); i++) {
        bool goes_first = PROFILERS[i] == &PERF_PROFILER && call_seconds > MAX_SIMULATED_SECONDS;
        if (PROFILERS[i]->is_for_python == is_python)
            g_ptr_array_insert(chosen, goes_first ? 0 : -1, (void *)PROFILERS[i]);
    }
    return chosen;
}

const Profiler *counter_for(LoopBounds bounds) {
    bool has_counters = bounds != LOOP_OF_GOOGLE_BENCHMARK && counters_are_available();
    return has_counters ? &COUNTERS_PROFILER : &CALLGRIND_PROFILER;
}
