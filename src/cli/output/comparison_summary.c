#include "cli/output/comparison_summary.h"

#include "base/text.h"
#include "compare/like_with_like.h"

#include <math.h>

/* A correction for the clock rate is mentioned from this size, at which it shows in a ratio. */
static const double NOTABLE_CLOCK_CHANGE = 0.005;

static bool is_all_paired(const Comparison *comparison) {
    EACH(const Row, row, comparison->rows)
        if (row_is_ok_on_both_sides(row) && result_is_gating(row->new) && row->pairs == 0)
            return false;
    return true;
}

static void add_suite_change(Report *report, const Comparison *comparison) {
    const SuiteChange change = comparison_suite_change(comparison);
    if (change.count < 2)
        return;
    g_autofree char *interval = isnan(change.low) ? g_strdup("")
                                                  : g_strdup_printf(" (95%% interval %.3f to %.3f)",
                                                                    change.low, change.high);
    report_line(report, "The geometric mean of %u ratios of time is %.3f%s.", change.count,
                change.ratio, interval);

    /* Variants are meant to differ, and a pairing leaves no room for the machine as a cause. */
    if (!change.is_shift || comparison->across)
        return;
    report_line(report,
                "The whole run shifted: %u of %u times %s, typically by a factor of %.3f.%s",
                change.alike, change.count, change.typical > 1 ? "rose" : "fell", change.typical,
                is_all_paired(comparison)
                    ? ""
                    : " The cause may be the machine, or something that all cells share.");
}

static void add_sampling(Report *report, const Comparison *comparison) {
    guint undisturbed = 0, shared = 0;
    EACH(const Row, row, comparison->rows) {
        if (!row->recorded.is_undisturbed)
            continue;
        undisturbed += row_sampling(row) == SAMPLING_UNDISTURBED;
        shared += row_sampling(row) == SAMPLING_SHARED_CORE;
    }
    if (undisturbed > 0)
        report_line(report, "%u time%s compared by undisturbed samples.", undisturbed,
                    undisturbed == 1 ? " was" : "s were");
    if (shared > 0)
        report_line(
            report,
            "%u time%s compared by samples under an equal load, since the core was seldom free.",
            shared, shared == 1 ? " was" : "s were");
}

void comparison_add_clock_change(Report *report, const Comparison *comparison, const char *side) {
    double change = 0;
    EACH(const Row, row, comparison->rows)
        if (fabs(row->recorded.clock_correction) > fabs(change))
            change = row->recorded.clock_correction;
    if (fabs(change) >= NOTABLE_CLOCK_CHANGE)
        report_line(report,
                    "The processor's clock ran %.1f%% %s for %s, and the ratios allow for that.",
                    100 * fabs(expm1(change)), change > 0 ? "faster" : "slower", side);
}

void comparison_add_summary(Report *report, const Comparison *comparison) {
    add_suite_change(report, comparison);
    add_sampling(report, comparison);
    comparison_add_clock_change(report, comparison, comparison->across ? "B" : "the new side");
}

void comparison_add_folded(Report *report, guint folded) {
    if (folded > 0)
        report_line(report, "Left out %u row%s within the threshold; --all lists every row.",
                    folded, text_plural(folded));
}

void comparison_add_settle_command(Report *report, const char *command) {
    if (command)
        report_line(report, "To settle the inconclusive rows by pairing: %s", command);
}
