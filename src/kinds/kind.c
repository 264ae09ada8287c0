#include "kinds/kind.h"

#include "kinds/placeholders.h"

GStrv entry_command(const BenchmarkEntry *entry) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (entry_is_interpreted(entry)) {
        g_auto(GStrv) interpreter = entry->kind->interpreter(entry);
        g_strv_builder_addv(command, (const char **)interpreter);
    }
    g_strv_builder_addv(command, (const char **)entry->arguments);
    return g_strv_builder_end(command);
}

GStrv entry_command_for(const BenchmarkEntry *entry, const Cell *cell, const char *environment) {
    g_auto(GStrv) command = entry_command(entry);
    return placeholders_fill(command, entry->declaration ? cell : NULL, environment);
}

bool entry_is_interpreted(const BenchmarkEntry *entry) {
    return entry->kind->interpreter != NULL;
}

bool entry_may_check(const BenchmarkEntry *entry) {
    return entry->kind->checks_own_output || entry->check != NULL;
}
