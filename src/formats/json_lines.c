#include "formats/json_lines.h"

#include "base/json.h"

cJSON *json_lines_read(const char *text, ImportBuilder *builder) {
    cJSON *objects = cJSON_CreateArray();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i] && !builder->failure; i++)
        if (g_str_has_prefix(lines[i], "{\""))
            cJSON_AddItemToArray(
                objects, json_parse_valid(lines[i], builder->path, i + 1, &builder->failure));
    return objects;
}
