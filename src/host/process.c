#include "host/process.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "host/files.h"
#include "host/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 65536, LONGEST_POLL_MS = 60000 };

/* How long the launcher gets to kill what it started; a stuck device driver can hold a process. */
static const double KILL_SECONDS = 5;

/* Each descriptor is -1 once it is closed. */
struct Process {
    char *program;
    bool is_running;   /* it was started, and its report has not been collected yet */
    GPid launcher;     /* 0 for a fork, which its server supervises */
    pid_t group;       /* the program's process group */
    int control;       /* the socket to the launcher */
    int channel;       /* the socket to a worker */
    int output_pipe;   /* from its stderr, and from its stdout unless that is discarded */
    GString *received; /* what came on `channel`, and has not been returned as a line yet */
    GString *output;   /* the end of what came on `output_pipe` */
    LaunchReport report;
    bool has_report;
    GError *spawn_error;
};

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Appends the result of one read() to `text`. Closes the descriptor at the end of the file, or on
 * an error. */
static void read_chunk(int *descriptor, GString *text) {
    char chunk[CHUNK_BYTES];
    ssize_t size = read(*descriptor, chunk, sizeof chunk);
    if (size > 0)
        g_string_append_len(text, chunk, size);
    else if (size == 0 || errno != EINTR)
        close_descriptor(descriptor);
}

static void read_output(Process *process) {
    read_chunk(&process->output_pipe, process->output);
    if (process->output->len > 2 * LIMIT_OUTPUT_BYTES)
        g_string_erase(process->output, 0, (gssize)(process->output->len - LIMIT_OUTPUT_BYTES));
}

/* Waits until `descriptor` can be read. It reads the process's output meanwhile, so that a full
 * pipe never blocks the process. */
static Wait wait_readable(Process *process, int descriptor, double deadline, bool interruptible) {
    if (descriptor < 0)
        return WAIT_CLOSED;
    for (;;) {
        struct pollfd watched[] = {
            {.fd = descriptor, .events = POLLIN},
            {.fd = process->output_pipe, .events = POLLIN},
            {.fd = interruptible ? interrupt_descriptor() : -1, .events = POLLIN}};
        double left = deadline - clock_seconds();
        poll(watched, G_N_ELEMENTS(watched), (int)ceil(CLAMP(left * 1000, 0, LONGEST_POLL_MS)));
        if (interruptible && interrupt_requested())
            return WAIT_INTERRUPTED;
        if (watched[0].revents)
            return WAIT_OK;
        if (watched[1].revents)
            read_output(process);
        if (left <= 0)
            return WAIT_TIMED_OUT;
    }
}

static GStrv launcher_argv(ProcessKind kind, const char *const *argv) {
    g_autofree char *folder = files_part_folder(PART_HELPERS);
    g_autofree char *launcher = g_build_filename(folder, "bstore-launch", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, launcher);
    g_strv_builder_add(builder, kind == PROCESS_MEASURED ? LAUNCH_AWAIT : LAUNCH_KILL);
    g_strv_builder_addv(builder, (const char **)argv);
    return g_strv_builder_end(builder);
}

static Process *process_new(const char *program) {
    Process *process = g_new(Process, 1);
    *process = (Process){
        .program = g_strdup(program), .received = g_string_new(NULL), .output = g_string_new(NULL)};
    return process;
}

/* The descriptors for the other side, in the order in which a fork server gets them. */
enum { END_CONTROL, END_CHANNEL, END_OUTPUT, END_COUNT };

/* Uses sockets rather than pipes where we write, so that a dead reader raises no SIGPIPE. */
static bool connect_process(Process *process, bool is_worker, int ends[END_COUNT]) {
    int control[2] = {-1, -1};
    int channel[2] = {-1, -1};
    int output_pipe[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0 ||
        (is_worker && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0) ||
        pipe2(output_pipe, O_CLOEXEC) != 0)
        error_set_errno(&process->spawn_error, "connect to", process->program);
    process->control = control[0];
    process->channel = channel[0];
    process->output_pipe = output_pipe[0];
    ends[END_CONTROL] = control[1];
    ends[END_CHANNEL] = channel[1];
    ends[END_OUTPUT] = output_pipe[1];
    return !process->spawn_error;
}

