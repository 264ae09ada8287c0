#include "store/verify.h"

#include "model/digest.h"

Run *store_verified_run(Store *store, const Run *listed, GError **error) {
    g_autoptr(Run) run = store_recorded_run(store, listed, error);
    g_autofree char *digest = run ? run_digest(run) : NULL;
    if (run && g_str_equal(digest, run->sha256))
        return g_steal_pointer(&run);
    if (run)
        error_set(error, "it does not match its SHA-256");
    g_prefix_error(error, "run %s, of %.12s: ", listed->id, listed->commit);
    return NULL;
}

static void add_problem(GStrvBuilder *problems, GError **cause) {
    if (*cause)
        g_strv_builder_add(problems, (*cause)->message);
    g_clear_error(cause);
}

Verification store_verify(Store *store) {
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    GError *cause = NULL;
    g_auto(GStrv) found = store_check(store, &cause);
    if (found)
        g_strv_builder_addv(problems, (const char **)found);
    g_autoptr(GPtrArray) notes = found ? store_notes(store, &cause) : NULL;
    g_autoptr(GPtrArray) runs = notes ? store_recorded_runs(store, &cause) : NULL;
    add_problem(problems, &cause);

    Verification verification = {0};
    for (; runs && verification.runs < runs->len; verification.runs++) {
        g_autoptr(Run) run = store_verified_run(store, runs->pdata[verification.runs], &cause);
        verification.results += run ? run->results->len : 0;
        add_problem(problems, &cause);
    }
    verification.problems = g_strv_builder_end(problems);
    return verification;
}
