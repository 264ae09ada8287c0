#include "host/tool.h"

bool tool_run(const char *folder, const char *const *argv, char *const *variables,
              ToolResult *result, GError **error) {
    int status = 0;
    if (!g_spawn_sync(folder, (char **)argv, (char **)variables, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      &result->output, &result->complaint, &status, error))
        return false;
    result->succeeded = status == 0;
    return true;
}

void tool_result_clear(ToolResult *result) {
    g_free(result->output);
    g_free(result->complaint);
}
