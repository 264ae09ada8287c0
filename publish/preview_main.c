/* bstore-preview FOLDER PORT: the server behind `bstore preview`. The port 0 is any free one. */
#include "base/exit_status.h"

#include <civetweb.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_CANNOT;
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);

    char address[sizeof "127.0.0.1:65535"];
    snprintf(address, sizeof address, "127.0.0.1:%s", argv[2]);
    const char *settings[] = {
        "listening_ports",
        address,
        "document_root",
        argv[1],
        "index_files",
        "index.html",
        "enable_directory_listing",
        "no",
        "hide_files_patterns",
        "**.cgi$|**.pl$|**.php$|**.shtm$|**.shtml$|**.lua$|**.lp$|**.lsp$|**.ssjs$", /* which it
                                                                                        would run */
        "static_file_max_age",
        "0",
        "additional_header",
        "Content-Security-Policy: default-src 'self'",
        "num_threads",
        "8",
        NULL};
    mg_init_library(0);
    struct mg_context *server = mg_start(NULL, NULL, settings);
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
    sigwait(&stops, &(int){0});
    mg_stop(server);
    return 0;
}
