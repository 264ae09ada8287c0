#include "store/parallel.h"

typedef struct {
    const char *path;
    int count, next;
    ParallelFn *function;
    void *data;
} ParallelFor;

/* Gives its error, or NULL. */
static void *work(void *shared) {
    ParallelFor *loop = shared;
    GError *error = NULL;
    g_autoptr(Store) store = store_open(loop->path, STORE_READ, &error);
    for (int piece = 0; !error && (piece = g_atomic_int_add(&loop->next, 1)) < loop->count;)
        loop->function(store, (guint)piece, loop->data, &error);
    if (error)
        g_atomic_int_set(&loop->next, loop->count);
    return error;
}

bool store_parallel_for(const Store *store, guint count, ParallelFn *function, void *data,
                        GError **error) {
    ParallelFor loop = {.path = store_path(store),
                        .count = (int)count,
                        .next = 0,
                        .function = function,
                        .data = data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(count, g_get_num_processors()))
        g_ptr_array_add(threads, g_thread_new("crew", work, &loop));
    bool is_done = true;
    EACH(GThread, thread, threads) {
        GError *own = g_thread_join(thread);
        if (own)
            g_propagate_error(is_done ? error : NULL, own);
        is_done &= !own;
    }
    return is_done;
}
