#!/usr/bin/env bats
# Tests of `run --skip-existing`.
# shellcheck disable=SC2016,SC2154
load helpers

project() {
    timed_by_files a b
    edit_config '.build = ["echo >>\"$HOME/builds\"", "test ! -e broken"]' && commit && commit
}

# Usage: measures BUILDS CELLS ARGUMENT...
# Asserts how many builds a run with --skip-existing makes, and which cells it measures.
measures() {
    : >"$HOME/builds"
    expect 0 run --skip-existing --rounds 1 --format json "${@:3}"
    gives '[.results[] | select(.metric == "time") | [.benchmark, .params[]] | join("=")] | join(" ")' "\"$2\""
    equal "$(wc -l <"$HOME/builds")" "$1"
}

@test "what is recorded or did not build is left out unbuilt, and a narrower run is completed" {
    project && touch broken && commit && rm broken && commit && commit
    expect 3 run HEAD~4..HEAD~2 --rounds 1
    expect 0 run HEAD~ --bench b --rounds 1
    measures 2 "a a b" HEAD~4..
    measures 0 "" HEAD~4.. && says "Left out 4 builds"
    measures 1 "a b" HEAD --machine other
}

@test "a new benchmark, value or version is measured, and nothing else" {
    project && measures 1 "a b" HEAD
    edit_config '.benchmarks += [{name: "c", command: ["true"], params: {n: [1, 2]}}]'
    measures 1 "c=1" HEAD --bench c --param n=1
    measures 1 "c=2" HEAD
    edit_config '.benchmarks[2].params.n += [3] | .benchmarks[0].version = "2"'
    measures 1 "a c=3" HEAD
    measures 0 "" HEAD
}

@test "a failed cell is measured again once the overlay has changed, and a named one that the store lacks" {
    timed_by_files a && edit_config '.overlay = ["measure.sh"] | .build = ["echo >>\"$HOME/builds\""]' && commit
    echo 'exit 1' >>measure.sh
    expect 3 run HEAD --rounds 1
    measures 0 "" HEAD
    git checkout --quiet measure.sh
    measures 1 "a" HEAD
    expect 0 rm --bench a
    measures 1 "a" HEAD --bench a
}

@test "a change that adds no cell costs one build at most" {
    project && measures 1 "a b" HEAD
    edit_config '.threshold_pct = 2'
    measures 0 "" HEAD
    edit_config '.benchmarks[0].timeout = 99'
    measures 1 "" HEAD && says "Left out 1 build"
    measures 0 "" HEAD
    expect 0 rm HEAD
    measures 1 "a b" HEAD
}

@test "a failed build is tried again once the config is mended, as a reference too" {
    project && touch broken && commit && rm broken && commit
    expect 2 run HEAD~ --rounds 1
    measures 0 "" HEAD~
    edit_config '.build |= .[:1]'
    expect 0 run HEAD --paired --pairs 2 --format json
    gives '[.runs[].commit] | unique' "$(git rev-list -2 HEAD | jq -Rnc '[inputs] | sort')"
    expect 0 rm HEAD~ --device cpu
    measures 1 "a b" HEAD~
}

@test "with --paired too, only what is missing is measured" {
    project
    paired=(run HEAD --skip-existing --paired --pairs 2 --format json)
    expect 0 "${paired[@]}"
    edit_config '.benchmarks += [{name: "c", command: ["true"]}]'
    expect 0 "${paired[@]}" && gives '[.results[].benchmark] | unique' '["c"]'
    expect 0 "${paired[@]}" && gives .results '[]'
}

@test "a benchmark that was removed from a commit is measured again" {
    timed_by_files a b && commit && expect 0 run HEAD --rounds 1
    expect 0 rm HEAD --bench '^b$'
    expect 0 run HEAD --rounds 1 --skip-existing --format json
    gives '[.results[].benchmark] | unique' '["b"]'
}
