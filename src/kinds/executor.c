#include "kinds/executor.h"

void round_context_clear(RoundContext *context) {
    g_strfreev(context->argv);
    g_strfreev(context->setup.wrapper);
    exec_env_clear(&context->setup.env);
}

GStrv round_context_command(const RoundContext *context) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (context->setup.wrapper)
        g_strv_builder_addv(command, (const char **)context->setup.wrapper);
    g_strv_builder_addv(command, (const char **)context->argv);
    return g_strv_builder_end(command);
}

void equalise_iterations(const PairSide sides[2]) {
    guint64 fewer = MIN(sides[0].sampling->iterations, sides[1].sampling->iterations);
    sides[0].sampling->iterations = fewer;
    sides[1].sampling->iterations = fewer;
}
