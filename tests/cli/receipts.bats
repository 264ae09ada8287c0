#!/usr/bin/env bats
# Tests of `export`, `import`, `merge` and `verify`.
# shellcheck disable=SC2154
load helpers

# Records two commits with a failure, odd names and a new axis. Then adds an import and two notes.
fill_store() {
    jq -n '{benchmarks: [{name: "b \"µ\"\n<i>", command: ["report", "{k}"], params: {k: ["a", "bad"], w: ["1"]},
        defaults: {w: "1"}, size_axes: ["w"], boundary: "all"}]}' >bstore.json
    script_times a 0.1 0.30000000000000004 1e-300
    echo fail >bad.jsonl
    record
    record --machine other
    printf 'commit,benchmark,value\nv0,old,-0\n' >old.csv
    bstore import old.csv &>/dev/null
    bstore rename old new 2>/dev/null
    bstore rm --machine other 2>/dev/null
}

# Usage: store_with_one_value NAME COMMIT VALUE. Writes the store NAME.db.
store_with_one_value() {
    printf 'commit,date,benchmark,value\n%s,2024-01-01,b,%s\n' "$2" "$3" >"$1.csv"
    bstore import "$1.csv" --store "$1.db" &>/dev/null
}

show_everything() {
    bstore show --format json "$@"
    bstore show --all --samples --format json "$@"
}

@test "receipts come back with nothing lost, and a second time add nothing" {
    fill_store
    expect 0 export --output "out/all runs.jsonl"
    says "Exported 3 runs."
    rm -rf .git
    expect 0 import "out/all runs.jsonl" --store copy.db
    equal "$(show_everything --store copy.db)" "$(show_everything)"
    bstore export --store copy.db | cmp - "out/all runs.jsonl"
    sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' "out/all runs.jsonl" >saved.jsonl
    expect 0 import saved.jsonl --store copy.db
    equal "$output" "Added 0 runs with 0 results; 3 already present; 0 files refused."
}

@test "receipts fit the published schema and digest, and one invalid field makes import refuse the whole file" {
    need_python
    fill_store
    bstore export >all.jsonl
    mkdir spoiled
    python3 "$TOP/tests/cli/receipt_check.py" all.jsonl spoiled
    local files=(spoiled/*)
    ((${#files[@]} > 100))
    expect 2 import spoiled --store copy.db
    equal "$(grep -c '^bstore: spoiled/[0-9]*.jsonl:2: ' <<<"$stderr")" ${#files[@]}
    [[ ! -e copy.db ]]
}

@test "a receipt that was changed, or is of a later version, is refused" {
    store_with_one_value a c1 5
    bstore export --store a.db >a.jsonl
    expect 0 verify a.jsonl
    jq -c '.run.results[0].summary.value = 4' a.jsonl >changed.jsonl
    jq -c '.schema_version = 2' a.jsonl >later.jsonl
    jq -c 'del(.sha256)' a.jsonl >bare.jsonl
    expect 2 import changed.jsonl later.jsonl bare.jsonl
    says 'changed.jsonl:1: this receipt does not match its "sha256"'
    says 'later.jsonl:1: this receipt'\''s "schema_version" is 2'
    says 'bare.jsonl:1: this object needs a "sha256"'
    expect 2 verify changed.jsonl
}

@test "export takes a revision, a range or a context, and never overwrites the store" {
    cells a
    script_times a 1
    record
    record
    record --machine other
    expect 0 export HEAD~2..HEAD
    gives '.run.commit' "$(git rev-list --reverse HEAD~2..HEAD | jq -R)"
    expect 0 export --machine other
    gives '[.run.machine, (.commits | length)]' '["other",3]'
    expect 2 export --output .bstore/results.db
    expect 2 export HEAD --output /dev/full
    says "No space left"
    expect 0 verify
}

@test "twelve stores, merged twice and in any order, give every result once" {
    for i in {1..12}; do
        store_with_one_value "s$i" "c$((i % 5))" "$i"
    done
    bstore rename b renamed --store s3.db 2>/dev/null
    expect 0 merge s{1..12}.db --store forward.db
    prints "Added 12 runs with 12 results, and 1 note; 0 already present"
    expect 0 merge s{12..1}.db forward.db --store backward.db
    prints "Added 12 runs with 12 results, and 1 note; 12 already present"
    stored '[(map(.value) | sort), (map(.benchmark) | unique)]' '[[1,2,3,4,5,6,7,8,9,10,11,12],["renamed"]]' --store backward.db
    equal "$(show_everything --store backward.db)" "$(show_everything --store forward.db)"
    equal "$(bstore export --store backward.db)" "$(bstore export --store forward.db)"
    expect 0 merge forward.db --store forward.db
}

@test "verify finds a changed value, a lost row and a broken page, and merge takes nothing of them" {
    store_with_one_value good c1 5
    expect 0 verify --store good.db
    equal "$output" "good.db is whole: 1 run with 1 result."
    for damage in "UPDATE results SET value = 6" "DELETE FROM results" "UPDATE runs SET started = 1" "DELETE FROM commits"; do
        cp good.db bad.db
        sqlite3 bad.db "$damage"
        expect 2 verify --store bad.db
        says "bad.db is damaged"
    done
    store_with_one_value other c2 7
    expect 2 merge bad.db good.csv other.db
    says "bad.db is damaged, and nothing of it was merged"
    stored 'map(.value)' '[7]'
    dd if=/dev/zero of=good.db bs=4096 seek=3 count=4 conv=notrunc status=none
    expect 2 verify --store good.db
}
