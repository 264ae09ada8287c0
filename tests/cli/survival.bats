#!/usr/bin/env bats
# Tests of kills, full disks, concurrent writers, and stores that are read-only or damaged.
# scripts/soak runs the stress tests for longer.
# shellcheck disable=SC2154,SC2016
load helpers

stress_test() {
    cd "$(mktemp -d -p "$HOME")" && python3 -B "$TOP/tests/stress/$1.py" "${@:2}"
}

# Runs a shell line in a mount namespace of its own.
in_mount_namespace() {
    unshare --map-root-user --mount true || skip "no user namespaces"
    run --separate-stderr unshare --map-root-user --mount bash -ec "$1"
}

# Usage: fill_disk TMPDIR ARGUMENTS
# Runs bstore on a benchmark whose third execution fills the disk that holds .bstore.
fill_disk() {
    configure '{"name": "a", "command": ["sh", "-c", "echo >>calls; [ $(wc -l <calls) != 3 ] || cat /dev/zero >.bstore/filler; true"]}'
    mkdir .bstore
    in_mount_namespace "mount -t tmpfs -o size=1m none .bstore
        bstore run --rounds 1 --machine before 2>/dev/null
        TMPDIR=$1 bstore $2 || echo \"exit \$?\"
        rm .bstore/filler && cp -r .bstore kept"
    rmdir .bstore && mv kept .bstore
    prints "exit 2"
    says "disk is full"
}

@test "a kill at any moment of run, import, merge or publish loses nothing and leaves no worker" {
    stress_test kills 12 1
}

@test "an error at any write is reported, and leaves the store and the site intact" {
    strace -o /dev/null true || skip "strace cannot trace here"
    stress_test faults error=ENOSPC
}

@test "32 writers beside two publishers store every result once" {
    stress_test concurrent_writers
}

@test "no damage crashes a command, escapes verify, or is exported" {
    stress_test damage 16 1
}

@test "units convert by their definitions, receipts lose nothing, and merges commute" {
    stress_test properties 6 1
}

@test "in random histories, no command states a value or a verdict that is untrue" {
    stress_test model 2 1
}

@test "on a full disk, the results are saved as a receipt, with the command that imports it" {
    fill_disk "$HOME" "run --rounds 30"
    lacks "$stderr" Recorded
    command=$(sed -n 's/.*Add them with: //p' <<<"$stderr")
    expect 0 verify
    prints "1 run"
    eval "$command"
    stored 'map(select(.metric == "time") | [.rounds, .partial])' '[[1,false],[30,false]]'
}

@test "with no room anywhere, the receipt is printed" {
    fill_disk "$PWD/.bstore" "run --rounds 30"
    grep '^{' <<<"$stderr" >unstored.jsonl
    eval "$(sed -n 's/.*add them with: //p' <<<"$stderr")"
    stored 'map(select(.metric == "time") | [.rounds, .partial])' '[[1,false],[30,false]]'
}

@test "on a full disk, both sides of a paired comparison are saved" {
    fill_disk "$HOME" "continuous v1 v2 --base-dir . --head-dir . --pairs 4"
    bstore import "$HOME"/unstored-*.jsonl
    expect 0 compare v1 v2 --format json
    gives '.rows[0].pairs' 4
}

@test "receipts that cannot be written where they were asked for are saved" {
    configure '{"name": "a", "command": ["true"]}'
    expect 2 run --rounds 2 --receipts /dev/full
    says "No space left"
    eval "$(sed -n 's/.*Add them with: //p' <<<"$stderr")"
    stored 'first.rounds' 2
}

@test "a limit on the size of files gives an error message, not a signal" {
    configure '{"name": "a", "command": ["true"]}'
    record
    run -2 bash -c 'ulimit -f 40 && bstore run --rounds 2'
    prints "saved as a receipt"
    expect 0 verify
}

@test "a read-only store is shown, compared and published, and refused before any measuring" {
    configure '{"name": "a", "command": ["true"]}'
    record && record
    in_mount_namespace 'mount --bind -o ro .bstore .bstore
        bstore verify && bstore show HEAD && bstore compare HEAD~ HEAD && bstore publish --output site
        bstore merge .bstore/results.db --store copy.db
        bstore run || bstore rm HEAD || true'
    equal "$status" 0
    prints "Added 2 runs"
    equal "$(grep -c "is read-only" <<<"$stderr")" 2
    lacks "$stderr" Measuring
    [[ -s site/index.html ]]
}

@test "a stale file that cannot be removed is reported, and the next publish writes a complete site" {
    strace -o /dev/null true || skip "strace cannot trace here"
    configure '{"name": "a", "command": ["true"]}'
    record && bstore publish && cp -r .bstore/html first
    # LeakSanitizer cannot work in a process that is being traced.
    run -2 env ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" strace -o /dev/null -P "$(cd first && echo data/runs/run-*)" \
        --inject=unlinkat:error=EIO bstore publish --redact
    prints "cannot remove"
    expect 0 publish
    diff -r first .bstore/html
}

@test "export saves the undamaged runs of a damaged store" {
    awk 'BEGIN { print "commit,date,benchmark,value"; for (i = 0; i < 300; i++) print "c" i ",2024-01-01,b," i }' >table.csv
    bstore import table.csv --store good.db &>/dev/null

    cp good.db changed.db && sqlite3 changed.db "UPDATE results SET value = -1 WHERE value = 7"
    expect 2 export --store changed.db --output saved.jsonl
    says "of c7: it does not match"
    bstore import saved.jsonl
    stored 'map(.value) | [length, index(7)]' '[299,null]'

    read -r page lost < <(sqlite3 -separator ' ' good.db "SELECT pageno, ncell FROM dbstat WHERE name = 'runs' AND pagetype = 'leaf' LIMIT 2, 1")
    cp good.db holed.db && dd if=/dev/zero of=holed.db bs=4096 seek=$((page - 1)) count=1 conv=notrunc status=none
    expect 2 export --store holed.db
    equal "${#lines[@]}" $((300 - lost))

    # The file's last page belongs to the table of runs, so cutting it off loses just those runs.
    read -r table lost < <(sqlite3 -separator ' ' good.db "SELECT name, ncell FROM dbstat ORDER BY pageno DESC LIMIT 1")
    equal "$table" runs
    cp good.db cut.db && truncate --size -4096 cut.db
    expect 2 verify --store cut.db
    says "bstore export"
    expect 2 export --store cut.db
    equal "${#lines[@]}" $((300 - lost))
    equal "$(sort <<<"$output" | comm -23 - <(bstore export --store good.db | sort))" ""
}

@test "a paired comparison that has lost its samples is judged by its summaries" {
    configure '{"name": "a", "command": ["true"]}'
    bstore continuous v1 v2 --base-dir . --head-dir . --pairs 4 || true
    sqlite3 .bstore/results.db 'UPDATE results SET details = NULL'
    expect 0 compare v1 v2 --format json
    gives '.rows[0] | [.pairs, .ratio > 0]' '[null,true]'
}
