/* Gives each target its seeds and all that fuzzing has found, with any compiler. */
#include "tests/fuzz/fuzz.h"

#include "host/files.h"

static void replay(const char *target, const char *folder) {
    g_auto(GStrv) names = files_list(folder);
    g_assert_nonnull(*names);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL), *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        printf("# %s\n", *name);
        fflush(stdout);
        fuzz_one(target, bytes, size);
    }
}

int main(void) {
    g_autofree char *cases = g_build_filename(g_getenv("srcdir"), "tests/fuzz/cases", NULL);
    g_auto(GStrv) targets = files_list(cases);
    g_assert_nonnull(*targets);
    printf("1..%u\n", g_strv_length(targets));
    for (guint i = 0; targets[i]; i++) {
        g_autofree char *folder = g_build_filename(cases, targets[i], NULL);
        replay(targets[i], folder);
        printf("ok %u - the cases of %s are kept whole, or refused\n", i + 1, targets[i]);
    }
    return 0;
}
