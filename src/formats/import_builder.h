/* Collects what an importer reads from one file into runs.
 *
 * The importer names a run and a cell for each value, in whatever order the file has them. Closing
 * the builder groups the cells into benchmarks and summarises the results. The builder keeps the
 * first failure until then, so an importer need not check for failures as it goes. */
#pragma once

#include "model/commit.h"
#include "model/note.h"

/* The content of one file. The builder owns all of it, except `path` and `format`. */
typedef struct ImportBuilder {
    /* In these runs, whatever the file does not say is NULL or 0. A device is a back end, a colon,
     * and the model as the file spells it. Only runs from receipts have ids. */
    GPtrArray *runs;
    GPtrArray *commits; /* Commit */
    GPtrArray *notes;   /* Note */
    const char *path, *format;
    GHashTable *cells_by_run, *runs_by_key; /* private */
    GError *failure;                        /* the first failure, or NULL */
    char *first_omission;                   /* why the first entry or value was left out, or NULL */
    GPtrArray *remarks;                     /* warnings for the user */
    char *column_guess; /* how a table's columns were understood, where that is a guess; or NULL */
} ImportBuilder;

/* Returns an empty builder for the file at `path`. Both texts must outlive it. */
ImportBuilder *import_builder_new(const char *path, const char *format);

/* Frees the builder, with the runs, commits and notes that it still has. */
void import_builder_free(ImportBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportBuilder, import_builder_free)

/* Records that the file cannot be imported, unless a failure is recorded already. The message gets
 * the path and `line` in front; `line` is 0 for the file as a whole. Returns false. */
bool import_fail(ImportBuilder *builder, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a warning. Equal warnings of several files are shown once, so the text should not name the
 * file. */
void import_remark(ImportBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Warns that an entry or value of the file is left out, and why. If the file then gives no result,
 * the first such cause is its failure. */
void import_omit(ImportBuilder *builder, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a run whose provenance names the format, and lends it. The importer adds finished results to
 * it with run_add(). For use with import_cell(), call import_run() instead. */
Run *import_add_run(ImportBuilder *builder);

/* Lends the run for `key`, which is any text that tells the file's runs apart. The first call with
 * a key adds the run. `*is_new` says whether this call did, and `is_new` may be NULL. */
Run *import_run(ImportBuilder *builder, const char *key, bool *is_new);

/* Sets the run's commit, unless `hash` is NULL or empty. If `date`, in microseconds since 1970, is
 * not 0, it also adds a placeholder for the commit. `subject` may be NULL. */
void import_set_commit(ImportBuilder *builder, Run *run, const char *hash, gint64 date,
                       const char *subject);

/* Records the version of the interpreter or virtual machine that ran the benchmarks. `version` may
 * be NULL. */
void import_set_interpreter(Run *run, const char *name, const char *version);

/* Sets the run's device to the CPU of this model, unless that is NULL or empty. */
void import_set_cpu(Run *run, const char *model);

/* The values that have been collected for one cell of one run. Every function that takes one
 * accepts NULL, and then does nothing. */
typedef struct ImportCell ImportCell;

/* Lends the cell with this benchmark name and these `params`, an object with a value for each axis.
 * The first call for a cell adds it to `run`, which is from import_run(). `line` is for messages.
 * Returns NULL if the name or an axis is unusable, or the builder has failed. */
ImportCell *import_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                        const cJSON *params);

/* The axis that numbers the second and later benchmarks of one name. */
#define DUPLICATE_AXIS "duplicate"

/* Like import_cell(), for an entry that holds all that the file has of `metric` for its benchmark.
 * A later entry with the same name and axes is then another benchmark, and gets a cell of its own.
 */
ImportCell *import_distinct_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                                 const cJSON *params, const char *metric);

/* Which values a file says are better. */
typedef enum { DIRECTION_UNSTATED, DIRECTION_LOWER, DIRECTION_HIGHER } Direction;

/* Reads "higher" or "lower". Any other text, and NULL, states no direction. */
Direction direction_from_text(const char *text);

/* A stated direction wins. Otherwise higher is better for a rate, which the unit shows, or the
 * metric's name if it has no unit. */
Better better_of(Direction stated, const char *name, const char *unit);

/* A metric as a file has it. The builder converts its values to the stored unit. */
typedef struct {
    const char *name;
    const char *unit; /* as the file spells it */
    Direction direction;
    bool is_diagnostic;
} Quantity;

/* Returns the quantity of a number that a benchmark reported under a name of its own. Most only
 * describe the problem, so it is diagnostic unless the name is that of a rate. A name that bstore
 * gives to a measurement gets "counter_" in front. */
Quantity quantity_of_counter(const char *name);

/* Adds the value of one repetition. Values that are not finite are left out, and a metric that has
 * no others gets a status from result_refuse_value(). */
void import_cell_add(ImportCell *cell, const Quantity *quantity, double value);

/* Adds each number of a JSON array in that way. */
void import_cell_add_all(ImportCell *cell, const Quantity *quantity, const cJSON *values);

/* Adds a JSON array that has such an array for each process. Each process is a round. */
void import_cell_add_processes(ImportCell *cell, const Quantity *quantity, const cJSON *processes);

/* Marks a metric as skipped, since the file's value of it cannot be trusted. */
void import_cell_skip(ImportCell *cell, const Quantity *quantity, const char *reason);

/* Sets a metric's value, for a file that has only the median or mean of `count` repetitions.
 * `deviation` is their standard deviation, or NaN. */
void import_cell_summarise(ImportCell *cell, const Quantity *quantity, double value,
                           double deviation, double count);

/* Gives the cell this status, and discards its earlier and later values. Only the first call
 * counts. `reason` may be NULL. */
void import_cell_end(ImportCell *cell, Status status, const char *reason);

/* Whether import_cell_end() was called for the cell. */
bool import_cell_has_ended(const ImportCell *cell);

/* Gives the runs their results, and drops imported runs that have none. Returns false with the
 * recorded failure, or if the file gave neither a run nor a note. */
bool import_builder_close(ImportBuilder *builder, GError **error);

/* Marks a result whose value is not finite: as skipped for NaN, and as failed for an infinity. */
void result_refuse_value(Result *result, double value);

/* Converts an ISO 8601 date or time to microseconds since 1970. A time without a zone is taken as
 * UTC. Returns 0 if the text is NULL or malformed. */
gint64 time_from_text(const char *text);

/* Converts milliseconds since 1970 to microseconds. Returns 0 for NaN or an implausible time. */
gint64 time_from_milliseconds(double milliseconds);
