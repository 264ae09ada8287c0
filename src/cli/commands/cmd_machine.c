/* `bstore machine`: shows the name that results are recorded under here, and the host's facts. */
#include "base/json.h"
#include "base/units.h"
#include "cli/commands/command.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "host/machine.h"
#include "project/project.h"

static void print_as_table(const char *machine, const cJSON *host, Format format) {
    g_autoptr(Report) report = report_new(format);
    report_heading(report, "Machine %s", machine);
    report_table(report, "fact|value");
    EACH_JSON(fact, host) {
        bool is_memory = g_str_equal(fact->string, "memory_bytes");
        report_cell(report, TONE_PLAIN, is_memory ? "memory" : fact->string);
        if (is_memory)
            report_cell_take(report, TONE_PLAIN, units_format(fact->valuedouble, UNIT_BYTES));
        else if (cJSON_IsNumber(fact))
            report_cell_take(report, TONE_PLAIN, g_strdup_printf("%.4g", fact->valuedouble));
        else
            report_cell(report, TONE_PLAIN, fact->valuestring ? fact->valuestring : "unknown");
    }
    report_print(report);
}

static void print_as_data(const char *machine, const cJSON *host, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *row = cJSON_Duplicate(host, true);
    json_put_text(row, "machine", machine);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(document, "machines"), row);
    print_data(document, format, "machines",
               "machine name os kernel architecture cpu cpus affinity memory_bytes governor load");
}

static int cmd_machine(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project)
        return EXIT_CANNOT;

    g_autofree char *machine = project_machine(project, options->selection.filter.machine);
    g_autoptr(cJSON) host = machine_describe();
    if (format_is_data(options->format))
        print_as_data(machine, host, options->format);
    else
        print_as_table(machine, host, options->format);
    return EXIT_SUCCESS;
}

const Command MACHINE_COMMAND = {
    .name = "machine",
    .summary = "show this machine's name and facts",
    .description =
        "Shows the name that results are filed under, and the facts recorded with them. The\n"
        "name is --machine, else BSTORE_MACHINE, else the config's \"machine\", else the host\n"
        "name. Nothing needs registering.",
    .options = "machine yes format config",
    .examples = "  bstore machine\n"
                "  BSTORE_MACHINE=ci bstore machine --format json\n",
    .run = cmd_machine,
};
