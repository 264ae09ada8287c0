/* How to measure: the settings of the command line, and the defaults for those that it leaves out.
 */
#pragma once

#include "kinds/executor.h"
#include "model/run_facts.h"

#define DEFAULT_BUDGET 30

/* SAMPLING_MODE_NAMES has the values of --sampling, and then NULL. */
typedef enum { SAMPLE_UNDISTURBED, SAMPLE_PLAIN } SamplingMode;
extern const char *const SAMPLING_MODE_NAMES[];

typedef struct {
    bool quick;              /* take one sample of each cell, and record nothing */
    bool is_unrecorded;      /* measure in full, but record nothing */
    bool check_all;          /* check the output at each size, and not only at the smallest */
    bool record_unqualified; /* go on timing a cell whose check failed */
    guint rounds;            /* of each cell that is not paired; 0 for its executor's default */
    guint pairs;   /* the most for a cell, where two builds are paired; 0 for the default */
    guint repeat;  /* samples in a round; 0 for the default */
    double budget; /* seconds for each cell */
    SamplingMode sampling;
    double max_wait; /* the seconds of a run for extra rounds; 0 to keep within twice its time */
    const Instrument *instrument; /* which wraps each round, or NULL */
    RunExtras extras;             /* the config may ask for counts too */
    const Profiler *profiler;     /* NULL for the best that works */
} MeasureSettings;

/* Returns how many rounds a cell is to have, or `default_rounds` where the settings leave it open.
 */
guint settings_rounds(const MeasureSettings *settings, guint default_rounds);

/* Returns how to sample a cell of one build that is to have so many rounds. */
SamplingPlan settings_single_sampling(const MeasureSettings *settings, guint rounds);

/* Likewise, for a cell whose rounds are forks. */
SamplingPlan settings_forked_sampling(const MeasureSettings *settings, guint rounds);

/* Returns how to sample each side of a cell that is measured in pairs. */
SamplingPlan settings_paired_sampling(const MeasureSettings *settings);
