#include "store/parallel.h"

typedef struct {
    const char *path;
    int count, next;
    Chore *chore;
    void *data;
} Crew;

/* Gives its error, or NULL. */
static void *work(void *shared) {
    Crew *crew = shared;
    GError *error = NULL;
    g_autoptr(Store) store = store_open(crew->path, STORE_READ, &error);
    for (int piece = 0; !error && (piece = g_atomic_int_add(&crew->next, 1)) < crew->count;)
        crew->chore(store, (guint)piece, crew->data, &error);
    if (error)
        g_atomic_int_set(&crew->next, crew->count);
    return error;
}

bool crew_work(const Store *store, guint count, Chore *chore, void *data, GError **error) {
    Crew crew = {store_path(store), (int)count, 0, chore, data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(count, g_get_num_processors()))
        g_ptr_array_add(threads, g_thread_new("crew", work, &crew));
    bool is_done = true;
    EACH(GThread, thread, threads) {
        GError *own = g_thread_join(thread);
        if (own)
            g_propagate_error(is_done ? error : NULL, own);
        is_done &= !own;
    }
    return is_done;
}
