#!/usr/bin/env bats
# Result files of public projects, where a folder of them lies beside the checkout.
load helpers

DATA=$TOP/../shared/data
# shellcheck disable=SC2034
[[ -d $DATA ]] || MISSING="no ../shared/data"

# Imports the second, and holds the store to the first.
imports_as() {
    rm -rf .bstore
    expect 0 import "$2" --commit v1
    bstore show --all --samples --format json | python3 "$TOP/tests/cli/public_files.py" "$1" || fail "in $1"
}

# bats test_tags=slow
@test "six asv histories give every count and spot value of their facts" {
    need_python
    for archive in "$DATA"/asv/*.tar.xz; do
        tar --extract --file "$archive"
        imports_as "${archive%.tar.xz}.facts.json" "$(basename "$archive" .tar.xz)"
    done
}

# bats test_tags=slow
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
