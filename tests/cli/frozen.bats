#!/usr/bin/env bats
# Files of each released format, and configs and programs written for version 1.0, must keep their meaning.
# shellcheck disable=SC2016
load drivers

FROZEN=$TOP/tests/frozen/1

copy_frozen() {
    cp --no-preserve=mode "${@/#/$FROZEN/}" .
}

# Asserts that $output has all that a frozen file has. Objects may have gained members.
still_gives() {
    gzip -dc "$FROZEN/$1.json.gz" | jq . >"$HOME/old.json"
    jq --slurpfile old "$HOME/old.json" 'def like($old): . as $new | $old |
        if type == "object" then with_entries(. as {$key, $value} | .value = ($new[$key] | like($value)))
        elif type == "array" then [range($new | length) as $i | $new[$i] | like($old[$i])]
        else $new end; like($old[0])' <<<"$output" | diff "$HOME/old.json" - || fail "$1 differ"
}

holds_everything() {
    expect 0 verify --store "$1"
    expect 0 show --all --samples --format json --store "$1" && still_gives results
    expect 0 show --format json --store "$1" && still_gives revisions
    expect 0 show --notes --format json --store "$1" && still_gives notes
}

@test "the store is read in full, compared, published, merged and added to" {
    copy_frozen results.db
    holds_everything results.db
    expect 0 compare old new --store results.db --format json
    gives '.rows[] | select(.metric == "time" and .params.height == "2160") | [(.ratio * 1e9 | round / 1e9), .pairs, .verdict]' '[10,8,"regressed"]'
    expect 0 publish --store results.db
    cmp results.db "$FROZEN/results.db"
    expect 0 merge results.db --store merged.db
    holds_everything merged.db
    expect 0 rename kernel grain --store results.db
    expect 0 verify --store results.db
}

@test "the receipts are imported in full, as the runs that the store has" {
    copy_frozen results.db && gzip -dc "$FROZEN/receipts.jsonl.gz" >receipts.jsonl
    expect 0 import receipts.jsonl --store imported.db
    holds_everything imported.db
    expect 0 import receipts.jsonl --store results.db
    prints "Added 0 runs"
}

@test "the journal of a run that was killed is stored" {
    copy_frozen results.db && cp "$FROZEN"/killed/* .
    expect 0 merge "$FROZEN/results.db" --store results.db
    stored 'map(select(.machine == "killed" and .metric == "time") | [.rounds, .partial])' '[[2,true]]' --store results.db
}

@test "the baseline gates the run that it was made from" {
    copy_frozen results.db
    expect 0 gate --baseline "$FROZEN/baseline.json" v1 --store results.db --format json
    gives '[.rows[].old | numbers] | sort' "$(jq -c '[.entries[].results[].value | numbers] | sort' "$FROZEN/baseline.json")"
}

@test "the config and the benchmark declare the same cells, with the same outcomes" {
    copy_frozen bstore.json bench.c metrics
    expect 0 check --format json && still_gives cells
    expect 3 run --quick --device cpu --environment plain --format json && still_gives outcomes
}

@test "a program that was compiled against the first header runs with today's library" {
    copy_frozen bstore.json bench.c bstore.h metrics
    mapfile -t functions < <(grep -v '^\(typedef\|static\|[ /#]\)' bstore.h | grep -oP 'bstore_\w+(?=\()')
    ((${#functions[@]} == 50))
    ${CC:-cc} -O2 -I. bench.c "$BUILD/libbstore.so.1" -Wl,-rpath,"$BUILD" "${functions[@]/#/-Wl,--require-defined=}" -o bench
    expect 3 run --quick --no-build --device cpu --environment plain --format json && still_gives outcomes
}

@test "a store of format 2, its receipts and its baseline are read in full, with counts and profiles" {
    FROZEN=$TOP/tests/frozen/2
    copy_frozen results.db && gzip -dc "$FROZEN/receipts.jsonl.gz" >receipts.jsonl
    expect 0 import receipts.jsonl --store imported.db
    expect 0 merge results.db --store merged.db
    for store in results.db imported.db merged.db; do
        holds_everything "$store"
        expect 0 profile new --stored --format json --store "$store"
        output=$(jq '{functions}' <<<"$output") still_gives functions
    done
    expect 0 publish --store results.db
    expect 1 gate --baseline "$FROZEN/baseline.json" new --metric instructions --store results.db
}
