#include "publish/commit_data.h"

#include "base/json.h"
#include "base/text.h"
#include "history/timeline.h"
#include "publish/data_file.h"
#include "publish/redact.h"

static void append_texts(cJSON *row, const GPtrArray *texts) {
    cJSON *array = append_array(row);
    EACH(const char, text, texts)
        append_text(array, text);
}

static void append_commit(cJSON *commits, const TimelineCommit *measured,
                          const Redaction *redaction) {
    const Commit *commit = measured->commit;
    cJSON *row = append_array(commits);
    append_text(row, commit->hash);
    append_number(row, (double)commit->date);
    append_text(row, commit->subject);
    append_number(row, measured->branch);
    append_texts(row, measured->tags);
    append_texts(row, measured->passed_tags);

    cJSON *failed_builds = append_array(row);
    EACH(const Run, run, measured->failed_builds) {
        const Context where = redaction_context(redaction, &run->context);
        cJSON *names = append_array(failed_builds);
        append_text(names, where.machine);
        append_text(names, where.environment);
    }
}

static void append_provenance_change(cJSON *changes, const ProvenanceChange *change,
                                     const Redaction *redaction) {
    cJSON *object = json_append_object(changes);
    json_put_number(object, "moment", change->commit_index);
    json_put_number(object, "context", change->context);
    commit_data_put_differences(object, "sentences", (const char *const *)change->sentences,
                                redaction);
}

void commit_data_put_differences(cJSON *object, const char *key, const char *const *sentences,
                                 const Redaction *redaction) {
    g_autoptr(GPtrArray) published = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const char *const *sentence = sentences; *sentence; sentence++)
        text_add_once(published, redaction_difference(redaction, *sentence));
    json_put_texts(object, key, (const char *const *)published->pdata);
}

bool commit_data_write(const SiteWriter *writer, GError **error) {
    const Timeline *timeline = writer->timeline;
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON *commits = cJSON_AddArrayToObject(document, "commits");
    EACH(const TimelineCommit, measured, timeline->commits)
        append_commit(commits, measured, writer->redaction);
    cJSON *changes = cJSON_AddArrayToObject(document, "changes");
    for (guint i = 0; i < timeline->provenance_changes->len; i++)
        append_provenance_change(changes,
                                 &g_array_index(timeline->provenance_changes, ProvenanceChange, i),
                                 writer->redaction);
    return data_file_add_to_index(writer, "commits", document, error);
}
