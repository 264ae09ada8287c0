/* Carries out a plan: checks, then rounds that go round the suite. */
#pragma once

#include "work/driver.h"

/* How to measure. */
typedef struct {
    bool quick;              /* one sample a cell */
    bool record_unqualified; /* go on timing a cell whose check failed */
    guint rounds;            /* 0 for the default of each kind of benchmark */
    guint repeat;            /* samples a round */
    double budget;           /* seconds a cell */
    Stages stages;
} Protocol;

#define DEFAULT_REPEAT 5
#define DEFAULT_BUDGET 30

/* Is given the results of each round of each cell, and may take them. False stops the run. */
typedef bool RoundSink(GPtrArray *results, void *data);

typedef struct {
    const Station *station;
    const Protocol *protocol;
    const Observer *observer;
    const char *title; /* for progress */
    RoundSink *sink;
    void *sink_data;
} Runner;

/* False when it was interrupted or stopped. */
bool runner_run(const Runner *runner, const Plan *plan);
