/* The targets that read what a profiler wrote. Whatever is accepted must give stacks that can be
 * stored, read again and compared. */
#include "instruments/callgrind_file.h"
#include "instruments/inlined_frames.h"
#include "instruments/perf_script.h"
#include "instruments/python_profiles.h"
#include "stats/profile_diff.h"
#include "tests/fuzz/fuzz.h"

static bool read_profile(const char *target, const char *text, CallTree *tree, GError **error) {
    if (g_str_equal(target, "callgrind"))
        return callgrind_read(text, tree, error);
    if (g_str_equal(target, "cprofile"))
        return cprofile_read(text, tree, error);
    if (g_str_equal(target, "py-spy"))
        return py_spy_read(text, tree, error);
    if (g_str_equal(target, "addr2line")) {
        g_hash_table_unref(addr2line_read(text, tree));
        return true;
    }
    perf_script_last_time(text);
    return perf_script_read(text, NULL, tree, error);
}

void fuzz_profiler(const Input *input) {
    g_autofree char *text = g_utf8_make_valid(input->text, -1);
    g_autoptr(CallTree) tree = call_tree_new();
    g_autoptr(GError) error = NULL;
    if (!read_profile(input->target, text, tree, &error)) {
        g_assert_true(error && *error->message);
        return;
    }
    g_autoptr(Profile) profile = profile_new("", ""), again = profile_new("", "");
    call_tree_fold(tree, "/top", profile);
    if (!profile_is_plausible(profile))
        return;
    g_autofree char *folded = profile_to_folded(profile);
    g_assert_true(g_utf8_validate(folded, -1, NULL) && profile_add_folded(again, folded));
    profile_diff_free(profile_diff_from_nothing(again));
}
