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
        "SELECT DISTINCT 'a result of ' || json_extract(declaration, '$.name')"
        " || ' is filed under another name' FROM (SELECT DISTINCT measure, state FROM results)"
        " JOIN measures ON measures.id = measure JOIN states ON states.id = state"
        " JOIN benchmarks ON benchmarks.id = states.benchmark"
        " WHERE measures.benchmark <> json_extract(declaration, '$.name')",
        problems);
    return sql_finish(store, error) ? g_strv_builder_end(problems) : NULL;
}

/* Derives from the runs and the notes all that schema.sql marks as derived. */
static void derive_tables(Store *store) {
    sql_script(store, "DELETE FROM contexts; INSERT INTO contexts SELECT DISTINCT"
                      " machine, device, environment, machine, device, environment FROM runs");
    sql_apply_notes(store);
}

#define DIFFERS(table)                                                                             \
    "SELECT 'the table " table " does not follow from the runs and the notes' WHERE"               \
    " EXISTS (SELECT * FROM main." table " EXCEPT SELECT * FROM temp." table ") OR"                \
    " EXISTS (SELECT * FROM temp." table " EXCEPT SELECT * FROM main." table ")"

/* Temporary tables hide those of the same names, so the rules that write the store's can write
 * these, even if the store is read-only. */
static void check_derived_tables(Store *store, GStrvBuilder *problems) {
    STORE_HOLD(store);
    sql_script(store, "CREATE TEMP TABLE contexts AS SELECT * FROM main.contexts;"
                      "CREATE TEMP TABLE measures AS SELECT * FROM main.measures;"
                      "CREATE TEMP TABLE removals (run, benchmark, PRIMARY KEY (run, benchmark));"
                      "CREATE TEMP TABLE pruned (run PRIMARY KEY)");
    derive_tables(store);
    select_problems(store, DIFFERS("contexts"), problems);
    select_problems(store, DIFFERS("measures"), problems);
    select_problems(store, DIFFERS("removals"), problems);
    select_problems(store, DIFFERS("pruned"), problems);
    sql_script(store,
               "DROP TABLE temp.contexts; DROP TABLE temp.measures; DROP TABLE temp.removals;"
               "DROP TABLE temp.pruned");
}

/* Adds what is wrong with the parts of the store that can be made again. */
static bool check_rebuildable(Store *store, Verification *verification, GStrvBuilder *problems,
                              GError **error) {
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    select_problems(store,
                    "SELECT 'the commit ' || hash || ' does not match its checksum' FROM commits"
                    " WHERE checksum IS NOT commit_checksum(hash, parents, date, subject)",
                    own);
    check_derived_tables(store, own);
    g_auto(GStrv) found = g_strv_builder_end(own);
    verification->rebuildable = g_strv_length(found);
    g_strv_builder_addv(problems, (const char **)found);
    return sql_finish(store, error);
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
    if (!notes || !check_rebuildable(store, verification, problems, error))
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
        if (run && !store_load_profiles(store, run, &problem))
            g_prefix_error(&problem, "run %s, of %.12s: ", run->id, run->commit);
        if (problem)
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

/* A damaged commit that cannot be restored keeps only its hash. It becomes a placeholder with the
 * date of its first run, or goes if it has none. */
bool store_rebuild(Store *store, const GPtrArray *true_commits, GError **error) {
    sql_begin(store);
    sql_script(
        store,
        "DELETE FROM commits"
        " WHERE checksum IS NOT commit_checksum(hash, parents, date, subject);"
        "INSERT INTO commits SELECT hash, NULL, date, '', commit_checksum(hash, NULL, date, '')"
        " FROM (SELECT commit_hash AS hash, min(started) / 1000000 AS date FROM runs"
        " GROUP BY commit_hash) WHERE hash NOT IN (SELECT hash FROM commits)");
    EACH(const Commit, commit, true_commits) {
        sql_run(store, "DELETE FROM commits WHERE hash = ?", "t", commit->hash);
        sql_add_commit(store, commit);
    }
    derive_tables(store);
    return sql_end(store, error);
}
