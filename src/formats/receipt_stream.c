#include "formats/receipt_stream.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/receipt_read.h"
#include "model/profile.h"
#include "model/result_details.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A shorter file is read whole and only once, which takes about ten times its size in memory. */
enum { STREAMED_BYTES = 4 << 20 };

struct ReceiptStream {
    const char *path;
    FILE *file;
    GHashTable *profile_offsets; /* a profile's digest -> where its line starts */
    int line_count;
    guint run_count;
};

bool receipts_need_streaming(const char *path) {
    struct stat status;
    FILE *file =
        stat(path, &status) == 0 && status.st_size > STREAMED_BYTES ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    g_autofree char *start = g_malloc(STREAMED_BYTES + 1);
    start[fread(start, 1, STREAMED_BYTES, file)] = '\0';
    fclose(file);
    return receipt_starts_text(
        start + (g_str_has_prefix(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
}

static GHashTable *new_profiles(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Reads the next line into the builder. It does without getline(), which has no limit. */
static bool read_line(ReceiptStream *stream, int line, ImportBuilder *builder,
                      GHashTable *profiles) {
    g_autoptr(GString) text = g_string_new(NULL);
    int byte = getc_unlocked(stream->file);
    for (; byte > 0 && byte != '\n' && text->len <= LIMIT_JSON_BYTES;
         byte = getc_unlocked(stream->file))
        g_string_append_c(text, (char)byte);
    if (ferror(stream->file))
        return error_set_errno(&builder->failure, "read", stream->path);
    if (text->len > LIMIT_JSON_BYTES)
        return import_fail(builder, line, "this line is over the limit of 256 MiB for one run");
    if (byte == 0 || !g_utf8_validate_len(text->str, text->len, NULL))
        return import_fail(builder, line, "this line is not UTF-8 text; export the receipts again");
    return receipt_read_line(builder, text->str, line, profiles);
}

static bool check_lines(ReceiptStream *stream, GError **error) {
    bool has_content = false;
    while (!feof(stream->file)) {
        off_t offset = ftello(stream->file);
        g_autoptr(ImportBuilder) builder = import_builder_new(stream->path, "receipt");
        g_autoptr(GHashTable) profiles = new_profiles();
        if (!read_line(stream, ++stream->line_count, builder, profiles))
            return error_propagate(error, &builder->failure);
        stream->run_count += builder->runs->len;
        has_content |= builder->runs->len > 0 || builder->notes->len > 0;
        EACH_ENTRY(const char, digest, const char, folded, profiles)
            g_hash_table_insert(stream->profile_offsets, g_strdup(digest),
                                g_memdup2(&offset, sizeof offset));
    }
    return has_content || error_set(error, "%s: it holds no results", stream->path);
}

ReceiptStream *receipt_stream_open(const char *path, GError **error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set_errno(error, "read", path);
        return NULL;
    }
    g_autoptr(ReceiptStream) stream = g_new(ReceiptStream, 1);
    *stream = (ReceiptStream){.path = path,
                              .file = file,
                              .profile_offsets =
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return check_lines(stream, error) ? g_steal_pointer(&stream) : NULL;
}

void receipt_stream_free(ReceiptStream *stream) {
    fclose(stream->file);
    g_hash_table_unref(stream->profile_offsets);
    g_free(stream);
}

guint receipt_stream_run_count(const ReceiptStream *stream) {
    return stream->run_count;
}

/* A profile is written once, however many runs have it, so its line may be anywhere. */
static bool load_profiles(ReceiptStream *stream, ImportBuilder *builder, Run *run) {
    g_autoptr(GHashTable) profiles = new_profiles();
    off_t next_line = ftello(stream->file);
    EACH(const Result, result, run->results) {
        const char *digest = result_profile_digest(result);
        const off_t *offset = digest ? g_hash_table_lookup(stream->profile_offsets, digest) : NULL;
        if (!offset || g_hash_table_contains(profiles, digest))
            continue;
        fseeko(stream->file, *offset, SEEK_SET);
        if (!read_line(stream, 0, builder, profiles))
            return false;
    }
    fseeko(stream->file, next_line, SEEK_SET);
    receipt_give_profiles(builder, run, profiles);
    return true;
}

bool receipt_stream_visit(ReceiptStream *stream, ReceiptVisit *visit, void *data, GError **error) {
    fseeko(stream->file, 0, SEEK_SET);
    for (int line = 1; line <= stream->line_count; line++) {
        g_autoptr(ImportBuilder) builder = import_builder_new(stream->path, "receipt");
        g_autoptr(GHashTable) profiles = new_profiles();
        if (!read_line(stream, line, builder, profiles) ||
            (builder->runs->len > 0 && !load_profiles(stream, builder, builder->runs->pdata[0])))
            return error_propagate(error, &builder->failure);
        bool has_content = builder->runs->len > 0 || builder->notes->len > 0;
        if (has_content && !visit(builder, data, error))
            return false;
    }
    return true;
}
