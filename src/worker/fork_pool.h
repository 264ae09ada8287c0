/* The fork servers of one program in one run. A fork server is a worker that loads a suite once,
 * and then forks for each round, so that a slow import is not paid for each cell.
 *
 * Forks of one server share its memory layout and its hash seed. To keep the rounds of a cell
 * independent, each server gives a cell at most one round. */
#pragma once

#include "worker/client.h"

typedef struct ForkPool ForkPool;

/* Starts no process yet. It copies `argv` and borrows `env`. A server may take `timeout` seconds to
 * load its suite. */
ForkPool *fork_pool_new(const char *const *argv, const ExecEnv *env, double timeout);
void fork_pool_free(ForkPool *pool);

/* Starts servers unless one is ready to give the cell a round, and returns whether it did.
 * `rounds_left` is the most that the cell is expected to need, this one included. If a server
 * cannot be had, the pool tries no more. */
bool fork_pool_prepare(ForkPool *pool, const Cell *cell, guint rounds_left);

/* Returns a forked worker for the round's cell, with the variables of `env`. Returns NULL if no
 * server is ready for it, and the caller then starts a worker afresh. */
Worker *fork_pool_start(ForkPool *pool, const ExecEnv *env, double timeout, Round *round);
