#include "host/git_batch.h"

#include "host/git_tool.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct GitBatch {
    char *folder;
    GitBatchMode mode;
    FILE *channel; /* git's stdin and stdout; NULL while it is not running */
    GPid process;
};

void git_object_clear(GitObject *object) {
    g_clear_pointer(&object->hash, g_free);
    g_clear_pointer(&object->contents, g_free);
}

GitBatch *git_batch_new(const char *folder, GitBatchMode mode) {
    GitBatch *batch = g_new(GitBatch, 1);
    *batch = (GitBatch){.folder = g_strdup(folder), .mode = mode};
    return batch;
}

/* Unlike a pipe, a socket can be written to without a SIGPIPE if git has died. */
static bool start(GitBatch *batch) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const char *const *arguments = batch->mode == GIT_BATCH_NAMES
                                       ? ARGUMENTS("cat-file", "--batch-check")
                                       : ARGUMENTS("--no-replace-objects", "cat-file", "--batch");
    bool is_started =
        git_tool_start(batch->folder, ARGUMENTS(GIT_OFFLINE), arguments, ends[1], &batch->process);
    close(ends[1]);
    if (is_started)
        batch->channel = fdopen(ends[0], "r");
    else
        close(ends[0]);
    return batch->channel != NULL;
}

static void stop(GitBatch *batch) {
    if (!batch->channel)
        return;
    g_clear_pointer(&batch->channel, fclose);
    waitpid(batch->process, NULL, 0);
}

void git_batch_free(GitBatch *batch) {
    stop(batch);
    g_free(batch->folder);
    g_free(batch);
}

/* The line is "HASH TYPE SIZE", or else the name followed by a word such as "missing". */
static bool read_answer(GitBatch *batch, GitObject *object) {
    g_autofree char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, batch->channel) <= 0)
        return false;
    const char *last_word = strrchr(line, ' ');
    if (!last_word || !g_ascii_isdigit(last_word[1]))
        return true;

    if (batch->mode == GIT_BATCH_CONTENTS) {
        gsize size = g_ascii_strtoull(last_word + 1, NULL, 10);
        g_autofree char *contents = g_malloc(size + 1); /* a newline follows them */
        if (fread(contents, 1, size + 1, batch->channel) != size + 1)
            return false;
        contents[size] = '\0';
        object->contents = g_steal_pointer(&contents);
    }
    object->hash = g_strndup(line, strcspn(line, " "));
    return true;
}

static bool exchange(GitBatch *batch, const char *request, GitObject *object) {
    bool is_answered = send(fileno(batch->channel), request, strlen(request), MSG_NOSIGNAL) >= 0 &&
                       read_answer(batch, object);
    if (!is_answered)
        stop(batch);
    return is_answered;
}

bool git_batch_ask(GitBatch *batch, const char *name, GitObject *object) {
    /* No name has these characters, which would end the request early. */
    if (strpbrk(name, "\r\n"))
        return true;
    g_autofree char *request = g_strconcat(name, "\n", NULL);
    /* Ctrl-C may have ended a git that was running, and then a new one is asked. */
    if (batch->channel && exchange(batch, request, object))
        return true;
    return start(batch) && exchange(batch, request, object);
}
