#include "kinds/worker_start.h"

Worker *worker_start_for(const RoundContext *context, bool check, Round *round) {
    g_auto(GStrv) command = round_context_command(context);
    Worker *worker = worker_start((const char *const *)command, &context->setup.env,
                                  context->declared->timeout, round);
    const WorkerSetup setup = {
        .check = check,
        .stage_mode = context->setup.stage_mode,
        .timeout = context->declared->declaration->setup_timeout,
    };
    worker_set_up(worker, &setup);
    return worker;
}
