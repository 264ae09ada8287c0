#include "kinds/worker_start.h"

Worker *worker_start_for(const RoundContext *context, bool check, Round *round) {
    const ExecEnv *env = &context->setup.env;
    double timeout = context->declared->timeout;
    Worker *worker =
        context->fork_pool ? fork_pool_start(context->fork_pool, env, timeout, round) : NULL;
    if (!worker) {
        g_auto(GStrv) command = round_context_command(context);
        worker = worker_start((const char *const *)command, env, timeout, round);
    }
    const WorkerSetup setup = {
        .check = check,
        .stage_mode = context->setup.stage_mode,
        .timeout = context->declared->declaration->setup_timeout,
    };
    worker_set_up(worker, &setup);
    return worker;
}
