/* One build's way through its plan: each cell is admitted, and then gives round after round. */
#pragma once

#include "measure/cell_run.h"
#include "measure/run_writer.h"

/* However slow a cell is. */
enum { LEAST_ROUNDS = 3 };

typedef struct {
    const Job *judge;   /* the latest whose check came to a conclusion */
    const Job *largest; /* of those measured */
} Group;

typedef struct {
    Recording *recording;
    const Protocol *protocol;
    GPtrArray *jobs; /* Job, for each task */
    Group *groups;
} Lane;

Lane lane_new(Recording *recording);
void lane_clear(Lane *lane);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lane, lane_clear)

/* These return false when the run was interrupted. */

/* Takes the job's next round by itself, after admitting it if need be. */
bool lane_advance(Lane *lane, Job *job);

/* Only admits it: its skip or failed check is recorded, and ends it. */
bool lane_admit(Lane *lane, Job *job);

/* For a round that the caller takes itself, at lane_turn(): counts it and records it. */
bool lane_record(Lane *lane, Job *job, Round *round, double seconds);

Turn lane_turn(const Lane *lane, const Job *job);
void turn_clear(Turn *turn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turn, turn_clear)
