/* Chooses the cells of one context that `explain` profiles, and finds how their times changed. What
 * recorded results do not tell, it learns from a brief pairing, which is not stored. */
#pragma once

#include "compare/row.h"
#include "measure/invocation.h"

typedef enum {
    CHOOSE_ALL,     /* every cell that the options select */
    CHOOSE_CHANGED, /* those that changed or, where none did, those that moved most */
    CHOOSE_KNOWN,   /* those that have a known row; nothing is paired */
} CellChoice;

/* A cell that both sides run. */
typedef struct {
    const PlannedCell *sides[SIDE_COUNT];
    const Row *time;  /* the row of its time, or NULL */
    double change;    /* the size of the largest change that could fail a gate, as a logarithm */
    bool has_changed; /* that is past its threshold */
} ChosenCell;

typedef struct {
    GArray *cells;   /* ChosenCell: in the order of the plan with CHOOSE_ALL, else largest first */
    guint left_out;  /* changed cells beyond the limit */
    GPtrArray *runs; /* private: those of the pairing, and its rows */
    GPtrArray *rows;
} ChosenCells;

/* What to choose from. `known` has the Rows of an earlier comparison, which may be none. */
typedef struct {
    Invocation *invocation;
    const RunSpec *spec; /* of the new side, with its `old_side` */
    const GPtrArray *known;
    CellChoice choice;
    guint limit; /* of cells, unless all are chosen */
} ChoiceRequest;

/* The result borrows the spec and the known rows. */
ChosenCells *choose_cells(const ChoiceRequest *request, GError **error);
void chosen_cells_free(ChosenCells *chosen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChosenCells, chosen_cells_free)
