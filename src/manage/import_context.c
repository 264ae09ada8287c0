#include "manage/import_context.h"

#include "base/common.h"
#include "base/text.h"
#include "device/device.h"
#include "host/files.h"
#include "host/git.h"
#include "model/commit.h"
#include "model/digest.h"
#include "model/record.h"
#include "store/store.h"

#include <string.h>

struct ImportResolver {
    Project *project;
    ImportOverrides overrides;
    char *machine;       /* the default, for runs that name none */
    GError *git_failure; /* why a repository that is there cannot be opened, or NULL */

    GMutex lock;         /* guards the project's repository and the fields below */
    GHashTable *visited; /* the set of hashes whose ancestry has been looked up */
    GHashTable *peeled;  /* a hash that a file named -> that of its commit */
    bool has_checkout;   /* git has been asked for the next two */
    char *head, *diff;   /* the checkout's commit and uncommitted changes; either may be NULL */
};

ImportResolver *import_resolver_new(Project *project, const ImportOverrides *overrides) {
    ImportResolver *resolver = g_new(ImportResolver, 1);
    *resolver =
        (ImportResolver){.project = project,
                         .overrides = *overrides,
                         .machine = project_machine(project, NULL),
                         .peeled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&resolver->lock);
    /* Opens the repository, if there is one, before any thread needs it. */
    project_repository(project, &resolver->git_failure);
    if (error_has_code(resolver->git_failure, ERROR_NO_REPOSITORY))
        g_clear_error(&resolver->git_failure);
    return resolver;
}

void import_resolver_free(ImportResolver *resolver) {
    g_mutex_clear(&resolver->lock);
    g_hash_table_unref(resolver->visited);
    g_hash_table_unref(resolver->peeled);
    g_free(resolver->machine);
    g_clear_error(&resolver->git_failure);
    g_free(resolver->head);
    g_free(resolver->diff);
    g_free(resolver);
}

char *imported_device_id(const char *name) {
    if (!name || !*name)
        return g_strdup(UNKNOWN_DEVICE);
    const char *colon = strchr(name, ':');
    if (!colon)
        return g_strdup(name);
    g_autofree char *backend = g_strndup(name, (gsize)(colon - name));
    g_autofree char *model = g_strndup(colon + 1, strcspn(colon + 1, "#"));
    const char *number = colon + 1 + strlen(model); /* such as "#1", or "" */
    g_autofree char *slug = device_slug(model);
    return g_strconcat(backend, ":", slug, number, NULL);
}

/* If the hash is that of an annotated tag, replaces it with that of the tag's commit. */
static void peel(ImportResolver *resolver, char **hash) {
    LOCK(&resolver->lock);
    Repository *repository = resolver->project->repository;
    if (!repository || !commit_is_hash(*hash))
        return;
    if (!g_hash_table_contains(resolver->peeled, *hash))
        g_hash_table_insert(resolver->peeled, g_strdup(*hash),
                            repository_resolve(repository, *hash));
    const char *commit = g_hash_table_lookup(resolver->peeled, *hash);
    if (commit)
        text_replace(hash, g_strdup(commit));
}

/* Gives the run the commit that its file names, or else that of --commit, or else the checkout's.
 * A name that git does not know is kept as a label. The commit stays NULL if there is none. */
static void resolve_commit(ImportResolver *resolver, Run *run) {
    if (run->commit && commit_is_hash(run->commit)) {
        peel(resolver, &run->commit);
        return;
    }
    LOCK(&resolver->lock);
    Repository *repository = resolver->project->repository;
    const char *name = run->commit ? run->commit : resolver->overrides.commit;
    if (name) {
        char *hash = repository ? repository_resolve(repository, name) : NULL;
        text_replace(&run->commit, hash ? hash : g_strdup(name));
        return;
    }
    if (repository && !resolver->has_checkout) {
        resolver->has_checkout = true;
        resolver->head = repository_resolve(repository, "HEAD");
        project_diff(resolver->project, repository, &resolver->diff, NULL);
    }
    run->commit = g_strdup(resolver->head);
    run->diff = g_strdup(resolver->diff);
}

/* `*name` is what the file says, which may be NULL or empty. */
static void resolve_name(char **name, const char *override, const char *fallback) {
    if (override)
        text_replace(name, g_strdup(override));
    else if (!*name || !**name)
        text_replace(name, g_strdup(fallback));
}

/* Drops an override where two runs of one file differ in that name. Giving both the same name would
 * merge results that the file keeps apart. */
static void drop_if_different(const char **override, const char *option, const char *one,
                              const char *other, ImportBuilder *builder) {
    if (!*override || g_strcmp0(one, other) == 0)
        return;
    import_remark(builder,
                  "--%s was not applied, since the file tells several apart; `bstore rename` "
                  "changes each",
                  option);
    *override = NULL;
}

