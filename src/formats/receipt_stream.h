/* Reads a file of receipts of any length, while holding only one line of it at a time. */
#pragma once

#include "formats/import_builder.h"

/* Whether the path names a file of receipts that is too long for formats_read() to be the better
 * choice. */
bool receipts_need_streaming(const char *path);

/* Takes what one line holds. It may move things out of the builder. */
typedef bool ReceiptVisit(ImportBuilder *contents, void *data, GError **error);

typedef struct ReceiptStream ReceiptStream;

/* Opens the file and checks every line of it. Returns NULL if any is damaged. */
ReceiptStream *receipt_stream_open(const char *path, GError **error);
void receipt_stream_free(ReceiptStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReceiptStream, receipt_stream_free)

guint receipt_stream_run_count(const ReceiptStream *stream);

/* Reads the lines that were checked again, and visits each run and note. It stops when `visit`
 * fails. */
bool receipt_stream_visit(ReceiptStream *stream, ReceiptVisit *visit, void *data, GError **error);
