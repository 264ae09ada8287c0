#include "instruments/profiler.h"

#include "base/error.h"

#include <glib/gstdio.h>

enum { MAX_FILE_MIB = 512 };

char *capture_path(const Capture *capture, const char *name) {
    return g_build_filename(capture->folder, name, NULL);
}

char *capture_option(const Capture *capture, const char *option, const char *name) {
    g_autofree char *path = capture_path(capture, name);
    return g_strconcat(option, path, NULL);
}

char *capture_read(const Capture *capture, const char *name, GError **error) {
    g_autofree char *path = capture_path(capture, name), *text = NULL;
    GStatBuf file;
    if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        error_set(error, "it wrote no profile");
        return NULL;
    }
    if (file.st_size > (off_t)MAX_FILE_MIB << 20) {
        error_set(error, "its profile is over the limit of %d MiB", MAX_FILE_MIB);
        return NULL;
    }
    return g_file_get_contents(path, &text, NULL, error) ? g_utf8_make_valid(text, -1) : NULL;
}
