/* libFuzzer's entry, for the target that FUZZ_TARGET names. scripts/fuzz builds and runs it. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size);

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size) {
    fuzz_one(getenv("FUZZ_TARGET"), bytes, size);
    return 0;
}
