#include "store/parallel.h"

/* What the threads of one loop share. */
typedef struct {
    const char *path;
    ParallelFn *function;
    void *data;
    int count;
    int next; /* the first index that no thread has taken; atomic */
} ParallelFor;

static bool run_iterations(ParallelFor *loop, GError **error) {
    g_autoptr(Store) store = store_open(loop->path, STORE_READ, error);
    if (!store)
        return false;
    for (;;) {
        int index = g_atomic_int_add(&loop->next, 1);
        if (index >= loop->count)
            return true;
        if (!loop->function(store, (guint)index, loop->data, error))
            return false;
    }
}

/* Returns the thread's GError, or NULL. */
static void *thread_main(void *data) {
    ParallelFor *loop = data;
    GError *error = NULL;
    if (!run_iterations(loop, &error))
        g_atomic_int_set(&loop->next, loop->count); /* which stops the other threads */
    return error;
}

bool store_parallel_for(const Store *store, guint count, ParallelFn *function, void *data,
                        GError **error) {
    ParallelFor loop = {
        .path = store_path(store), .function = function, .data = data, .count = (int)count};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(count, g_get_num_processors()))
        g_ptr_array_add(threads, g_thread_new("store-reader", thread_main, &loop));

    GError *first_failure = NULL;
    EACH(GThread, thread, threads) {
        g_autoptr(GError) failure = g_thread_join(thread);
        if (!first_failure)
            first_failure = g_steal_pointer(&failure);
    }
    if (first_failure)
        return error_propagate(error, &first_failure);
    return true;
}