static void close_ends(int ends[END_COUNT]) {
    for (int i = 0; i < END_COUNT; i++)
        close_descriptor(&ends[i]);
}

static bool receive_group(Process *process) {
    return recv(process->control, &process->group, sizeof process->group, MSG_WAITALL) ==
           sizeof process->group;
}

Process *process_start(ProcessKind kind, const char *const *argv, const ExecEnv *env) {
    Process *process = process_new(argv[0]);
    bool is_worker = kind == PROCESS_WORKER;
    int ends[END_COUNT];
    if (connect_process(process, is_worker, ends)) {
        g_auto(GStrv) command = launcher_argv(kind, argv);
        const int sources[] = {ends[END_CONTROL], ends[END_CHANNEL], ends[END_CHANNEL]};
        const int targets[] = {LAUNCH_CONTROL, LAUNCH_REQUESTS, LAUNCH_REPLIES};
        bool quiet = kind == PROCESS_MEASURED;
        process->is_running = g_spawn_async_with_pipes_and_fds(
            env->directory, (const char *const *)command, (const char *const *)env->variables,
            G_SPAWN_DO_NOT_REAP_CHILD | (quiet ? G_SPAWN_STDOUT_TO_DEV_NULL : 0), NULL, NULL, -1,
            quiet ? -1 : ends[END_OUTPUT], ends[END_OUTPUT], sources, targets, is_worker ? 3 : 1,
            &process->launcher, NULL, NULL, NULL, &process->spawn_error);
    }
    close_ends(ends);
    if (process->is_running)
        receive_group(process);
    return process;
}

static bool send_with_ends(int socket, const char *line, const int ends[END_COUNT]) {
    g_autofree char *ended = g_strconcat(line, "\n", NULL);
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(END_COUNT * sizeof(int))];
    } rights = {.bytes = {0}};
    rights.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(END_COUNT * sizeof(int)),
                                     .cmsg_level = SOL_SOCKET,
                                     .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&rights.header), ends, END_COUNT * sizeof(int));
    const struct msghdr message = {.msg_iov =
                                       &(struct iovec){.iov_base = ended, .iov_len = strlen(ended)},
                                   .msg_iovlen = 1,
                                   .msg_control = &rights,
                                   .msg_controllen = sizeof rights};
    return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)strlen(ended);
}

Process *process_fork(const Process *server, const char *request, double seconds) {
    g_autoptr(Process) process = process_new(server->program);
    int ends[END_COUNT];
    bool is_sent =
        connect_process(process, true, ends) && send_with_ends(server->channel, request, ends);
    close_ends(ends);
    process->is_running =
        is_sent &&
        wait_readable(process, process->control, clock_seconds() + seconds, true) == WAIT_OK &&
        receive_group(process);
    return process->is_running ? g_steal_pointer(&process) : NULL;
}

void process_send_line(Process *process, const char *line) {
    g_autofree char *ended = g_strconcat(line, "\n", NULL);
    send(process->channel, ended, strlen(ended), MSG_NOSIGNAL | MSG_DONTWAIT);
}

Wait process_receive_line(Process *process, double seconds, gsize limit, GString **line) {
    double deadline = clock_seconds() + seconds;
    GString *received = process->received;
    const char *end = memchr(received->str, '\n', received->len);
    while (!end) {
        gsize searched = received->len;
        if (searched > limit)
            return WAIT_TOO_LONG;
        if (searched > 0 && clock_seconds() > deadline)
            return WAIT_TIMED_OUT;
        Wait wait = wait_readable(process, process->channel, deadline, true);
        if (wait != WAIT_OK)
            return wait;
        read_chunk(&process->channel, received);
        end = memchr(received->str + searched, '\n', received->len - searched);
    }
    *line = g_string_new_len(received->str, end - received->str);
    g_string_erase(received, 0, end - received->str + 1);
    return WAIT_OK;
}

void process_set_suspended(Process *process, bool held) {
    if (process->is_running && process->group > 0)
        kill(-process->group, held ? SIGSTOP : SIGCONT);
}

