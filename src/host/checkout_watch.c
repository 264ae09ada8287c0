#include "host/checkout_watch.h"

#include "host/files.h"
#include "host/git_tool.h"
#include "host/uncommitted.h"

struct CheckoutWatch {
    char *top, *store;
    GHashTable *stamps;   /* the name of each tracked file -> its files_stamp() */
    GHashTable *outputs;  /* likewise, with the stamp that it had after the first pass */
    GHashTable *contents; /* the name of each output -> its SHA-256 after the first pass */
    guint passes;
};

/* Returns the names of the tracked files, and of any submodules that are not checked out. */
static GStrv list_tracked(const char *top, GError **error) {
    return git_tool_list(
        top, NULL,
        ARGUMENTS("-c", "submodule.active=.", "ls-files", "-z", "--cached", "--recurse-submodules"),
        error);
}

static char *stamp_of(const CheckoutWatch *watch, const char *name) {
    g_autofree char *path = g_build_filename(watch->top, name, NULL);
    return files_stamp(path);
}

static GHashTable *stamp_table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_stamps(const CheckoutWatch *watch, char *const *names) {
    for (; names && *names; names++)
        g_hash_table_insert(watch->stamps, g_strdup(*names), stamp_of(watch, *names));
}

CheckoutWatch *checkout_watch_new(const char *top, const char *store, GError **error) {
    g_auto(GStrv) names = list_tracked(top, error);
    if (!names)
        return NULL;
    CheckoutWatch *watch = g_new(CheckoutWatch, 1);
    *watch = (CheckoutWatch){.top = g_strdup(top),
                             .store = g_strdup(store),
                             .stamps = stamp_table_new(),
                             .outputs = stamp_table_new(),
                             .contents = stamp_table_new()};
    add_stamps(watch, names);
    return watch;
}

void checkout_watch_free(CheckoutWatch *watch) {
    g_free(watch->top);
    g_free(watch->store);
    g_hash_table_unref(watch->stamps);
    g_hash_table_unref(watch->outputs);
    g_hash_table_unref(watch->contents);
    g_free(watch);
}

void checkout_watch_restart(CheckoutWatch *watch) {
    g_auto(GStrv) names = list_tracked(watch->top, NULL);
    add_stamps(watch, names);
    g_hash_table_remove_all(watch->outputs);
    watch->passes = 0;
}

/* A GHRFunc. */
static gboolean is_unchanged(void *name, void *stamp, void *data) {
    const CheckoutWatch *watch = data;
    g_autofree char *present = stamp_of(watch, name);
    if (g_strcmp0(present, stamp) == 0)
        return TRUE;
    g_autofree char *path = g_build_filename(watch->top, name, NULL);
    return is_bstores_own_file(path, watch->store);
}

static char *content_of(const CheckoutWatch *watch, const char *name) {
    g_autofree char *path = g_build_filename(watch->top, name, NULL);
    return files_sha256(path, NULL);
}

/* A GHFunc. */
static void add_output_if_changed(void *name, void *stamp, void *data) {
    CheckoutWatch *watch = data;
    if (is_unchanged(name, stamp, watch))
        return;
    g_hash_table_insert(watch->outputs, g_strdup(name), stamp_of(watch, name));
    g_hash_table_insert(watch->contents, g_strdup(name), content_of(watch, name));
}

/* A GHRFunc. */
static gboolean has_other_content(void *name, G_GNUC_UNUSED void *stamp, void *data) {
    const CheckoutWatch *watch = data;
    g_autofree char *content = content_of(watch, name);
    return g_strcmp0(content, g_hash_table_lookup(watch->contents, name)) != 0;
}

void checkout_watch_end_pass(CheckoutWatch *watch) {
    watch->passes++;
    if (watch->passes == 1)
        g_hash_table_foreach(watch->stamps, add_output_if_changed, watch);
    if (watch->passes == 2)
        g_hash_table_foreach_remove(watch->outputs, is_unchanged, watch);
    g_hash_table_foreach_remove(watch->outputs, has_other_content, watch);
}

static char *find_changed(const CheckoutWatch *watch, char *const *names, bool with_outputs) {
    for (; names && *names; names++) {
        bool counts = with_outputs || !g_hash_table_contains(watch->outputs, *names) ||
                      has_other_content(*names, NULL, (void *)watch);
        if (counts &&
            !is_unchanged(*names, g_hash_table_lookup(watch->stamps, *names), (void *)watch))
            return g_filename_display_name(*names);
    }
    return NULL;
}

char *checkout_watch_find_change(const CheckoutWatch *watch, bool with_outputs) {
    g_autofree char **earlier = (char **)g_hash_table_get_keys_as_array(watch->stamps, NULL);
    char *changed = find_changed(watch, earlier, with_outputs);
    g_auto(GStrv) present = changed ? NULL : list_tracked(watch->top, NULL);
    return changed ? changed : find_changed(watch, present, with_outputs);
}
