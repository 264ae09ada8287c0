/* Reads a repository through the git program. */
#include "host/git_objects.h"
#include "host/git_reader.h"
#include "host/git_tool.h"

#include <string.h>

typedef struct {
    char *folder;
    GitObjects *objects;
} ProgramRepository;

static void *open_repository(const char *folder, char **top, GError **error) {
    g_autofree char *is_checkout =
        git_tool_output(folder, NULL, ARGUMENTS("rev-parse", "--is-inside-work-tree"), error);
    if (!is_checkout)
        return NULL;
    if (g_str_equal(is_checkout, "true")) {
        g_autofree char *path =
            git_tool_output(folder, NULL, ARGUMENTS("rev-parse", "--show-toplevel"), error);
        if (!path)
            return NULL;
        *top = g_build_filename(path, "/", NULL);
    }
    ProgramRepository *repository = g_new(ProgramRepository, 1);
    *repository =
        (ProgramRepository){.folder = g_strdup(folder), .objects = git_objects_new(folder)};
    return repository;
}

static void close_repository(void *handle) {
    ProgramRepository *repository = handle;
    git_objects_free(repository->objects);
    g_free(repository->folder);
    g_free(repository);
}

static char *resolve(void *handle, const char *name) {
    const ProgramRepository *repository = handle;
    char *hash = NULL;
    g_free(git_objects_read_commit(repository->objects, name, &hash));
    return hash;
}

static char *output_of(const ProgramRepository *repository, const char *const *arguments) {
    return git_tool_output(repository->folder, NULL, arguments, NULL);
}

static char *symbolic_target(void *handle, const char *name) {
    return output_of(handle, ARGUMENTS("symbolic-ref", "--quiet", name));
}

static GStrv ref_names(void *handle, const char *prefix) {
    g_autofree char *lines =
        output_of(handle, ARGUMENTS("for-each-ref", "--format=%(refname)", prefix));
    return g_strsplit(lines ? lines : "", "\n", -1);
}

static char *setting(void *handle, const char *key) {
    return output_of(handle, ARGUMENTS("config", "--get", key));
}

/* The subject is the message's first paragraph, on one line. */
static char *subject_of(const char *message) {
    g_auto(GStrv) lines = g_strsplit(message + strspn(message, "\n"), "\n", -1);
    GString *subject = g_string_new(NULL);
    for (char **line = lines; *line && *g_strstrip(*line); line++)
        g_string_append_printf(subject, "%s%s", subject->len > 0 ? " " : "", *line);
    return g_string_free(subject, FALSE);
}

/* A commit's text has headers such as "parent HASH" and "committer NAME <ADDRESS> SECONDS ZONE",
 * then a blank line, and then its message. */
static Commit *parse_commit(const char *hash, const char *text) {
    g_auto(GStrv) halves = g_strsplit(text, "\n\n", 2);
    if (!halves[0])
        return NULL;
    g_auto(GStrv) headers = g_strsplit(halves[0], "\n", -1);
    g_autoptr(GString) parents = g_string_new(NULL);
    gint64 date = 0;
    for (char **header = headers; *header; header++) {
        const char *address_end = strrchr(*header, '>');
        if (g_str_has_prefix(*header, "parent "))
            g_string_append(parents, strchr(*header, ' '));
        else if (g_str_has_prefix(*header, "committer ") && address_end)
            date = g_ascii_strtoll(address_end + 1, NULL, 10);
    }
    g_autofree char *subject = subject_of(halves[1] ? halves[1] : "");
    return commit_new(hash, g_strchug(parents->str), date, subject);
}

static Commit *read_commit(void *handle, const char *hash) {
    const ProgramRepository *repository = handle;
    g_autofree char *found = NULL;
    g_autofree char *text = git_objects_read_commit(repository->objects, hash, &found);
    return text && g_str_equal(found, hash) ? parse_commit(hash, text) : NULL;
}

const GitReader PROGRAM_READER = {
    .open = open_repository,
    .close = close_repository,
    .resolve = resolve,
    .symbolic_target = symbolic_target,
    .ref_names = ref_names,
    .setting = setting,
    .read_commit = read_commit,
};
