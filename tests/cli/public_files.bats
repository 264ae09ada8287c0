#!/usr/bin/env bats
# Imports real result files of public projects, if there is a folder of them beside the checkout.
load helpers

DATA=$TOP/../shared/data
# shellcheck disable=SC2034
[[ -d $DATA ]] || MISSING="no ../shared/data"

# Usage: imports_as EXPECTED SOURCE
# Imports SOURCE, and compares the store with what public_files.py reads from EXPECTED.
imports_as() {
    rm -rf .bstore
    expect 0 import "$2" --commit v1
    bstore show --all --samples --format json | python3 "$TOP/tests/cli/public_files.py" "$1" || fail "in $1"
}

@test "six asv histories give every count and spot value of their facts" {
    need_python
    for archive in "$DATA"/asv/*.tar.xz; do
        tar --extract --file "$archive"
        imports_as "${archive%.tar.xz}.facts.json" "$(basename "$archive" .tar.xz)"
    done
}

@test "the files of seven other tools import with their own values" {
    need_python
    for file in "$DATA"/{gbench,github-action-benchmark,go,hyperfine,nvbench,pytest-benchmark,vmaf}/*; do
        if [[ $file == *no-results* ]]; then
            expect 2 import "$file" --commit v1
            says "holds no results"
        else
            imports_as "$file" "$file"
        fi
    done
}
