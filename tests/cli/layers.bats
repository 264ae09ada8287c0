#!/usr/bin/env bats
# Tests of scripts/check-layers, on a copy of the sources into which each test puts one fault.
# shellcheck disable=SC2154
load helpers

copy_sources() {
    (cd "$TOP" && find src store publish -name '*.[ch]' -exec cp --no-preserve=mode --parents -t "$OLDPWD" {} +)
}

# Expects the check to fail with this message.
refuses() {
    run "$TOP/scripts/check-layers" .
    equal "$status" 1
    prints "$1"
}

@test "the sources keep to the layers, and the architecture page lists each folder in its layer" {
    "$TOP/scripts/check-layers"
    equal "$(sed -nE 's/^\| ([0-9]+) \| .([a-z/]+). \|.*/\1 \2/p' "$TOP/docs/architecture.md" | sort)" \
        "$(python3 -c 'import runpy, sys
for folder, layer in runpy.run_path(sys.argv[1])["LAYER_OF"].items():
    print(layer, folder)' "$TOP/scripts/check-layers" | sort)"
}

@test "an include that goes upward or sideways is refused" {
    copy_sources
    echo '#include "config/config.h"' >>src/model/commit.c
    refuses "src/model/commit.c includes src/config/config.h, but src/config is not in a lower layer"
    echo '#include "stats/summary.h"' >>store/open.c
    refuses "src/stats is not in a lower layer than store"
}

@test "the code that reads results may not include the measuring code, although that is lower" {
    copy_sources
    echo '#include "worker/round.h"' >>src/compare/judge.c
    refuses "src/compare must not depend on the measuring code"
}

@test "a circle of includes within one folder is refused" {
    copy_sources
    echo '#include "compare/gate.h"' >>src/compare/row.c
    refuses "these modules include each other"
}

@test "a circle of calls between files that share a header is refused" {
    copy_sources
    printf 'void sql_reopen(Store *store) {\n    store_close(store);\n}\n' >>store/sql.c
    refuses "these modules use each other"
}

@test "a new folder must be given a layer" {
    copy_sources
    mkdir src/misc && touch src/misc/stuff.c
    refuses "src/misc is in no layer"
}
