/* SHA-256 by Nettle, which uses the processor's own instructions for it. That is much faster than
 * GLib's, and every run that is stored or verified is hashed. */
#pragma once

#include "base/common.h"

/* These return the hash as 64 digits in lower case. The caller frees it. */
char *sha256_of_bytes(const void *bytes, gsize size);
char *sha256_of_text(const char *text);
