/* Decides what a site may say, with `publish --redact` or without it.
 *
 * The writers get from here every value that might name a host, a path or a command, and do not ask
 * whether redaction is on. While it is off, these functions give the value as it is. While it is
 * on, a field of provenance or details passes only if it is listed, so that a new field is private
 * until someone decides otherwise.
 *
 * The one exception is the sentences of provenance changes, which are worded while the history is
 * loaded; see history_load().
 *
 * No function changes its arguments, and threads may call them at once. */
#pragma once

#include "base/json.h"
#include "history/timeline.h"
#include "model/record.h"
#include "store/scan.h"

typedef struct Redaction Redaction;

/* Returns the policy for the site of a timeline. */
Redaction *redaction_new(const Timeline *timeline, bool is_on);
void redaction_free(Redaction *redaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redaction, redaction_free)

/* Lends the names under which to publish one of the timeline's contexts. Redaction numbers the
 * machines that may be named after their hosts, and the environments that asv has named after the
 * path of an interpreter. */
const Context *redaction_context(const Redaction *redaction, guint context);

/* Returns the words that say where a run failed to build. The caller frees them. */
char *redaction_build_location(const Redaction *redaction, const Run *run);

/* Lends the reason to publish for a result's status, which is NULL if there is none. */
const char *redaction_reason(const Redaction *redaction, const ResultState *state);

/* These return a copy of what may be published of a run's provenance, or of a result's details. The
 * caller frees it. */
cJSON *redaction_provenance(const Redaction *redaction, const cJSON *provenance);
cJSON *redaction_details(const Redaction *redaction, const cJSON *details);

/* Whether the site may offer the receipts of runs, which hold everything. */
bool redaction_allows_receipts(const Redaction *redaction);

/* Whether the site may have profiles. */
bool redaction_allows_profiles(const Redaction *redaction);

/* Lends a text that differs between policies. A file that is named after its sources, and not after
 * its content, must count this among them. */
const char *redaction_tag(const Redaction *redaction);
