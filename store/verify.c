#include "store/verify.h"

#include "model/digest.h"
#include "model/record.h"
#include "store/sql.h"

static bool check_digest(const Run *run, GError **error) {
    g_autofree char *digest = run_digest(run);
    if (!g_str_equal(digest, run->sha256))
        return error_set(error, "it does not match its SHA-256");
    return true;
}

Run *store_load_verified_run(Store *store, const Run *listed, GError **error) {
    g_autoptr(Run) run = store_load_recorded_run(store, listed, error);
    if (run && check_digest(run, error))
        return g_steal_pointer(&run);
    g_prefix_error(error, "run %s, of %.12s: ", listed->id, listed->commit);
    return NULL;
}

/* `sql` selects a sentence for each problem. */
static void select_problems(Store *store, const char *sql, GStrvBuilder *problems) {
    g_auto(Query) query = sql_query(store, sql, "");
    while (query_next(&query))
        g_strv_builder_add(problems, query_text(&query, 0));
}

/* Returns what is wrong with the file's pages and with the references between its rows. */
static GStrv check_database(Store *store, GError **error) {
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    select_problems(store,
                    "SELECT DISTINCT integrity_check FROM pragma_integrity_check"
                    " WHERE integrity_check <> 'ok'",
                    problems);
    select_problems(
        store,
        "SELECT DISTINCT 'a row of ' || \"table\" || ' refers to a missing one of ' || parent"
        " FROM pragma_foreign_key_check",
        problems);
    select_problems(
        store,
        "SELECT 'the run ' || uuid || ' has no context' FROM runs"
        " LEFT JOIN contexts USING (machine, device, environment) WHERE shown_machine IS NULL",
        problems);
    return sql_finish(store, error) ? g_strv_builder_end(problems) : NULL;
}

/* Returns false only if the store is too damaged for its runs to be checked at all. */
static bool check_store(Store *store, Verification *verification, GStrvBuilder *problems,
                        GError **error) {
    g_auto(GStrv) database_problems = check_database(store, error);
    if (!database_problems)
        return false;
    g_strv_builder_addv(problems, (const char **)database_problems);

    /* Reading the notes is what checks them. */
    g_autoptr(GPtrArray) notes = store_notes(store, error);
    if (!notes)
        return false;

    g_autoptr(GPtrArray) runs = store_list_recorded_runs(store, error);
    if (!runs)
        return false;
    verification->runs = runs->len;
    EACH(const Run, listed, runs) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Run) run = store_load_verified_run(store, listed, &problem);
        if (run)
            verification->results += run->results->len;
        else
            g_strv_builder_add(problems, problem->message);
    }
    return true;
}

Verification store_verify(Store *store) {
    Verification verification = {0};
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    if (!check_store(store, &verification, problems, &error))
        g_strv_builder_add(problems, error->message);
    verification.problems = g_strv_builder_end(problems);
    return verification;
}