/* Has the launcher kill whatever still runs, and collects its report and the rest of the output. */
static void stop_and_reap(Process *process) {
    shutdown(process->control, SHUT_WR);
    double deadline = clock_seconds() + KILL_SECONDS;
    if (wait_readable(process, process->control, deadline, false) == WAIT_OK)
        process->has_report = recv(process->control, &process->report, sizeof process->report,
                                   MSG_WAITALL) == sizeof process->report;
    else if (process->launcher)
        kill(process->launcher, SIGKILL);
    if (process->launcher)
        waitpid(process->launcher, NULL, 0);
    process->is_running = false;

    while (process->output_pipe >= 0 && clock_seconds() < deadline &&
           poll(&(struct pollfd){.fd = process->output_pipe, .events = POLLIN}, 1, 0) > 0)
        read_output(process);
}

Wait process_finish(Process *process, double seconds) {
    if (!process->is_running)
        return WAIT_OK;
    Wait wait = wait_readable(process, process->control, clock_seconds() + seconds, true);
    stop_and_reap(process);
    return wait;
}

void process_free(Process *process) {
    if (process->is_running)
        stop_and_reap(process);
    close_descriptor(&process->control);
    close_descriptor(&process->channel);
    close_descriptor(&process->output_pipe);
    g_free(process->program);
    g_string_free(process->received, TRUE);
    g_string_free(process->output, TRUE);
    g_clear_error(&process->spawn_error);
    g_free(process);
}

const LaunchReport *process_report(const Process *process) {
    return &process->report;
}

bool process_is_fork(const Process *process) {
    return !process->launcher && !process->spawn_error;
}

bool process_succeeded(const Process *process) {
    return process->has_report && process->report.finished && process->report.status == 0;
}

char *process_output(const Process *process) {
    const GString *output = process->output;
    gsize kept = MIN(output->len, LIMIT_OUTPUT_BYTES);
    return g_utf8_make_valid(output->str + output->len - kept, (gssize)kept);
}

static const char *advise_on_program(const Process *process) {
    if (process->report.exec_errno == ENOENT && strchr(process->program, ' '))
        return "; give each argument as a string of its own";
    if (process->report.exec_errno == ENOENT && !strchr(process->program, '/'))
        return "; it is not in PATH, and a file beside the config is written ./NAME";
    return "";
}

char *process_describe_end(const Process *process) {
    const LaunchReport *report = &process->report;
    if (process->spawn_error)
        return g_strdup_printf("could not be started: %s", process->spawn_error->message);
    if (report->exec_errno)
        return g_strdup_printf("could not be started: %s: %s%s", process->program,
                               g_strerror(report->exec_errno), advise_on_program(process));

    GString *text = g_string_new(NULL);
    if (!report->finished)
        g_string_append(text, "was stopped");
    else if (WIFSIGNALED(report->status))
        g_string_append_printf(text, "died of signal %d (%s)", WTERMSIG(report->status),
                               g_strsignal(WTERMSIG(report->status)));
    else
        g_string_append_printf(text, "exited with status %d", WEXITSTATUS(report->status));

    g_autofree char *output = process_output(process);
    g_autofree char *last = text_last_line(output);
    if (*last)
        g_string_append_printf(text, ": %s", last);
    return g_string_free(text, FALSE);
}

bool process_set_error(const Process *process, const char *line, GError **error) {
    g_autofree char *output = g_strchomp(process_output(process));
    g_autofree char *end = process_describe_end(process);
    if (strchr(output, '\n'))
        return error_set(error, "`%s` %.*s. Its output:\n%s", line, (int)strcspn(end, ":"), end,
                         output);
    return error_set(error, "`%s` %s", line, end);
}

char *process_run_shell(const char *line, const ExecEnv *env, double seconds, GError **error) {
    const char *const argv[] = {"/bin/sh", "-c", line, NULL};
    g_autoptr(Process) process = process_start(PROCESS_UNTIMED, argv, env);
    process_finish(process, seconds);
    if (process_succeeded(process))
        return g_strchomp(process_output(process));
    process_set_error(process, line, error);
    return NULL;
}
