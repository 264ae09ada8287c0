/* Keeps the folded stacks of profiles, each once under its SHA-256. */
#include "model/profile.h"
#include "store/columns.h"
#include "store/sql.h"

void sql_add_profiles(Store *store, const Run *run) {
    EACH(const Result, result, run->results) {
        const char *digest = result_profile_digest(result);
        if (digest)
            sql_run(store,
                    "INSERT INTO profiles VALUES (?, ?) ON CONFLICT DO UPDATE"
                    " SET folded = excluded.folded WHERE excluded.folded IS NOT NULL"
                    " AND folded IS NOT excluded.folded",
                    "tt", digest, run_folded(run, digest));
    }
}

bool store_find_profile(Store *store, const char *digest, char **folded, GError **error) {
    g_auto(Query) query =
        sql_query(store, "SELECT folded FROM profiles WHERE sha256 = ?", "t", digest);
    bool has_row = query_next(&query);
    const char *text = has_row ? query_optional_text(&query, 0) : NULL;
    g_autofree char *actual = text ? folded_digest(text) : NULL;
    bool is_sound = has_row && (!text || g_str_equal(actual, digest));
    if (!is_sound)
        sql_damaged(store,
                    has_row ? "a profile does not match its SHA-256" : "a profile is missing");
    *folded = is_sound ? g_strdup(text) : NULL;
    return sql_finish(store, error);
}

bool store_load_profiles(Store *store, Run *run, GError **error) {
    g_autoptr(GError) damage = NULL;
    EACH(const Result, result, run->results) {
        const char *digest = result_profile_digest(result);
        g_autofree char *folded = NULL;
        if (digest && !run_folded(run, digest))
            store_find_profile(store, digest, &folded, damage ? NULL : &damage);
        if (folded)
            run_add_folded(run, digest, folded);
    }
    return !damage || error_propagate(error, &damage);
}

bool store_for_each_profile(Store *store, ProfileVisit *visit, void *data, GError **error) {
    g_auto(Query) query = sql_query(
        store,
        "SELECT DISTINCT profiles.sha256, commit_hash FROM shown_runs"
        " CROSS JOIN results ON results.id BETWEEN shown_runs.id << 24 AND (shown_runs.id << 24) + "
        "?"
        " CROSS JOIN details ON details.id = results.details"
        " CROSS JOIN profiles ON profiles.sha256 = json_extract(json, '$.profile.sha256')"
        " CROSS JOIN measures ON measures.id = measure"
        " WHERE EXISTS (SELECT 1 FROM profiles) AND json_extract(provenance, '$.profile')"
        " AND profiles.folded IS NOT NULL"
        " AND measures.benchmark NOT IN (SELECT benchmark FROM removals WHERE removals.run = uuid)"
        " ORDER BY 2, 1",
        "i", LAST_SERIES_KEY_ID);
    while (query_next(&query))
        visit(query_text(&query, 0), query_text(&query, 1), data);
    return sql_finish(store, error);
}
