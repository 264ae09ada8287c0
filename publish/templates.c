#include "publish/templates.h"

#include "base/assets.h"

GString *templates_join(const char *start, const char *ending) {
    GString *joined = g_string_new(NULL);
    for (const Asset *asset = ASSETS; asset->path; asset++) {
        if (g_str_has_prefix(asset->path, start) && g_str_has_suffix(asset->path, ending)) {
            g_string_append_len(joined, asset->data, (gssize)asset->size);
            g_string_append_c(joined, '\n');
        }
    }
    return joined;
}
