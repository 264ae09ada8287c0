#include "host/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <sys/eventfd.h>

static volatile sig_atomic_t caught;
static int wakeup = -1;

static void on_signal(int number) {
    caught = number;
    eventfd_write(wakeup, 1);
}

void interrupt_catch(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        struct sigaction before;
        sigaction(SIGNALS[i], NULL, &before);
        if (SIGNALS[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            continue;
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                  NULL);
    }
}

bool interrupt_requested(void) {
    return caught != 0;
}

int interrupt_descriptor(void) {
    return wakeup;
}

void interrupt_deliver(void) {
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}
