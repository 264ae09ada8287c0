/* One cell being measured: what is known of it so far, and how a round becomes its results. */
#pragma once

#include "kinds/executor.h"

typedef struct Job Job;
struct Job {
    const Task *task;
    Pace pace;
    guint rounds, rounds_done;
    bool is_admitted, has_ended;
    double seconds_spent; /* on its rounds */
    double call_seconds;  /* of one call; 0 until measured */
    GPtrArray *throttled; /* the reasons of any of its rounds, interned */
    GHashTable *units;    /* metric -> the unit that it first came in */

    /* The cell whose check holds for this one, which may be itself; NULL when there is none. */
    const Job *judge;
    cJSON *check; /* its own */
    char *fault;  /* why its own check failed */
    char *output; /* what that check printed */
};

Job *job_new(const Task *task);
void job_free(Job *job);

/* Why the job's output counts as wrong, or NULL. */
char *job_fault(const Job *job);

/* Leaves in `round->results` what is to be recorded: the samples, labelled and with the metrics
 * that follow from them, or one result that says why there are none. */
void job_conclude(Job *job, Stages stages, Round *round);
