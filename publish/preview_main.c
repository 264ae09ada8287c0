/* bstore-preview FOLDER PORT: the web server behind `bstore preview`. It serves the folder on the
 * loopback address until it is interrupted. The port 0 means any free one. */
#include "base/exit_status.h"

#include <civetweb.h>
#include <signal.h>
#include <stdio.h>

/* CivetWeb would run these files as programs, so they are not served at all. */
#define SCRIPT_PATTERNS "**.cgi$|**.pl$|**.php$|**.shtm$|**.shtml$|**.lua$|**.lp$|**.lsp$|**.ssjs$"

/* Starts the server's threads. Returns NULL if it cannot listen on the address. */
static struct mg_context *start_server(const char *folder, const char *address) {
    // clang-format off
    const char *settings[] = {
        "listening_ports",          address,
        "document_root",            folder,
        "index_files",              "index.html",
        "enable_directory_listing", "no",
        "hide_files_patterns",      SCRIPT_PATTERNS,
        "static_file_max_age",      "0",
        "additional_header",        "Content-Security-Policy: default-src 'self'",
        "num_threads",              "8",
        NULL};
    // clang-format on
    mg_init_library(0);
    return mg_start(NULL, NULL, settings);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_CANNOT;
    /* The signals are blocked before any thread starts, so that only sigwait() receives them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &stop_signals, NULL);

    char address[sizeof "127.0.0.1:65535"];
    snprintf(address, sizeof address, "127.0.0.1:%s", argv[2]);
    struct mg_context *server = start_server(argv[1], address);
    struct mg_server_port port;
    if (!server || mg_get_server_ports(server, 1, &port) != 1) {
        fprintf(stderr,
                "bstore: cannot listen on %s, which may be in use; choose another --port, or leave "
                "it out\n",
                address);
        return EXIT_CANNOT;
    }
    printf("Open http://127.0.0.1:%d/ and stop with Ctrl-C\n", port.port);
    fflush(stdout);

    int received = 0;
    sigwait(&stop_signals, &received);
    mg_stop(server);
    return 0;
}
