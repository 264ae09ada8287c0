#include "publish/commit_data.h"

#include "base/json.h"
#include "history/timeline.h"
#include "publish/data_file.h"
#include "publish/redact.h"

static void append_commit(cJSON *commits, const TimelineCommit *measured,
                          const Redaction *redaction) {
    const Commit *commit = measured->commit;
    cJSON *row = append_array(commits);
    append_text(row, commit->hash);
    append_number(row, (double)commit->date);
    append_text(row, commit->subject);
    append_number(row, measured->branch);

    cJSON *tags = append_array(row);
    EACH(const char, tag, measured->tags)
        append_text(tags, tag);

    cJSON *failed_builds = append_array(row);
    EACH(const Run, run, measured->failed_builds) {
        g_autofree char *where = redaction_build_location(redaction, run);
        append_text(failed_builds, where);
    }
}

static void append_provenance_change(cJSON *changes, const ProvenanceChange *change) {
    cJSON *object = json_append_object(changes);
    json_put_number(object, "moment", change->commit_index);
    json_put_number(object, "context", change->context);
    json_put_texts(object, "sentences", (const char *const *)change->sentences);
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
                                 &g_array_index(timeline->provenance_changes, ProvenanceChange, i));
    return data_file_add_to_index(writer, "commits", document, error);
}
