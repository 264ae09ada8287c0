#include "project/ci_branch.h"

#include "base/json.h"

#include <string.h>

/* GITHUB_REF is "refs/heads/NAME", "refs/pull/NUMBER/merge" or "refs/tags/NAME". */
static const char HEADS[] = "refs/heads/", PULLS[] = "refs/pull/";

static char *github_branch(const char *ref) {
    if (g_str_has_prefix(ref, HEADS))
        return g_utf8_make_valid(ref + strlen(HEADS), -1);
    if (g_str_has_prefix(ref, PULLS))
        return g_strdup_printf("pull/%" G_GUINT64_FORMAT,
                               g_ascii_strtoull(ref + strlen(PULLS), NULL, 10));
    return NULL;
}

static char *gitlab_branch(void) {
    const char *request = g_getenv("CI_MERGE_REQUEST_IID"), *branch = g_getenv("CI_COMMIT_BRANCH");
    if (request)
        return g_strdup_printf("merge-requests/%" G_GUINT64_FORMAT,
                               g_ascii_strtoull(request, NULL, 10));
    return branch ? g_utf8_make_valid(branch, -1) : NULL;
}

/* GITHUB_SHA is that of a pull request's merge. Many jobs check out its own head instead. */
static bool is_of_github_job(const char *hash) {
    const char *path = g_getenv("GITHUB_EVENT_PATH");
    g_autoptr(cJSON) event = path ? json_read_file(path, path, NULL) : NULL;
    const char *head = json_text(json_get(json_get(event, "pull_request"), "head"), "sha");
    return g_strcmp0(g_getenv("GITHUB_SHA"), hash) == 0 ||
           (g_strcmp0(head, hash) == 0 && g_str_has_prefix(g_getenv("GITHUB_REF"), PULLS));
}

static bool is_of_gitlab_job(const char *hash) {
    return g_strcmp0(g_getenv("CI_COMMIT_SHA"), hash) == 0 ||
           g_strcmp0(g_getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), hash) == 0;
}

char *ci_branch_of(const char *hash) {
    const char *github_ref = g_getenv("GITHUB_REF");
    if (github_ref && is_of_github_job(hash))
        return github_branch(github_ref);
    return is_of_gitlab_job(hash) ? gitlab_branch() : NULL;
}
