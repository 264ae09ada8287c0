#include "cli/output/print_store.h"

#include "base/common.h"
#include "base/exit_status.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "manage/edit.h"
#include "model/record_json.h"

void print_write_counts(const WriteCounts *written, guint refused, const char *source_noun,
                        Format format) {
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = json_new_document();
        cJSON *row = json_append_object(cJSON_AddArrayToObject(document, "totals"));
        json_put_number(row, "added", written->runs);
        json_put_number(row, "results", (double)written->results);
        json_put_number(row, "notes", written->notes);
        json_put_number(row, "present", written->present);
        json_put_number(row, "refused", refused);
        print_data(document, format, "totals", "added results notes present refused");
        return;
    }
    printf("Added %u run%s with %" G_GUINT64_FORMAT " result%s", written->runs,
           text_plural(written->runs), written->results, text_plural(written->results));
    if (written->notes > 0)
        printf(", and %u note%s", written->notes, text_plural(written->notes));
    printf("; %u already present; %u %s%s refused.\n", written->present, refused, source_noun,
           text_plural(refused));
}

static void print_notes_as_data(const GPtrArray *notes, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "notes");
    EACH(const Note, note, notes) {
        cJSON *object = note_to_json(note);
        json_put_flag(object, "undone", note_is_undone(note, notes));
        cJSON_AddItemToArray(objects, object);
    }
    print_data(document, format, "notes",
               "id made action undone kind from to machine device environment commit text undoes "
               "runs benchmarks");
}

void print_notes(const GPtrArray *notes, Format format) {
    if (format_is_data(format)) {
        print_notes_as_data(notes, format);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    report_table(report, "note|date|action|state");
    EACH(const Note, note, notes) {
        if (note->action == ACTION_UNDO)
            continue;
        report_cell_take(report, TONE_PLAIN, g_strndup(note->id, 8));
        report_cell_take(report, TONE_PLAIN, day_to_text(note->made));
        report_cell_take(report, TONE_PLAIN, note_describe(note));
        report_cell(report, TONE_FAINT, note_is_undone(note, notes) ? "taken back" : NULL);
    }
    if (notes->len == 0)
        report_line(report, "Nothing has been removed, renamed or accepted.");
    report_print(report);
}

/* The command that makes notes of this kind is also the one that undoes them. */
static const char *command_for(Action action) {
    if (action == ACTION_ACCEPT)
        return "regressions";
    return action == ACTION_REMOVE ? "rm" : "rename";
}

int add_and_report_note(Project *project, Note *note, const Options *options, GError **error) {
    g_autoptr(Note) owned = note;
    if (!owned)
        return EXIT_CANNOT;
    g_autofree char *description = note_describe(owned);
    if (options->dry_run) {
        TERMINAL.say("This would %s.", description);
        return EXIT_SUCCESS;
    }

    if (!edit_add(project->store, owned, error))
        return EXIT_CANNOT;
    TERMINAL.say("Noted: %s.", description);
    if (owned->action != ACTION_UNDO)
        TERMINAL.say("Take it back with: bstore %s --undo %.8s", command_for(owned->action),
                     owned->id);
    return EXIT_SUCCESS;
}

static void print_pruned_part(const char *verb, guint count, const char *noun, const char *rest,
                              gint64 bytes) {
    g_autofree char *size = units_format((double)bytes, UNIT_BYTES);
    if (count > 0)
        printf("%s %u %s%s%s: about %s.\n", verb, count, noun, text_plural(count), rest, size);
}

void print_prune_plan(const PrunePlan *plan, bool is_done, bool is_thinning) {
    const char *verb = is_done ? "Deleted" : "Would delete";
    print_pruned_part(verb, plan->removed->len, "removed run", "", plan->removed_bytes);
    print_pruned_part(verb, plan->thinned->len, "old run", " that the history can do without",
                      plan->thinned_bytes);
    print_pruned_part(verb, plan->artifacts->len, "folder", " of artifacts", plan->artifact_bytes);
    if (prune_plan_is_empty(plan))
        puts("There is nothing to delete.");
    else if (!is_done)
        puts("Nothing has been changed. To delete these for good, add --yes.");
    if (!is_thinning && !is_done)
        puts("To thin old history and delete old artifacts too, add --older-than DAYS.");
}
