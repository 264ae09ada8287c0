/* Decides what a site may say, with `publish --redact` or without it.
 *
 * The writers get from here every value that might name a host, a path or a command, and do not ask
 * whether redaction is on. While it is off, these functions give the value as it is. While it is
 * on, a value passes only if a list in redact.c allows it, so that a new field is private until
 * someone decides otherwise. docs/site.md says what those lists allow.
 *
 * Threads may call these functions at once. */
#pragma once

#include "base/json.h"
#include "model/note.h"
#include "model/record.h"
#include "store/scan.h"

typedef struct Redaction Redaction;

/* Returns the policy for the site of a store. `shown_runs` are all runs that are not removed. */
Redaction *redaction_new(Store *store, const GPtrArray *shown_runs, bool is_on, GError **error);
void redaction_free(Redaction *redaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redaction, redaction_free)

/* Returns the names under which to publish the context of a shown run. They are lent. */
Context redaction_context(const Redaction *redaction, const Context *context);

/* Lends the reason to publish for a result's status, which is NULL if there is none. */
const char *redaction_reason(const Redaction *redaction, const ResultState *state);

/* Lends what to publish of a sentence from provenance_differences(). */
const char *redaction_difference(const Redaction *redaction, const char *sentence);

/* These return new JSON: of what may be published of a benchmark's declaration, and of the table
 * COMPARED_FACTS. A private fact has its `anonymous` sentence there, and no other has. */
cJSON *redaction_declaration(const Redaction *redaction, const Benchmark *benchmark);
cJSON *redaction_compared_facts(const Redaction *redaction);

/* Takes out of a loaded run what is private in its provenance and its results' details. So that
 * runs can still be told apart, the private facts of COMPARED_FACTS stay in "masked", as hashes. */
void redaction_apply(const Redaction *redaction, Run *run);

/* Whether the site may have receipts and profiles, which can hold anything. */
bool redaction_allows_receipts(const Redaction *redaction);
bool redaction_allows_profiles(const Redaction *redaction);

/* Lends a text that differs between policies. A file that is named after its sources, and not after
 * its content, must count this among them. */
const char *redaction_tag(const Redaction *redaction);
