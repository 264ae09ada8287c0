#include "cli/output/why_slower.h"

#include "cli/output/json_profiles.h"
#include "cli/output/print_profiles.h"

#include <string.h>

void why_slower_clear(WhySlower *why) {
    g_free(why->command);
    g_clear_pointer(&why->profiled, profiled_cells_free);
}

char *why_slower_report(const WhySlower *why, Format format) {
    GString *text = g_string_new(NULL);
    if (why->profiled) {
        g_autofree char *functions = profiles_brief_report(why->profiled, format);
        g_string_append_printf(text, "\n%s", functions);
    }
    if (why->command && strlen(why->command) < (WHY_SLOWER_LIMIT - BRIEF_REPORT_LIMIT) / 4) {
        g_autoptr(Report) report = report_new(format);
        const char *lead = why->profiled ? "For more functions, and a flame graph" : "To see why";
        if (format == FORMAT_MARKDOWN) { /* where a command is best copied from a block of code */
            report_heading(report, "%s", lead);
            report_quote(report, why->command);
            g_string_append_c(text, '\n');
        } else {
            report_line(report, "%s: %s", lead, why->command);
        }
        g_string_append(text, report_text(report));
    }
    return g_string_free(text, FALSE);
}

void why_slower_put(cJSON *document, const WhySlower *why) {
    json_put_text(document, "explain_command", why->command);
    if (why->profiled)
        profiled_cells_put(cJSON_AddObjectToObject(document, "explanation"), why->profiled);
}
