#include "project/ci_branch.h"

#include <glib.h>
#include <string.h>

/* GITHUB_REF is "refs/heads/NAME", "refs/pull/NUMBER/merge" or "refs/tags/NAME". */
static char *github_branch(const char *ref) {
    static const char HEADS[] = "refs/heads/", PULLS[] = "refs/pull/";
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

char *ci_branch_of(const char *hash) {
    const char *github_ref = g_getenv("GITHUB_REF");
    if (github_ref && g_strcmp0(g_getenv("GITHUB_SHA"), hash) == 0)
        return github_branch(github_ref);
    return g_strcmp0(g_getenv("CI_COMMIT_SHA"), hash) == 0 ? gitlab_branch() : NULL;
}
