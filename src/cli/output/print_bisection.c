#include "cli/output/print_bisection.h"

#include "base/json.h"
#include "base/text.h"
#include "cli/output/print_comparison.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "model/commit.h"
#include "model/record_json.h"

#include <math.h>
#include <stdio.h>

static cJSON *bisection_to_json(const BisectResult *result) {
    const Row *row = result->row;
    cJSON *document = json_new_document(),
          *object = json_append_object(cJSON_AddArrayToObject(document, "found"));
    result_put_key(object, row->new);
    json_put_text(object, "commit", result->confirmation->new->commit->hash);
    json_put_text(object, "previous_commit", result->confirmation->old->commit->hash);
    json_put_texts(object, "untested", (const char *const *)result->untested);
    json_put_number(object, "old", row->old->summary.value);
    json_put_number(object, "new", row->new->summary.value);
    json_put_number(object, "ratio", row->judgement.ratio);
    json_put_number(object, "low", row->judgement.low);
    json_put_number(object, "high", row->judgement.high);
    json_put_number(object, "pairs", row->pairs);
    json_put_number(document, "measured", result->measured);
    json_put_number(document, "reused", result->reused);
    return document;
}

void print_bisection(const BisectResult *result, const WhySlower *why, Format format) {
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = bisection_to_json(result);
        why_slower_put(document, why);
        print_data(document, format, "found",
                   KEY_COLUMNS " commit previous_commit untested old new ratio low high pairs");
        return;
    }
    const Row *row = result->row;
    const Commit *commit = result->confirmation->new->commit;
    g_autoptr(Report) report = report_new(format);
    g_autofree char *name = commit_abbreviate(commit->hash), *cell = cell_label(row->new->cell),
                    *where = context_label(&row->new->run->context);
    g_autofree char *old = comparison_value(row->old), *new = comparison_value(row->new);
    report_heading(report, "The first %s commit is %s: %s",
                   *result->untested ? "measurably bad" : "bad", name, commit->subject);
    report_line(report, "%s, %s, with %s: from %s to %s", cell, row->new->metric.name, where, old,
                new);
    if (row->pairs == 0 && !isnan(row->judgement.ratio))
        report_line(report, "The ratio is %.3f.", row->judgement.ratio);
    else if (!isnan(row->judgement.low))
        report_line(report, "The ratio is %.3f (%.3f to %.3f), from %u pairs.",
                    row->judgement.ratio, row->judgement.low, row->judgement.high, row->pairs);
    for (char **hash = result->untested; *hash; hash++) {
        g_autofree char *other = commit_abbreviate(*hash);
        report_line(report, "The cause may also be %s, which could not be measured.", other);
    }
    report_line(report, "Searched %u commit%s with %u new comparison%s and %u from the store.",
                result->commits, text_plural(result->commits), result->measured,
                text_plural(result->measured), result->reused);
    report_print(report);
    g_autofree char *ending = why_slower_report(why, format);
    fputs(ending, stdout);
}
