/* The program's entry: it finds the command, runs it, and reports how it ended. */
#include "base/timings.h"
#include "cli/commands/command_table.h"
#include "cli/options/parser.h"
#include "cli/output/terminal.h"
#include "host/files.h"
#include "host/interrupt.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int run_command(char **argv, GError **error) {
    const Command *command = command_find(argv[1], error);
    g_autoptr(Options) options = command ? options_parse(argv, command->options, error) : NULL;
    if (!options)
        return EXIT_CANNOT;
    if (options->help) {
        command_print_help(command);
        return EXIT_SUCCESS;
    }
    guint count = g_strv_length(options->arguments);
    if (count < command->min_arguments || count > command->max_arguments) {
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
        commands_print_overview(stderr);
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
    commands_print_overview(stdout);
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

/* With this handler for SIGXFSZ, a write past `ulimit -f` is an error like any other. SIG_IGN would
 * do the same, but the benchmarks would inherit it. */
static void do_nothing(G_GNUC_UNUSED int signal) {}

int main(G_GNUC_UNUSED int argc, char **argv) {
    occupy_standard_streams();
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    /* If the parent left SIGCHLD ignored, no child's exit status could be read. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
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
