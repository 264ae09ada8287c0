/* Where a process runs: its folder and its variables. */
#pragma once

#include "base/common.h"

typedef struct {
    char *directory;
    GStrv variables; /* its whole environment */
} Place;

Place place_copy(const Place *place);
void place_clear(Place *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Place, place_clear)

void place_set(Place *place, const char *name, const char *value);

/* Each of `assignments` is "NAME=value". */
void place_set_all(Place *place, char *const *assignments);

/* The file that a process there would execute as `name`, or NULL. */
char *place_find_program(const Place *place, const char *name);
