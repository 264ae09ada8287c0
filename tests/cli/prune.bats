#!/usr/bin/env bats
# Tests of `prune`.
load helpers

# Imports 200 daily commits that ended a year ago. "a" has a step at the 100th, and the 30th is tagged.
old_history() {
    local day start=$(($(date +%s) - 565 * 86400))
    for day in {1..200}; do
        printf 'commit refs/heads/main\ncommitter a <a@example.invalid> %d +0000\ndata 1\nm\n' $((start + day * 86400))
    done | git fast-import --quiet --force
    mapfile -t hashes < <(git rev-list --reverse main | tail -200)
    git tag v1 "${hashes[30]}"
    printf '%s\n' "${hashes[@]}" | awk '
        BEGIN { print "commit,benchmark,time" }
        { for (round = 0; round < 150; round++)
              printf "%s,a,%f\n%s,b,%f\n", $1, (NR > 100 ? 2 : 1) + rand() / 100, $1, 1 + rand() / 100 }' >rows.csv
    expect 0 import rows.csv
}

run_count() {
    bstore export 2>/dev/null | grep -c '"run":'
}

@test "prune only says what it would do, until it is told to" {
    # shellcheck disable=SC2016 # the benchmark's shell expands it
    configure '{"name": "a", "command": ["sh", "-c", "echo kept >$BSTORE_ARTIFACTS/log"]}'
    record && record
    expect 0 prune
    prints "There is nothing to delete"
    expect 0 rm HEAD~
    cp .bstore/results.db before.db
    expect 0 prune
    prints "Would delete 1 removed run"
    prints "Would delete 1 folder of artifacts"
    expect 0 prune --yes --dry-run
    cmp .bstore/results.db before.db
    equal "$(find .bstore/artifacts -name log | wc -l)" 2

    expect 0 prune --yes
    prints "Deleted 1 removed run"
    equal "$(find .bstore/artifacts -name log | wc -l) $(run_count)" "1 1"
    expect 0 verify
    expect 0 prune
    prints "There is nothing to delete"
    for note in $(sqlite3 .bstore/results.db 'SELECT uuid FROM notes'); do
        expect 2 rm --undo "$note"
        says "bstore prune"
    done
}

@test "thinning frees space, and keeps tags, steps and a commit of each week" {
    old_history
    size=$(stat -c %s .bstore/results.db)
    expect 0 regressions --format json
    step=$(jq -c '[.steps[] | [.benchmark, .previous_commit, .commit, .status]]' <<<"$output")
    expect 0 prune --older-than 1000 --yes
    prints "There is nothing to delete"
    expect 0 prune --older-than 90 --yes
    (($(stat -c %s .bstore/results.db) < size * 3 / 4))
    expect 0 regressions --format json
    gives '[.steps[] | [.benchmark, .previous_commit, .commit, .status]]' "$step"
    expect 0 show v1
    count=$(run_count)
    ((count >= 200 / 7 + 14 && count <= 200 / 7 + 20)) || fail "$count runs are left"
    expect 0 verify
    expect 0 publish
}

@test "a faint regression outlasts thinning, and a second prune takes nothing" {
    old_history
    printf '%s\n' "${hashes[@]}" | awk 'BEGIN { print "commit,benchmark,time" }
        { printf "%s,faint,%f\n", $1, (NR > 60 ? 1.08 : 1) * (1 + 0.11 * sin(NR * NR)) }' >faint.csv
    expect 0 import faint.csv
    standing='[.steps[] | select(.status == "standing").benchmark] | sort'
    expect 0 regressions --format json
    gives "$standing" '["a","faint"]'
    expect 0 prune --older-than 90 --yes
    prints "old runs"
    expect 0 regressions --format json
    gives "$standing" '["a","faint"]'
    expect 0 prune --older-than 90
    prints "There is nothing to delete"
}

@test "neither a merge nor an import brings pruned runs back, in any store that has the note" {
    old_history
    cp .bstore/results.db copy.db
    expect 0 export --output all.jsonl
    expect 0 prune --older-than 90 --yes
    count=$(run_count)
    expect 0 merge copy.db
    expect 0 import all.jsonl rows.csv
    equal "$(run_count)" "$count"

    expect 0 export --output pruned.jsonl
    expect 0 import pruned.jsonl --store fresh.db
    expect 0 merge copy.db --store fresh.db
    equal "$(sqlite3 fresh.db 'SELECT count(*) FROM runs')" "$count"

    expect 0 merge .bstore/results.db --store copy.db
    expect 0 prune --yes --store copy.db
    prints "Deleted $((200 - count)) removed runs"
    expect 0 verify --store copy.db
}

# bats test_tags=unsanitized
@test "a prune that is killed at any write leaves the store as it was, or pruned" {
    old_history
    cp .bstore/results.db before.db
    strace -f -qq -o writes -e trace=pwrite64 bstore prune --older-than 90 --yes
    count=$(run_count) writes=$(wc -l <writes)
    seen=()
    for write in $(seq 1 $((writes / 12)) "$writes"); do
        rm -f .bstore/results.db*
        cp before.db .bstore/results.db
        strace -f -qq -o /dev/null -e trace=pwrite64 -e "inject=pwrite64:signal=KILL:when=$write" \
            bstore prune --older-than 90 --yes >/dev/null || seen+=("$(run_count)")
        expect 0 verify
    done
    equal "$(printf '%s\n' "${seen[@]}" | sort -nu | xargs)" "$count 200"
}
