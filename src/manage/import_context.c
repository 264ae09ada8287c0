#include "manage/import_context.h"

#include "base/text.h"
#include "device/device.h"
#include "model/digest.h"

#include <string.h>
#include <sys/stat.h>

struct ImportResolver {
    Project *project;
    ImportOverrides overrides;
    char *machine;
    GMutex lock;       /* for the project's repository, and what follows */
    GHashTable *known; /* hashes whose ancestry has been added */
    bool has_checkout; /* the next two have been asked for */
    char *head, *diff;
};

ImportResolver *import_resolver_new(Project *project, const ImportOverrides *overrides) {
    ImportResolver *resolver = g_new0(ImportResolver, 1);
    *resolver =
        (ImportResolver){.project = project,
                         .overrides = *overrides,
                         .machine = project_machine(project, NULL),
                         .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&resolver->lock);
    project_repository(project, NULL);
    return resolver;
}

void import_resolver_free(ImportResolver *resolver) {
    g_mutex_clear(&resolver->lock);
    g_hash_table_unref(resolver->known);
    g_free(resolver->machine);
    g_free(resolver->head);
    g_free(resolver->diff);
    g_free(resolver);
}

char *imported_device_id(const char *told) {
    const char *model = told ? strchr(told, ':') : NULL;
    if (!model)
        return g_strdup(told && *told ? told : UNKNOWN_DEVICE);
    const char *number = model + strcspn(model, "#");
    g_autofree char *name = g_strndup(model + 1, (gsize)(number - model - 1)),
                    *slug = device_slug(name);
    return g_strdup_printf("%.*s:%s%s", (int)(model - told), told, slug, number);
}

/* A file's own commit stands: --commit is for files that name none. */
static void resolve_commit(ImportResolver *resolver, Run *run) {
    if (run->commit && strlen(run->commit) >= FULL_HASH)
        return;
    LOCK(&resolver->lock);
    Repository *repository = resolver->project->repository;
    const char *name = run->commit ? run->commit : resolver->overrides.commit;
    if (!name && repository && !resolver->has_checkout) {
        resolver->has_checkout = true;
        resolver->head = repository_resolve(repository, "HEAD");
        project_diff(resolver->project, repository, &resolver->diff, NULL);
    }
    char *hash = name && repository ? repository_resolve(repository, name) : NULL;
    run->diff = name ? NULL : g_strdup(resolver->diff);
    text_replace(&run->commit, hash ? hash : g_strdup(name ? name : resolver->head));
}

static void resolve_name(char **part, const char *named, const char *usual) {
    if (named || !*part || !**part)
        text_replace(part, g_strdup(named ? named : usual));
}

/* An option cannot stand for two things that one file tells apart, so there the file's own stand.
 */
static ImportOverrides applicable_overrides(ImportOverrides overrides, ImportBuilder *builder) {
    const Context *first = &((const Run *)builder->runs->pdata[0])->context;
    EACH(const Run, run, builder->runs) {
        const struct {
            const char *option, **named;
            bool is_its_own;
        } parts[] = {{.option = "machine",
                      .named = &overrides.machine,
                      .is_its_own = g_strcmp0(first->machine, run->context.machine) != 0},
                     {.option = "device",
                      .named = &overrides.device,
                      .is_its_own = g_strcmp0(first->device, run->context.device) != 0},
                     {.option = "environment",
                      .named = &overrides.environment,
                      .is_its_own = g_strcmp0(first->environment, run->context.environment) != 0}};
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
            if (*parts[i].named && parts[i].is_its_own) {
                import_remark(builder,
                              "--%s was not applied, since the file tells several apart; `bstore "
                              "rename` changes each",
                              parts[i].option);
                *parts[i].named = NULL;
            }
        }
        if (overrides.commit && run->commit && !g_str_has_prefix(run->commit, overrides.commit))
            import_remark(builder, "--commit was not applied, since the file names its own");
    }
    return overrides;
}

static bool resolve_run(ImportResolver *resolver, const ImportOverrides *overrides,
                        const ImportBuilder *builder, guint position, GError **error) {
    Run *run = builder->runs->pdata[position];
    Context *context = &run->context;
    resolve_name(&context->machine, overrides->machine, resolver->machine);
    text_replace(&context->device, overrides->device ? g_strdup(overrides->device)
                                                     : imported_device_id(context->device));
    resolve_name(&context->environment, overrides->environment, DEFAULT_ENVIRONMENT);
    resolve_commit(resolver, run);
    if (!run->commit)
        return error_set(
            error, "%s: it names no commit, and there is no checkout here; name one with --commit",
            builder->path);
    if (MAX(MAX(strlen(run->commit), strlen(context->machine)),
            MAX(strlen(context->device), strlen(context->environment))) > LIMIT_NAME_BYTES)
        return error_set(error, "%s has a name over the limit of %d bytes", builder->path,
                         LIMIT_NAME_BYTES);
    /* The file's own time orders runs that tell none, or only the day on which it was written. */
    struct stat file = {0};
    bool is_vague = run->started % G_TIME_SPAN_DAY == 0 && stat(builder->path, &file) == 0;
    gint64 written = file.st_mtim.tv_sec * G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000;
    is_vague &= run->started == 0 || run->started == written - written % G_TIME_SPAN_DAY;
    run_assign_content_id(run, is_vague ? written + position : run->started);
    return true;
}

bool import_resolver_resolve(ImportResolver *resolver, ImportBuilder *builder, GError **error) {
    const ImportOverrides *named = &resolver->overrides;
    bool is_receipt = builder->runs->len == 0 || ((const Run *)builder->runs->pdata[0])->id;
    if (is_receipt && (named->machine || named->device || named->environment || named->commit))
        import_remark(builder,
                      "receipts are imported as they are; `bstore rename` changes their names");
    const ImportOverrides overrides = is_receipt ? *named : applicable_overrides(*named, builder);

    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Commit, commit, builder->commits)
        g_hash_table_add(told, commit->hash);
    for (guint i = 0; i < builder->runs->len; i++) {
        const Run *run = builder->runs->pdata[i];
        if (!is_receipt && !resolve_run(resolver, &overrides, builder, i, error))
            return false;
        if (g_hash_table_add(told, run->commit))
            g_ptr_array_add(builder->commits,
                            commit_new(run->commit, NULL, run->started / G_USEC_PER_SEC, ""));
    }
    return true;
}

static bool is_known(const char *hash, void *data) {
    ImportResolver *resolver = data;
    if (!g_hash_table_add(resolver->known, g_strdup(hash)))
        return true;
    /* If the store cannot be read, adding the commits fails next and says why. */
    bool is_stored = false;
    return store_knows_ancestry(resolver->project->store, hash, &is_stored, NULL) && is_stored;
}

void import_resolver_add_ancestry(ImportResolver *resolver, GPtrArray *commits) {
    LOCK(&resolver->lock);
    Repository *repository = resolver->project->repository;
    for (guint i = 0, count = commits->len; repository && i < count; i++) {
        const Commit *commit = commits->pdata[i];
        if (commit->is_placeholder && strlen(commit->hash) == FULL_HASH)
            g_ptr_array_extend_and_steal(
                commits, repository_ancestry(repository, commit->hash, is_known, resolver));
    }
}
