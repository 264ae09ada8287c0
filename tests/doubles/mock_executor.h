/* A project whose benchmarks are scripted, for unit tests of the code above the executors.
 *
 * The mock is a kind of benchmark with an Executor like any other, but it starts no process. It
 * also replaces base/clock.c: time passes only by the scripted length of each call. The schedulers,
 * the stopping rule, the store and the comparison are the real ones. */
#pragma once

#include "compare/gate.h"
#include "measure/schedule_paired.h"

typedef struct {
    /* The benchmark as a config would declare it. By default it is "b", with a single cell. */
    const char *declaration;

    /* Gives the seconds of one call. NaN makes the process crash. */
    double (*call_seconds)(const char *revision, const Cell *cell);

    /* Gives the outcome of a check. Where it is NULL, the benchmark has no check. */
    bool (*is_correct)(const char *revision, const Cell *cell);

    /* A process crashes while another is alive, as one that needs a port to itself would. */
    bool needs_machine_alone;

    /* A budget of 0 stands for the default. */
    MeasureSettings settings;
} MockScript;

typedef struct {
    MockScript script;
    Project *project; /* in a temporary folder, with its store open */
    /* A word for each process, in order and each after a space: "REVISION:CELL" for a round,
     * "check:CELL" for a check, and "OLD+NEW:CELL", in the order started, for a pair of rounds.
     * CELL is the cell's value on its first axis. */
    GString *log;
    char *last_command; /* that a real executor would have started, with spaces between its words */
} MockProject;

/* Only one may exist at a time. */
MockProject *mock_project_new(const MockScript *script);
void mock_project_free(MockProject *mock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MockProject, mock_project_free)

/* Measures and records a revision, as `bstore run` does. Returns the run, with its results. */
Run *mock_run(MockProject *mock, const char *revision);

/* Measures two revisions in pairs, and records both. */
void mock_pair(MockProject *mock, const char *old, const char *new, StopCondition condition);

/* Compares two recorded revisions. It gives NULL where either has no results. */
Comparison *mock_compare(MockProject *mock, const char *old, const char *new);

/* Whether a cell has this value on its first axis. */
bool cell_is(const Cell *cell, const char *value);

/* An observer that drops all messages. */
extern const Observer SILENT_OBSERVER;
