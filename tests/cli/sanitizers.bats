#!/usr/bin/env bats
# Checks the test helpers themselves: a sanitizer's report must fail a test, whatever it asserts.
load helpers

@test "a report of ASan, LeakSanitizer or UBSan fails a test that ignores the exit status and the output" {
    cat >faulty.c <<'END'
#include <limits.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    char *volatile block = malloc(1);
    volatile int number = INT_MAX;
    if (strcmp(argv[1], "overrun") == 0)
        block[argc] = 0;
    for (int i = 0; strcmp(argv[1], "leak") == 0 && i < 10; i++)
        block = malloc(1);
    if (strcmp(argv[1], "overflow") == 0)
        number += argc;
    free(block);
    return 0;
}
END
    ${CC:-cc} -g -fsanitize=address,undefined -fno-sanitize-recover=all faulty.c -o faulty ||
        is_sanitized_build || skip "the compiler has no sanitizers"
    {
        echo "load '$TOP/tests/cli/helpers'"
        for fault in none overrun leak overflow; do
            echo "@test $fault { '$PWD/faulty' $fault &>/dev/null || true; }"
        done
    } >inner.bats
    run -1 env -i PATH="$PATH" BUILD="$BUILD" "$BATS_ROOT/bin/bats" --tap inner.bats 3>&-
    equal "$(grep -E '^(not )?ok' <<<"$output" | paste -s -d ,)" "ok 1 none,not ok 2 overrun,not ok 3 leak,not ok 4 overflow"
    prints heap-buffer-overflow
    prints "detected memory leaks"
    prints undefined-behavior
}