/* Returns the overrides that can be applied to a file, which has at least one run. */
static ImportOverrides applicable_overrides(ImportOverrides overrides, ImportBuilder *builder) {
    const Run *first_run = builder->runs->pdata[0];
    const Context *first = &first_run->context;
    EACH(const Run, run, builder->runs) {
        const Context *own = &run->context;
        drop_if_different(&overrides.machine, "machine", first->machine, own->machine, builder);
        drop_if_different(&overrides.device, "device", first->device, own->device, builder);
        drop_if_different(&overrides.environment, "environment", first->environment,
                          own->environment, builder);
        if (overrides.commit && run->commit && !g_str_has_prefix(run->commit, overrides.commit))
            import_remark(builder, "--commit was not applied, since the file names its own");
    }
    return overrides;
}

static bool has_overlong_name(const Run *run) {
    const char *const names[] = {run->commit, run->context.machine, run->context.device,
                                 run->context.environment};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (strlen(names[i]) > LIMIT_NAME_BYTES)
            return true;
    return false;
}

/* Returns the start to record for a run, in microseconds since 1970. The newest run of a series is
 * the one that counts, so runs need an order even if their file gives no time, or only the day on
 * which it was written. Those get the file's modification time, plus their position in the file. */
static gint64 start_time_of(const Run *run, const char *path, guint position) {
    bool has_time_of_day = run->started % G_TIME_SPAN_DAY != 0;
    gint64 written = has_time_of_day ? 0 : files_modified(path);
    if (written == 0)
        return run->started;
    gint64 day_written = written - written % G_TIME_SPAN_DAY;
    if (run->started == 0 || run->started == day_written)
        return written + position;
    return run->started;
}

static bool resolve_run(ImportResolver *resolver, const ImportOverrides *overrides,
                        ImportBuilder *builder, guint position, GError **error) {
    Run *run = builder->runs->pdata[position];
    Context *context = &run->context;
    resolve_name(&context->machine, overrides->machine, resolver->machine);
    text_replace(&context->device, overrides->device ? g_strdup(overrides->device)
                                                     : imported_device_id(context->device));
    resolve_name(&context->environment, overrides->environment, DEFAULT_ENVIRONMENT);
    resolve_commit(resolver, run);
    if (resolver->git_failure && !run->commit)
        return error_set(error, "%s: it names no commit; %s", builder->path,
                         resolver->git_failure->message);
    if (resolver->git_failure && !commit_is_hash(run->commit))
        import_remark(builder, "'%s' is kept as a plain label; %s", run->commit,
                      resolver->git_failure->message);
    if (!run->commit)
        return error_set(
            error, "%s: it names no commit, and there is no checkout here; name one with --commit",
            builder->path);
    if (has_overlong_name(run))
        return error_set(error, "%s has a name over the limit of %d bytes", builder->path,
                         LIMIT_NAME_BYTES);
    run_assign_content_id(run, start_time_of(run, builder->path, position));
    return true;
}

/* Only the runs of receipts come with ids, and only receipts can hold notes and no run. */
static bool holds_receipts(const ImportBuilder *builder) {
    if (builder->runs->len == 0)
        return true;
    const Run *first = builder->runs->pdata[0];
    return first->id != NULL;
}

/* The store needs a commit for every run, even if nothing is known of it but its name. */
static void add_placeholder_commits(ImportBuilder *builder) {
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Commit, commit, builder->commits)
        g_hash_table_add(hashes, commit->hash);
    EACH(const Run, run, builder->runs) {
        bool is_new = g_hash_table_add(hashes, run->commit);
        if (is_new)
            g_ptr_array_add(builder->commits,
                            commit_new(run->commit, NULL, run->started / G_USEC_PER_SEC, ""));
    }
}

bool import_resolver_resolve(ImportResolver *resolver, ImportBuilder *builder, GError **error) {
    const ImportOverrides *named = &resolver->overrides;
    if (holds_receipts(builder)) {
        if (named->machine || named->device || named->environment || named->commit)
            import_remark(builder,
                          "receipts are imported as they are; `bstore rename` changes their names");
    } else {
        EACH(Commit, commit, builder->commits)
            peel(resolver, &commit->hash);
        const ImportOverrides overrides = applicable_overrides(*named, builder);
        for (guint i = 0; i < builder->runs->len; i++)
            if (!resolve_run(resolver, &overrides, builder, i, error))
                return false;
    }
    add_placeholder_commits(builder);
    return true;
}

/* Stops the walk through the ancestors at a commit that it has met before, or that is stored. */
static bool is_known(const char *hash, void *data) {
    ImportResolver *resolver = data;
    bool is_first_visit = g_hash_table_add(resolver->visited, g_strdup(hash));
    if (!is_first_visit)
        return true;
    /* If the store cannot be read, adding the commits fails next and says why. */
    bool is_stored = false;
    return store_knows_ancestry(resolver->project->store, hash, &is_stored, NULL) && is_stored;
}

void import_resolver_add_ancestry(ImportResolver *resolver, GPtrArray *commits) {
    LOCK(&resolver->lock);
    Repository *repository = resolver->project->repository;
    if (!repository)
        return;
    guint count = commits->len; /* the loop appends to the array */
    for (guint i = 0; i < count; i++) {
        const Commit *commit = commits->pdata[i];
        if (commit->is_placeholder && commit_is_hash(commit->hash))
            g_ptr_array_extend_and_steal(
                commits, repository_ancestry(repository, commit->hash, is_known, resolver));
    }
}
