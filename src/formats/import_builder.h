/* What an importer makes of one file. It names cells as it meets them, and the haul gathers those
 * into benchmarks. The first trouble is kept until the end, so an importer checks for none. */
#pragma once

#include "model/commit.h"
#include "model/note.h"

typedef struct {
    /* What the file does not tell is NULL, or 0. A device is a back end, a colon, and the model as
     * the file spells it. Only the runs of a receipt have ids. */
    GPtrArray *runs;
    GPtrArray *commits; /* Commit */
    GPtrArray *notes;   /* Note */
    const char *path, *format;
    GHashTable *cells_by_run, *runs_by_key; /* private */
    GError *failure;
    char *remark;
    char *reading; /* how its columns were understood, where that is a guess */
} ImportBuilder;

ImportBuilder *import_builder_new(const char *path, const char *format);
void import_builder_free(ImportBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportBuilder, import_builder_free)

/* Returns false. `line` is 0 where the trouble has none. */
bool import_fail(ImportBuilder *builder, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Something that its user should know, in words that hold for other files too. */
void import_remark(ImportBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Lends a new run, whose provenance names the format. */
Run *import_add_run(ImportBuilder *builder);

/* Lends the run that was first asked for with this key. `*is_new`, which may be NULL, says whether
 * that is now. */
Run *import_run(ImportBuilder *builder, const char *key, bool *is_new);

/* Files the run under a commit that the file names, with what else it tells of that. */
void import_set_commit(ImportBuilder *builder, Run *run, const char *hash, gint64 date,
                       const char *subject);

/* One cell of a run from import_run(). After a failure it is NULL, which the functions below
 * accept.
 */
typedef struct ImportCell ImportCell;
ImportCell *import_cell(ImportBuilder *builder, Run *run, int line, const char *benchmark,
                        const cJSON *params);

typedef struct {
    const char *name;
    const char *unit;      /* as the file spells it */
    bool is_higher_better; /* as a rate is anyway */
    bool is_diagnostic;
} Quantity;

/* One more repetition. A metric that has no finite value gets a status. */
void import_cell_add(ImportCell *cell, const Quantity *quantity, double value);

/* For a file that has only the median or mean of `count` repetitions. `deviation` may be NaN. */
void import_cell_summarise(ImportCell *cell, const Quantity *quantity, double value,
                           double deviation, double count);

/* The cell has this status in place of any values. */
void import_cell_end(ImportCell *cell, Status status, const char *reason);
bool import_cell_has_ended(const ImportCell *cell);

/* Gives the runs their results. A haul without any is refused. */
bool import_builder_close(ImportBuilder *builder, GError **error);

/* Gives a result the status of a value that is not finite. */
void result_refuse_value(Result *result, double value);

/* Microseconds since 1970, or 0. A time without a zone is taken as UTC. */
gint64 time_from_text(const char *text);
gint64 time_from_milliseconds(double milliseconds);
