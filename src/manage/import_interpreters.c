#include "manage/import_interpreters.h"

#include "base/json.h"
#include "base/text.h"
#include "model/digest.h"
#include "store/store.h"

#include <string.h>

/* An interpreter that files name. */
typedef struct {
    const char *name, *language;
    int numbers; /* how many numbers of a version name a release */
} Interpreter;

static const Interpreter INTERPRETERS[] = {
    {.name = "python", .language = "Python", .numbers = 2},
    {.name = "pypy", .language = "Python", .numbers = 2},
    {.name = "julia", .language = "Julia", .numbers = 2},
    {.name = "java", .language = "Java", .numbers = 1},
    {.name = "dotnet", .language = ".NET", .numbers = 1},
};

struct ImportInterpreters {
    Project *project;
    bool is_overridden; /* the user has named the environment */
    GPtrArray *stored;  /* Run: all that the store had at first; NULL until they are needed */
    GHashTable *stored_ids;
    /* From a language and the label of a context to the release that the context belongs to. */
    GHashTable *owners;
};

ImportInterpreters *import_interpreters_new(Project *project, const ImportOverrides *overrides) {
    ImportInterpreters *interpreters = g_new(ImportInterpreters, 1);
    *interpreters = (ImportInterpreters){
        .project = project,
        .is_overridden = overrides->environment != NULL,
        .stored_ids = g_hash_table_new(g_str_hash, g_str_equal),
        .owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return interpreters;
}

void import_interpreters_free(ImportInterpreters *interpreters) {
    g_hash_table_unref(interpreters->owners);
    g_hash_table_unref(interpreters->stored_ids);
    g_clear_pointer(&interpreters->stored, g_ptr_array_unref);
    g_free(interpreters);
}

/* Returns a name such as "python3.11" or "java17", and lends its language. Returns NULL if the run
 * names no interpreter. */
static char *release_of(const cJSON *provenance, const char **language) {
    for (gsize i = 0; i < G_N_ELEMENTS(INTERPRETERS); i++) {
        const char *version = json_text(json_get(provenance, "packages"), INTERPRETERS[i].name);
        const char *start = version ? strpbrk(version, "0123456789") : NULL;
        if (!start)
            continue;
        *language = INTERPRETERS[i].language;
        gsize length = strspn(start, "0123456789");
        if (INTERPRETERS[i].numbers == 2 && start[length] == '.')
            length += 1 + strspn(start + length + 1, "0123456789");
        return g_strdup_printf("%s%.*s", INTERPRETERS[i].name, (int)MIN(length, 20), start);
    }
    return NULL;
}

static bool list_stored_runs(ImportInterpreters *interpreters, GError **error) {
    if (interpreters->stored)
        return true;
    if (!project_open_store(interpreters->project, STORE_WRITE, error))
        return false;
    interpreters->stored = store_runs_without_provenance(interpreters->project->store, error);
    if (!interpreters->stored)
        return false;
    EACH(const Run, run, interpreters->stored)
        g_hash_table_add(interpreters->stored_ids, run->id);
    return true;
}

/* Sets `*release` to that of the latest stored run of the language that was imported into the
 * context, if any. */
static bool find_stored_owner(const ImportInterpreters *interpreters, const Context *context,
                              const char *language, char **release, GError **error) {
    for (guint i = interpreters->stored->len; !*release && i-- > 0;) {
        const Run *run = interpreters->stored->pdata[i];
        if (run->source != SOURCE_IMPORTED || context_order(&run->context, context) != 0)
            continue;
        g_autofree char *text = store_provenance(interpreters->project->store, run, error);
        g_autoptr(cJSON) provenance = text ? json_parse_valid(text, run->id, 1, error) : NULL;
        if (!provenance)
            return false;
        const char *own_language = NULL;
        *release = release_of(provenance, &own_language);
        if (own_language != language)
            g_clear_pointer(release, g_free);
    }
    return true;
}

/* The new id derives from the old one, so importing the file again still adds nothing. */
static void refile(Run *run, const char *environment) {
    G_GNUC_UNUSED g_autofree char *id = run->id, *invocation = run->invocation,
                                  *digest = run->sha256;
    gint64 started = run->started;
    run->started = 0;
    text_replace(&run->context.environment, g_strdup(environment));
    run_assign_content_id(run, started);
}

static bool separate_run(ImportInterpreters *interpreters, ImportBuilder *contents, Run *run,
                         GError **error) {
    const char *language = NULL;
    g_autofree char *release = release_of(run->provenance, &language);
    if (!release || !g_str_equal(run->context.environment, DEFAULT_ENVIRONMENT))
        return true;
    if (!list_stored_runs(interpreters, error))
        return false;
    if (g_hash_table_contains(interpreters->stored_ids, run->id))
        return true;
    g_autofree char *context = context_label(&run->context);
    g_autofree char *label = g_strconcat(language, " ", context, NULL);
    if (!g_hash_table_contains(interpreters->owners, label)) {
        char *stored = NULL;
        if (!find_stored_owner(interpreters, &run->context, language, &stored, error))
            return false;
        g_hash_table_insert(interpreters->owners, g_strdup(label),
                            stored ? stored : g_strdup(release));
    }
    const char *owner = g_hash_table_lookup(interpreters->owners, label);
    if (g_str_equal(owner, release))
        return true;
    refile(run, release);
    import_remark(contents,
                  "it goes to the environment %s, since " DEFAULT_ENVIRONMENT " has results of %s; "
                  "to continue those, import with --environment " DEFAULT_ENVIRONMENT,
                  release, owner);
    return true;
}

bool import_interpreters_separate(ImportInterpreters *interpreters, ImportBuilder *contents,
                                  GError **error) {
    if (interpreters->is_overridden || g_str_equal(contents->format, "receipt"))
        return true;
    EACH(Run, run, contents->runs)
        if (!separate_run(interpreters, contents, run, error))
            return false;
    return true;
}
