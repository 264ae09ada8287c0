#include "formats/benchmark_path.h"

#include <string.h>

char *benchmark_path_split(const char *path, cJSON *params) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path || !g_regex_match_simple("^-?\\d+(\\.\\d+)?$", slash + 1, 0, 0))
        return g_strdup(path);
    json_put_text(params, PARAMETER_AXIS, slash + 1);
    return g_strndup(path, (gsize)(slash - path));
}
