#include "publish/flame_page.h"

#include "host/files.h"
#include "publish/templates.h"

static const char *const SCRIPTS[] = {"dom.js",        "units.js",       "table.js",
                                      "flame_tree.js", "flame_graph.js", "flame_page.js"};

bool flame_page_write(const char *path, const cJSON *data, GError **error) {
    g_autoptr(GString) scripts = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(SCRIPTS); i++) {
        g_autofree char *start = g_strconcat(TEMPLATES "js/", SCRIPTS[i], NULL);
        g_autoptr(GString) script = templates_join(start, "");
        g_string_append(scripts, script->str);
    }
    g_autoptr(GString) style = templates_join(TEMPLATES "css/", ".css");
    /* No name of a function may end the element that holds it. */
    g_autoptr(GString) json = g_string_new(NULL);
    g_autofree char *printed = json_print(data);
    g_string_replace(g_string_append(json, printed), "<", "\\u003c", 0);

    g_autoptr(GString) page = templates_join(TEMPLATES "flame.html", "");
    g_string_replace(page, "{{style}}", style->str, 1);
    g_string_replace(page, "{{scripts}}", scripts->str, 1);
    g_string_replace(page, "{{data}}", json->str, 1);
    return files_write(path, page->str, error);
}
