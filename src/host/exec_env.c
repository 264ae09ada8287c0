#include "host/exec_env.h"

#include <string.h>

Place place_copy(const Place *place) {
    return (Place){g_strdup(place->directory), g_strdupv(place->variables)};
}

void place_clear(Place *place) {
    g_free(place->directory);
    g_strfreev(place->variables);
}

void place_set(Place *place, const char *name, const char *value) {
    place->variables = g_environ_setenv(place->variables, name, value, TRUE);
}

void place_set_all(Place *place, char *const *assignments) {
    for (gsize i = 0; assignments && assignments[i]; i++) {
        g_auto(GStrv) halves = g_strsplit(assignments[i], "=", 2);
        place_set(place, halves[0], halves[1]);
    }
}

char *place_find_program(const Place *place, const char *name) {
    const char *search = g_environ_getenv(place->variables, "PATH");
    if (strchr(name, '/'))
        search = ".";
    g_auto(GStrv) folders = g_strsplit(search ? search : "/bin:/usr/bin", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *base = g_canonicalize_filename(*folder, place->directory);
        g_autofree char *path = g_canonicalize_filename(name, base);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return NULL;
}
