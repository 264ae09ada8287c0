#!/usr/bin/env bats
# Tests of stored profiles, and of `exec` and `build`.
# shellcheck disable=SC2016,SC2154
load profiling

profiled_run() {
    need_valgrind
    write_work 1000 3000 && as_command
    expect 0 run --profile --rounds 1
    bstore profile --stored --folded >"$HOME/folded"
}

still_has_profile() {
    expect 0 verify --store "$1"
    expect 0 profile --stored --folded --store "$1"
    equal "$output" "$(cat "$HOME/folded")"
}

@test "a stored profile is kept once, and survives export, import and merge" {
    profiled_run
    equal "$(awk '/main;work;grown / { grown = $NF } /main;work;steady / { steady = $NF } END { printf "%.1f", grown / steady }' "$HOME/folded")" 3.0
    commit && expect 0 run --profile --rounds 1
    equal "$(sqlite3 .bstore/results.db 'SELECT count(*) FROM profiles')" 1
    bstore export >"$HOME/all.jsonl"
    equal "$(jq -sc 'map([.schema_version, has("profile")])' "$HOME/all.jsonl")" '[[2,true],[1,false],[1,false]]'
    expect 0 import "$HOME/all.jsonl" --store "$HOME/imported.db" && still_has_profile "$HOME/imported.db"
    expect 0 merge .bstore/results.db --store "$HOME/merged.db" && still_has_profile "$HOME/merged.db"
    expect 0 run --profile --rounds 1 --receipts "$HOME/task.jsonl"
    expect 0 import "$HOME/task.jsonl" --store "$HOME/task.db" && still_has_profile "$HOME/task.db"
}

@test "the receipts of a run with a profile are valid by the schema" {
    profiled_run && need_python
    bstore export | while read -r line; do
        jsonschema --instance <(echo "$line") "$TOP/docs/receipt.schema.json" 2>/dev/null || fail "invalid: ${line:0:200}"
    done
}

@test "a receipt without its profile's line is imported with a warning, and the line mends that" {
    profiled_run
    bstore export >"$HOME/all.jsonl"
    tail -n 1 "$HOME/all.jsonl" >"$HOME/run.jsonl"
    expect 0 import "$HOME/run.jsonl" --store "$HOME/s.db" && says "without their profiles"
    expect 0 verify --store "$HOME/s.db"
    expect 2 profile --stored --store "$HOME/s.db" && says "imported without its profile"
    expect 0 import "$HOME/all.jsonl" --store "$HOME/s.db" && still_has_profile "$HOME/s.db"
    sed -i '1s/grown/other/' "$HOME/all.jsonl"
    expect 2 import "$HOME/all.jsonl" --store "$HOME/t.db" && says 'does not match its "sha256"'
}

@test "verify finds a profile that was changed or lost, and export still saves the run" {
    profiled_run
    sqlite3 .bstore/results.db "UPDATE profiles SET folded = replace(folded, 'grown', 'other')"
    run bstore verify && ((status != 0)) && prints "a profile does not match its SHA-256"
    sqlite3 .bstore/results.db 'DELETE FROM profiles'
    run bstore verify && ((status != 0)) && prints "a profile is missing"
    equal "$(bstore export | jq -c 'has("run")')" true
}

@test "the site has the profile, unless it is redacted or the run is removed" {
    profiled_run
    has_profile() { grep -rq 'work;grown' .bstore/html; }
    expect 0 publish && has_profile
    expect 0 publish --redact && run ! has_profile
    expect 0 publish && has_profile
    expect 0 rm HEAD && expect 0 publish && run ! has_profile
}

@test "exec runs one cell under a tool, with its variables, and gives the tool's status" {
    configure '{"name": "b", "command": ["sh", "-c", "echo {n} $BSTORE_DEVICE"], "params": {"n": [1, 2]}}'
    expect 0 exec --bench b --param n=2 --iterations 3
    equal "$(cut -d : -f 1 <<<"$output" | xargs)" "2 cpu 2 cpu 2 cpu"
    expect 0 exec HEAD --param n=1 --iterations 1 -- printf '[%s]' --help
    equal "$output" '[--help][sh][-c][echo 1 $BSTORE_DEVICE]'
    expect 7 exec --param n=1 -- sh -c 'exit 7'
    expect 2 exec && says '2 match, such as "b n=1" and "b n=2"'
    expect 2 exec --param n=1 -- no-such-tool && says "there is no program no-such-tool"
    expect 2 exec HEAD gdb && says "put -- before the tool"
}

# bats test_tags=unsanitized
@test "exec makes a program's loop go round as often as asked, even under a tool that closes descriptors" {
    write_work 1 1
    as_program <<<'int printf(const char *, ...), calls = 0; while (bstore_keep_running(state)) calls++; printf("%d\n", calls);'
    expect 0 exec --iterations 12345678 -- sh -c '"$@" 3<&- 4>&-' sh
    equal "$output" 12345678
    as_program <<<'while (bstore_keep_running(state)) abort();'
    expect 3 exec --iterations 1 -- sh -c '"$@"; true' sh && says "did not come to its end"
}

@test "build prints a tree that has the revision, built" {
    echo 1 >number && configure '{"name": "b", "command": ["true"]}' '"build": ["cp number built"]'
    echo 2 >number && commit
    expect 0 build HEAD~
    equal "$(cat "$output/built")" 1
    git rm --quiet number && commit
    expect 2 build HEAD && says "number"
}

@test "profiling.md explains, profiles and builds" {
    need_valgrind
    write_work 1000 1000 && as_command && sed -i 's/"name": "job"/"name": "parse"/' bstore.json && commit && git tag v1.0
    write_work 1000 3000 && commit && git tag v2.0
    follow profiling.md
    contains "$(cat v2.folded)" "main;work;grown"
    contains "$(cat "$HOME/follow.log")" Memcheck
}
