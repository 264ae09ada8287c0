#!/usr/bin/env bats
# Tests of `verify` on the parts of a store that no run's digest covers, and of rebuilding them.
# shellcheck disable=SC2016,SC2154
load helpers

project() {
    timed_by_files a b && commit first && SUBJECT=second record && SUBJECT=third record --machine old
    expect 0 rename machine old new && expect 0 rename a c && expect 0 rm --bench b
}

contents() {
    bstore export && bstore show --all --format json
}

# Damages the store with a statement, and expects `verify` to say so and `--rebuild` to undo it.
is_found_and_mended() {
    local before
    before=$(contents)
    sqlite3 .bstore/results.db "$1"
    expect 2 verify && says "$2"
    expect 0 verify --rebuild
    equal "$(contents)" "$before"
}

@test "damage to a derived table is found, and rebuilt" {
    project
    is_found_and_mended "UPDATE contexts SET shown_machine = 'other'" "table contexts"
    is_found_and_mended "DELETE FROM contexts" "verify --rebuild"
    is_found_and_mended "UPDATE measures SET shown = 'x' WHERE benchmark = 'a'" "table measures"
    is_found_and_mended "DELETE FROM removals" "table removals"
    is_found_and_mended "INSERT INTO removals SELECT uuid, '' FROM runs" "table removals"
}

@test "damage to a commit is found, and mended from git" {
    project
    is_found_and_mended "UPDATE commits SET subject = 'x' WHERE subject = 'first'" "checksum"
    is_found_and_mended "UPDATE commits SET parents = '' WHERE subject = 'third'" "checksum"
    is_found_and_mended "UPDATE commits SET date = 1" "verify --rebuild"
    is_found_and_mended "DELETE FROM commits WHERE subject = 'second'" "missing"
}

@test "without the repository, a damaged commit keeps its results" {
    project && rm -rf .git
    sqlite3 .bstore/results.db "UPDATE commits SET date = 1"
    expect 2 verify && expect 0 verify --rebuild
    stored 'map(.commit) | unique | length' 2
}

@test "a commit that was changed in a receipt is found by git" {
    project
    bstore export | jq -c '(.commits[]? | select(.subject == "third").parents) = []' >"$HOME/r.jsonl"
    expect 0 import "$HOME/r.jsonl" --store "$HOME/s.db"
    expect 2 verify --store "$HOME/s.db" && says "other parents"
    expect 0 verify --store "$HOME/s.db" --rebuild
}

@test "rebuilding does not hide damage to a run" {
    project
    sqlite3 .bstore/results.db "UPDATE results SET value = 7"
    expect 2 verify --rebuild && says "restore it from a copy"
}

@test "a result that is filed under another benchmark's name is found" {
    project
    sqlite3 .bstore/results.db "UPDATE measures SET benchmark = 'z', shown = 'z' WHERE benchmark = 'b'"
    expect 2 verify && says "filed under another name"
}
