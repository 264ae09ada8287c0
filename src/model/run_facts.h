/* Typed access to the facts in a run's provenance that decide what bstore does.
 *
 * Provenance is stored and hashed as one JSON object, whose fields docs/output.md lists. Code that
 * only shows it may read that object. Code that acts on a field goes through this module, which is
 * the one place that knows the field's key and type. */
#pragma once

#include "model/record.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

/* Marks two new runs as the sides of one pairing, which shares its error rate with the pairings of
 * `contexts` contexts in all, this one included.
 *
 * The new side is made to start one microsecond after the old one. The store's queries and the site
 * do not read provenance, and tell the sides apart by that order. */
void run_link_partners(Run *old, Run *new, guint contexts);

/* Whether the run is this side of a pairing. A run that was measured alone is neither side. */
bool run_is_side(const Run *run, Side side);

/* Returns how many contexts shared the error rate with a paired run's own; at least 1. */
guint run_paired_contexts(const Run *run);

/* Two variants of one revision, which `continuous --across` pairs. */
typedef struct {
    const char *axis; /* of which they are values; NULL if they are environments */
    const char *values[SIDE_COUNT];
} Variants;

/* Both sides of such a pairing say what they are. The getter lends the texts, and for any other run
 * returns false. */
void run_set_variants(Run *run, const Variants *variants);
bool run_variants(const Run *run, Variants *variants);

/* The selection is what the command line narrowed a run to, as filter_selection() gives it. The
 * setter takes the object. A run covers a selection if it was of that one, or of the whole
 * suite. */
void run_set_selection(Run *run, cJSON *selection);
bool run_covers_selection(const Run *run, const cJSON *selection);

/* How much of the suite a run set out to measure on its device. An import does not say. */
typedef enum { EXTENT_PART, EXTENT_UNKNOWN, EXTENT_WHOLE } SuiteExtent;
SuiteExtent provenance_suite_extent(const cJSON *provenance);

/* What defined the suite of a run, apart from its commit. Both are digests. */
typedef struct {
    const char *config; /* of the config's file */
    const char *suite;  /* from overlay_suite_digest() */
} SuiteDefinition;

/* A run that does not name its suite, as those of format 1 do not, is compared by its config. */
void run_set_definition(Run *run, const SuiteDefinition *definition);
bool run_has_definition(const Run *run, const SuiteDefinition *definition);

/* The planned devices are the ids of all devices that the run's command set out to measure in the
 * run's environment. `measured` is a set of ids. */
void run_set_planned_devices(Run *run, const char *const *ids);
bool run_planned_devices_are_among(const Run *run, GHashTable *measured);

/* An instrument disturbs timings, so an instrumented run is no substitute for an ordinary one.
 * `stage_mode` is the value of --stages. */
void run_set_stage_mode(Run *run, const char *stage_mode);
bool run_is_instrumented(const Run *run);

/* What a run was asked to record besides the timings. */
typedef struct {
    bool counts, profiles;
} RunExtras;

/* The getter says whether the run was asked for all that is `wanted`. */
void run_set_extras(Run *run, RunExtras extras);
bool run_has_extras(const Run *run, RunExtras wanted);

/* The confidence level of the intervals of the run's results: 0.95, unless the run was imported
 * with another tool's intervals. */
void run_set_confidence(Run *run, double level);
double run_confidence(const Run *run);

/* The command line that measured the run. The getter lends it, and gives NULL where none is
 * known. */
void run_set_command_line(Run *run, const char *command_line);
const char *run_command_line(const Run *run);

/* The branch that the checkout was on, which may be NULL. The getters take the provenance by
 * itself, because histories load it apart from the run. They lend their text, or give NULL. */
void run_set_branch(Run *run, const char *branch);
const char *provenance_branch(const cJSON *provenance);
const char *provenance_host_name(const cJSON *provenance);

/* How many seconds the measuring took. `work` is a digest of what was measured and how, and the
 * getter gives NaN for a run of any other work. */
void run_set_duration(Run *run, const char *work, double seconds);
double provenance_duration(const cJSON *provenance, const char *work);

/* Lends the description of the device that the run measured, or gives NULL. */
const cJSON *run_device_description(const Run *run);

/* The parts of a build that the config declares, and by which a baseline's entry matches a run. */
typedef enum { BUILD_LINES, BUILD_VARIABLES, BUILD_PART_COUNT } BuildPart;

/* Whether the run says how it was built. One imported from another tool does not. */
bool run_describes_build(const Run *run);

/* Lends that part of the build's description, or gives NULL where it is absent or empty. */
const cJSON *run_build_part(const Run *run, BuildPart part);
