#include "host/git_objects.h"

#include "host/git_tool.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct GitObjects {
    char *folder;
    FILE *channel; /* git's stdin and stdout; NULL while it is not running */
    GPid process;
};

GitObjects *git_objects_new(const char *folder) {
    GitObjects *objects = g_new0(GitObjects, 1);
    objects->folder = g_strdup(folder);
    return objects;
}

/* Unlike a pipe, a socket can be written to without a SIGPIPE if git has died. */
static bool start(GitObjects *objects) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    bool is_started = git_tool_start(objects->folder, ARGUMENTS(GIT_OFFLINE),
                                     ARGUMENTS("--no-replace-objects", "cat-file", "--batch"),
                                     ends[1], &objects->process);
    close(ends[1]);
    if (is_started)
        objects->channel = fdopen(ends[0], "r");
    else
        close(ends[0]);
    return objects->channel != NULL;
}

static void stop(GitObjects *objects) {
    if (!objects->channel)
        return;
    g_clear_pointer(&objects->channel, fclose);
    waitpid(objects->process, NULL, 0);
}

void git_objects_free(GitObjects *objects) {
    stop(objects);
    g_free(objects->folder);
    g_free(objects);
}

/* Returns the words of the line with which git answers, or NULL if git has ended. For a commit,
 * they are its hash, "commit" and its size. */
static GStrv ask(GitObjects *objects, const char *name) {
    g_autofree char *request = g_strconcat(name, "^{commit}\n", NULL), *line = NULL;
    size_t capacity = 0;
    if (send(fileno(objects->channel), request, strlen(request), MSG_NOSIGNAL) < 0 ||
        getline(&line, &capacity, objects->channel) <= 0)
        return NULL;
    return g_strsplit(line, " ", -1);
}

char *git_objects_read_commit(GitObjects *objects, const char *name, char **hash) {
    /* No ref has these characters, which would confuse the request or the answer. */
    if (strpbrk(name, " \r\n") || (!objects->channel && !start(objects)))
        return NULL;
    g_auto(GStrv) answer = ask(objects, name);
    if (!answer)
        stop(objects);
    if (!answer || g_strv_length(answer) != 3)
        return NULL;

    gsize size = g_ascii_strtoull(answer[2], NULL, 10);
    g_autofree char *text = g_malloc(size + 1); /* a newline follows it */
    if (fread(text, 1, size + 1, objects->channel) != size + 1) {
        stop(objects);
        return NULL;
    }
    text[size] = '\0';
    *hash = g_strdup(answer[0]);
    return g_steal_pointer(&text);
}
