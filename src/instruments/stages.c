#include "instruments/stages.h"

#include "base/text.h"
#include "model/run_facts.h"

#include <string.h>

#define AGGREGATE "aggregate"

const char *const STAGE_MODES[] = {STAGE_MODE_OFF, AGGREGATE, STAGE_MODE_EXACT, NULL};

static void mark_run(const Instrument *self, Run *run) {
    run_set_stage_mode(run, self->name);
}

static void ask_for_stages(const Instrument *self, ProcessSetup *setup) {
    setup->stage_mode = self->name;
}

/* Timing the stages disturbs everything else, so the round must leave nothing that could be judged.
 * The time of the whole call becomes "stage:MODE", each stage "stage:MODE:NAME", and the other
 * metrics are dropped. */
static void keep_only_stages(const Instrument *self, G_GNUC_UNUSED const ProcessSetup *setup,
                             Round *round) {
    for (guint i = round->results->len; i-- > 0;) {
        Metric *metric = &((Result *)round->results->pdata[i])->metric;
        bool is_whole_call = g_str_equal(metric->name, METRIC_TIME);
        if (!is_whole_call && !g_str_has_prefix(metric->name, METRIC_STAGE)) {
            g_ptr_array_remove_index(round->results, i);
            continue;
        }
        const char *stage = is_whole_call ? NULL : metric->name + strlen(METRIC_STAGE);
        text_replace(&metric->name, g_strjoin(":", "stage", self->name, stage, NULL));
        metric->role = ROLE_DIAGNOSTIC;
    }
}

static const Instrument INSTRUMENTS[] = {
    {
        .name = AGGREGATE,
        .mark_run = mark_run,
        .before_round = ask_for_stages,
        .after_round = keep_only_stages,
    },
    {
        .name = STAGE_MODE_EXACT,
        .mark_run = mark_run,
        .before_round = ask_for_stages,
        .after_round = keep_only_stages,
    },
};

const Instrument *stages_instrument(const char *mode) {
    for (gsize i = 0; i < G_N_ELEMENTS(INSTRUMENTS); i++)
        if (g_str_equal(INSTRUMENTS[i].name, mode))
            return &INSTRUMENTS[i];
    return NULL;
}
