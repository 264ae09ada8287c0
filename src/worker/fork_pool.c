#include "worker/fork_pool.h"

#include <math.h>

/* Older servers stay for the cells that have had fewer rounds, within these limits. */
enum { MAX_SERVERS = 6 };
static const double MAX_BYTES = 1 << 30;

typedef struct {
    Worker *worker;
    Round round;        /* says only whether it has failed */
    GHashTable *served; /* the Cells that have had their round, borrowed */
} ForkServer;

struct ForkPool {
    GStrv argv;
    const ExecEnv *env;
    double timeout;
    GPtrArray *servers;  /* ForkServer, oldest first */
    double server_bytes; /* 0 until the first has started */
    bool has_failed;
};

static ForkServer *fork_server_start(const ForkPool *pool) {
    ForkServer *server = g_new(ForkServer, 1);
    *server = (ForkServer){.round = round_new(NULL), .served = g_hash_table_new(NULL, NULL)};
    server->worker =
        worker_start((const char *const *)pool->argv, pool->env, pool->timeout, &server->round);
    worker_ask_to_serve_forks(server->worker);
    return server;
}

static void fork_server_free(ForkServer *server) {
    if (server->round.status == STATUS_OK)
        worker_stop_serving(server->worker);
    worker_free(server->worker);
    round_clear(&server->round);
    g_hash_table_unref(server->served);
    g_free(server);
}

ForkPool *fork_pool_new(const char *const *argv, const ExecEnv *env, double timeout) {
    ForkPool *pool = g_new(ForkPool, 1);
    *pool = (ForkPool){.argv = g_strdupv((char **)argv),
                       .env = env,
                       .timeout = timeout,
                       .servers = g_ptr_array_new_with_free_func((GDestroyNotify)fork_server_free)};
    return pool;
}

void fork_pool_free(ForkPool *pool) {
    g_ptr_array_unref(pool->servers);
    g_strfreev(pool->argv);
    g_free(pool);
}

static ForkServer *find_server(const ForkPool *pool, const Cell *cell) {
    EACH(ForkServer, server, pool->servers)
        if (!g_hash_table_contains(server->served, cell))
            return server;
    return NULL;
}

static void give_up(ForkPool *pool) {
    pool->has_failed = true;
    g_ptr_array_set_size(pool->servers, 0);
}

/* Until the size of a server is known, there is only one. */
static guint most_servers(const ForkPool *pool) {
    if (pool->server_bytes == 0)
        return 1;
    return (guint)CLAMP(floor(MAX_BYTES / pool->server_bytes), 1, MAX_SERVERS);
}

/* Nothing is measured meanwhile, so each processor may load a server. */
bool fork_pool_prepare(ForkPool *pool, const Cell *cell, guint rounds_left) {
    if (pool->has_failed || find_server(pool, cell))
        return false;
    guint most = most_servers(pool), processors = g_get_num_processors();
    guint count = CLAMP(rounds_left, 1, MIN(most, processors));
    while (pool->servers->len + count > most)
        g_ptr_array_remove_index(pool->servers, 0);

    guint first_new = pool->servers->len;
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(pool->servers, fork_server_start(pool));
    for (guint i = first_new; i < pool->servers->len; i++) {
        const ForkServer *server = pool->servers->pdata[i];
        if (worker_await_serving(server->worker, &pool->server_bytes) != STATUS_OK)
            give_up(pool);
    }
    return true;
}

/* Returns the variables that `env` adds to the pool's. Returns NULL if JSON cannot carry one. */
static cJSON *list_own_variables(const ForkPool *pool, const ExecEnv *env) {
    g_autoptr(cJSON) own = cJSON_CreateObject();
    for (char **assignment = env->variables; *assignment; assignment++) {
        if (g_strv_contains((const char *const *)pool->env->variables, *assignment))
            continue;
        if (!g_utf8_validate(*assignment, -1, NULL))
            return NULL;
        g_auto(GStrv) halves = g_strsplit(*assignment, "=", 2);
        json_put_text(own, halves[0], halves[1]);
    }
    return g_steal_pointer(&own);
}

Worker *fork_pool_start(ForkPool *pool, const ExecEnv *env, double timeout, Round *round) {
    ForkServer *server = find_server(pool, round->cell);
    if (!server)
        return NULL;
    g_hash_table_add(server->served, round->cell);
    g_autoptr(cJSON) variables = list_own_variables(pool, env);
    Worker *worker = variables ? worker_fork(server->worker, variables, timeout, round) : NULL;
    if (!worker) {
        server->round.status = STATUS_FAILED;
        give_up(pool);
    }
    return worker;
}
