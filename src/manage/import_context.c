#include "manage/import_context.h"

#include "base/text.h"
#include "device/device.h"
#include "model/digest.h"
#include "project/source_revision.h"

#include <string.h>
#include <sys/stat.h>

struct Filer {
    Project *project;
    Refiling refiling;
    char *machine;
    GMutex lock;       /* for the project's repository, and what follows */
    GHashTable *known; /* hashes whose ancestry has been added */
    bool has_checkout; /* the next two have been asked for */
    char *head, *diff;
};

Filer *filer_new(Project *project, const Refiling *refiling) {
    Filer *filer = g_new0(Filer, 1);
    *filer = (Filer){project, *refiling, project_machine(project, NULL),
                     .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&filer->lock);
    project_repository(project, NULL);
    return filer;
}

void filer_free(Filer *filer) {
    g_mutex_clear(&filer->lock);
    g_hash_table_unref(filer->known);
    g_free(filer->machine);
    g_free(filer->head);
    g_free(filer->diff);
    g_free(filer);
}

char *filing_device_id(const char *told) {
    const char *model = told ? strchr(told, ':') : NULL;
    if (!model)
        return g_strdup(told && *told ? told : UNKNOWN_DEVICE);
    const char *number = model + strcspn(model, "#");
    g_autofree char *name = g_strndup(model + 1, (gsize)(number - model - 1)),
                    *slug = device_slug(name);
    return g_strdup_printf("%.*s:%s%s", (int)(model - told), told, slug, number);
}

/* A file's own commit stands: --commit is for files that name none. */
static void settle_commit(Filer *filer, Run *run) {
    if (run->commit && strlen(run->commit) >= FULL_HASH)
        return;
    LOCK(&filer->lock);
    Repository *repository = filer->project->repository;
    const char *name = run->commit ? run->commit : filer->refiling.commit;
    if (!name && repository && !filer->has_checkout) {
        filer->has_checkout = true;
        filer->head = repository_resolve(repository, "HEAD");
        subject_diff(filer->project, repository, &filer->diff, NULL);
    }
    char *hash = name && repository ? repository_resolve(repository, name) : NULL;
    run->diff = name ? NULL : g_strdup(filer->diff);
    text_replace(&run->commit, hash ? hash : g_strdup(name ? name : filer->head));
}

static void settle(char **part, const char *named, const char *usual) {
    if (named || !*part || !**part)
        text_replace(part, g_strdup(named ? named : usual));
}

/* An option cannot stand for two things that one file tells apart, so there the file's own stand.
 */
static Refiling fit_refiling(Refiling refiling, Haul *haul) {
    const Context *first = &((const Run *)haul->runs->pdata[0])->context;
    EACH(const Run, run, haul->runs) {
        const struct {
            const char *option, **named;
            bool is_its_own;
        } parts[] = {
            {"machine", &refiling.machine, g_strcmp0(first->machine, run->context.machine) != 0},
            {"device", &refiling.device, g_strcmp0(first->device, run->context.device) != 0},
            {"environment", &refiling.environment,
             g_strcmp0(first->environment, run->context.environment) != 0}};
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
            if (*parts[i].named && parts[i].is_its_own) {
                haul_remark(haul,
                            "--%s was not applied, since the file tells several apart; `bstore "
                            "rename` changes each",
                            parts[i].option);
                *parts[i].named = NULL;
            }
        }
        if (refiling.commit && run->commit && !g_str_has_prefix(run->commit, refiling.commit))
            haul_remark(haul, "--commit was not applied, since the file names its own");
    }
    return refiling;
}

static bool file_run(Filer *filer, const Refiling *refiling, const Haul *haul, guint place,
                     GError **error) {
    Run *run = haul->runs->pdata[place];
    Context *context = &run->context;
    settle(&context->machine, refiling->machine, filer->machine);
    text_replace(&context->device,
                 refiling->device ? g_strdup(refiling->device) : filing_device_id(context->device));
    settle(&context->environment, refiling->environment, DEFAULT_ENVIRONMENT);
    settle_commit(filer, run);
    if (!run->commit)
        return error_set(
            error, "%s: it names no commit, and there is no checkout here; name one with --commit",
            haul->path);
    if (MAX(MAX(strlen(run->commit), strlen(context->machine)),
            MAX(strlen(context->device), strlen(context->environment))) > LIMIT_NAME_BYTES)
        return error_set(error, "%s has a name over the limit of %d bytes", haul->path,
                         LIMIT_NAME_BYTES);
    /* The file's own time orders runs that tell none, or only the day on which it was written. */
    struct stat file = {0};
    bool is_vague = run->started % G_TIME_SPAN_DAY == 0 && stat(haul->path, &file) == 0;
    gint64 written = file.st_mtim.tv_sec * G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000;
    is_vague &= run->started == 0 || run->started == written - written % G_TIME_SPAN_DAY;
    run_seal(run, is_vague ? written + place : run->started);
    return true;
}

bool filer_file(Filer *filer, Haul *haul, GError **error) {
    const Refiling *named = &filer->refiling;
    bool is_receipt = haul->runs->len == 0 || ((const Run *)haul->runs->pdata[0])->id;
    if (is_receipt && (named->machine || named->device || named->environment || named->commit))
        haul_remark(haul, "receipts are imported as they are; `bstore rename` changes their names");
    const Refiling refiling = is_receipt ? *named : fit_refiling(*named, haul);

    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Commit, commit, haul->commits)
        g_hash_table_add(told, commit->hash);
    for (guint i = 0; i < haul->runs->len; i++) {
        const Run *run = haul->runs->pdata[i];
        if (!is_receipt && !file_run(filer, &refiling, haul, i, error))
            return false;
        if (g_hash_table_add(told, run->commit))
            g_ptr_array_add(haul->commits,
                            commit_new(run->commit, NULL, run->started / G_USEC_PER_SEC, ""));
    }
    return true;
}

static bool is_known(const char *hash, void *data) {
    Filer *filer = data;
    if (!g_hash_table_add(filer->known, g_strdup(hash)))
        return true;
    g_autoptr(Commit) commit = store_find_commit(filer->project->store, hash);
    return commit && !commit->is_sketch;
}

void filer_add_ancestry(Filer *filer, GPtrArray *commits) {
    LOCK(&filer->lock);
    Repository *repository = filer->project->repository;
    for (guint i = 0, count = commits->len; repository && i < count; i++) {
        const Commit *commit = commits->pdata[i];
        if (commit->is_sketch && strlen(commit->hash) == FULL_HASH)
            g_ptr_array_extend_and_steal(
                commits, repository_ancestry(repository, commit->hash, is_known, filer));
    }
}
