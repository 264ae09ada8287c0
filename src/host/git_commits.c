#include "host/git_commits.h"

#include "host/git_batch.h"
#include "host/git_tool.h"

#include <string.h>

/* A listing is made once the single requests have cost about half as much as it will. Each is
 * longer than the one before, up to a limit that bounds the memory. */
enum { FIRST_LISTING = 1024, LISTING_GROWTH = 5, LAST_LISTING = 128000, LISTED_PER_REQUEST = 32 };

struct GitCommits {
    char *folder;
    GitBatch *batch;
    GHashTable *known;  /* Commit, by its hash */
    guint requests;     /* how many commits git has been asked for singly */
    guint next_listing; /* its length, or 0 if there is to be no other */
};

GitCommits *git_commits_new(const char *folder) {
    GitCommits *commits = g_new(GitCommits, 1);
    *commits = (GitCommits){
        .folder = g_strdup(folder),
        .batch = git_batch_new(folder, GIT_BATCH_CONTENTS),
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)commit_free),
        .next_listing = FIRST_LISTING};
    return commits;
}

void git_commits_free(GitCommits *commits) {
    g_hash_table_unref(commits->known);
    git_batch_free(commits->batch);
    g_free(commits->folder);
    g_free(commits);
}

/* The subject is the message's first paragraph, on one line. */
static char *subject_of(const char *message) {
    g_auto(GStrv) lines = g_strsplit(message + strspn(message, " \t\r\n"), "\n", -1);
    GString *subject = g_string_new(NULL);
    for (char **line = lines; *line && *g_strstrip(*line); line++)
        g_string_append_printf(subject, "%s%s", subject->len > 0 ? " " : "", *line);
    return g_string_free(subject, FALSE);
}

/* A commit's text has headers such as "parent HASH" and "committer NAME <ADDRESS> SECONDS ZONE",
 * then a blank line, and then its message. */
static void add_commit(GitCommits *commits, const char *hash, const char *text) {
    g_auto(GStrv) halves = g_strsplit(text, "\n\n", 2);
    if (!halves[0] || g_hash_table_contains(commits->known, hash))
        return;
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
    Commit *commit = commit_new(hash, g_strchug(parents->str), date, subject);
    g_hash_table_insert(commits->known, commit->hash, commit);
}

/* For the hash of a tag, git answers with the commit to which that leads. */
static void request_one(GitCommits *commits, const char *hash) {
    g_autofree char *name = g_strconcat(hash, "^{commit}", NULL);
    g_auto(GitObject) object = {0};
    git_batch_ask(commits->batch, name, &object);
    if (object.hash)
        add_commit(commits, object.hash, object.contents);
    commits->requests++;
}

/* Each record is a line with the hash, and then the commit's text. GIT_FLUSH keeps git from
 * writing each by itself. */
static void list_newest(GitCommits *commits) {
    guint length = commits->next_listing;
    g_autofree char *limit = g_strdup_printf("--max-count=%u", length);
    g_auto(GStrv) records =
        git_tool_list(commits->folder, ARGUMENTS(GIT_OFFLINE, "GIT_FLUSH=0"),
                      ARGUMENTS("--no-replace-objects", "rev-list", "--header", "--encoding=none",
                                "--ignore-missing", "--all", limit),
                      NULL);
    for (char **record = records; record && *record; record++) {
        g_autofree char *hash = g_strndup(*record, strcspn(*record, "\n"));
        add_commit(commits, hash, *record);
    }
    bool has_more = records && g_strv_length(records) == length && length < LAST_LISTING;
    commits->next_listing = has_more ? length * LISTING_GROWTH : 0;
}

const Commit *git_commits_find(GitCommits *commits, const char *hash) {
    if (!g_hash_table_contains(commits->known, hash))
        request_one(commits, hash);
    if (commits->next_listing > 0 &&
        commits->requests * LISTED_PER_REQUEST >= commits->next_listing)
        list_newest(commits);
    return g_hash_table_lookup(commits->known, hash);
}
