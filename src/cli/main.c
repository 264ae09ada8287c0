/* Finds the command, and reports how it ended. */
#include "base/text.h"
#include "base/timings.h"
#include "cli/asv_habits.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "host/files.h"
#include "host/interrupt.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Command *const COMMANDS[] = {
    &INIT_COMMAND,    &DEVICES_COMMAND,  &MACHINE_COMMAND,   &CHECK_COMMAND,
    &RUN_COMMAND,     &SHOW_COMMAND,     &COMPARE_COMMAND,   &CONTINUOUS_COMMAND,
    &GATE_COMMAND,    &BASELINE_COMMAND, &CALIBRATE_COMMAND, &REGRESSIONS_COMMAND,
    &FIND_COMMAND,    &COLLECT_COMMAND,  &IMPORT_COMMAND,    &EXPORT_COMMAND,
    &MERGE_COMMAND,   &VERIFY_COMMAND,   &RM_COMMAND,        &RENAME_COMMAND,
    &PUBLISH_COMMAND, &PREVIEW_COMMAND};

static void print_overview(FILE *stream) {
    fputs(
        "Usage: bstore COMMAND [OPTION...]\n\n"
        "Measures benchmarks, keeps every result, and says whether a revision is really slower.\n\n"
        "Commands:\n",
        stream);
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-11s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`bstore COMMAND --help` gives its options and examples.\n", stream);
}

static void print_help(const Command *command) {
    printf("Usage: bstore %s [OPTION...]%s%s\n\n%s\n\nOptions:\n", command->name,
           command->arguments ? " " : "", command->arguments ? command->arguments : "",
           command->description);
    options_print_help(command->name, command->options);
    printf("\nExamples:\n%s", command->examples);
}

static const Command *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_str_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
        names[i] = COMMANDS[i]->name;
    }
    g_autofree char *suggestion = text_suggest(names, name);
    if (*name == '-')
        error_set(error, "options follow the command: put %s after it", name);
    else
        error_set(error, "unknown command \"%s\"; %s", name,
                  asv_advice(name) ? asv_advice(name) : suggestion);
    return NULL;
}

static int run_command(char **argv, GError **error) {
    const Command *command = find_command(argv[1], error);
    g_autoptr(Options) options = command ? options_parse(argv, command->options, error) : NULL;
    if (!options)
        return EXIT_CANNOT;
    if (options->help) {
        print_help(command);
        return EXIT_SUCCESS;
    }
    guint count = g_strv_length(options->arguments);
    if (count < command->least_arguments || count > command->most_arguments) {
        error_set(error, "%s takes %s, and was given %u; %ssee `bstore %s --help`", command->name,
                  command->arguments ? command->arguments : "no arguments", count,
                  strstr(command->options, "bench") ? "benchmarks are chosen with --bench; " : "",
                  command->name);
        return EXIT_CANNOT;
    }
    if (options->timings)
        timings_start();
    return command->run(options, error);
}

static int dispatch(char **argv, GError **error) {
    static const char *const HELP[] = {"help", "--help", "-h", NULL};
    if (!argv[1]) {
        print_overview(stderr);
        return EXIT_CANNOT;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    if (!g_strv_contains(HELP, argv[1]))
        return run_command(argv, error);
    if (argv[2])
        return run_command((char *[]){argv[0], argv[2], "--help", NULL}, error);
    print_overview(stdout);
    return EXIT_SUCCESS;
}

static void print_timings(void) {
    const double *seconds = timings_read();
    for (int phase = 0; seconds && phase < PHASE_COUNT; phase++)
        if (seconds[phase] > 0)
            fprintf(stderr, "%-16s %9.1f ms\n", PHASE_NAMES[phase], seconds[phase] * 1000);
}

/* Otherwise a file opened later, such as the store, would take the place of a closed stream. */
static void occupy_standard_streams(void) {
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    close(descriptor);
}

/* A write past `ulimit -f` is then an error like any other. Ignoring the signal would pass on to
 * the benchmarks. */
static void survive(G_GNUC_UNUSED int signal) {}

int main(G_GNUC_UNUSED int argc, char **argv) {
    occupy_standard_streams();
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = survive}, NULL);
    g_autoptr(GError) error = NULL;
    int status = dispatch(argv, &error);
    if (!files_flush(stdout) && !error) {
        error_set_errno(&error, "write", "the output");
        status = EXIT_CANNOT;
    }
    if (error)
        terminal_error(error->message);
    print_timings();
    interrupt_deliver();
    return status;
}
