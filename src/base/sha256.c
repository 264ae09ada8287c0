#include "base/sha256.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

char *sha256_of_bytes(const void *bytes, gsize size) {
    struct sha256_ctx context;
    guint8 hash[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    sha256_update(&context, size, bytes);
    sha256_digest(&context, sizeof hash, hash);
    char *digits = g_malloc0(BASE16_ENCODE_LENGTH(sizeof hash) + 1);
    base16_encode_update(digits, sizeof hash, hash);
    return digits;
}

char *sha256_of_text(const char *text) {
    return sha256_of_bytes(text, strlen(text));
}
