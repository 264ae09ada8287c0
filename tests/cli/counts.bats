#!/usr/bin/env bats
# Tests of --count. Those that need Callgrind's counts are skipped where the processor's own are used.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
load profiling

need_callgrind_counts() {
    need_valgrind
    ! "$BUILD/bstore-count" 2>/dev/null || skip "this processor has counters"
}

COUNTS='map(select(.metric == "instructions"))'

# bats test_tags=unsanitized
@test "identical code repeats within 0.01% under load, and 1% more work reads as 1.01" {
    need_callgrind_counts
    write_work 0 100000
    as_program <<<'steady(); while (bstore_keep_running(state)) work();'
    commit same
    write_work 0 101000 && commit
    timeout 60 sh -c 'while :; do :; done' 3>&- &
    expect 0 run HEAD~2 HEAD~ HEAD --count --rounds 1 --sampling plain
    kill $!
    expect 0 compare HEAD~2 HEAD~ --metric instructions --format json
    gives '.rows | map([(.ratio - 1 | fabs < 0.0001), .verdict, .threshold_pct])' '[[true,"unchanged",1]]'
    expect 0 compare HEAD~ HEAD --metric instructions --format json --count-threshold 0.5
    gives '.rows | map([(.ratio * 1e4 | round), .verdict])' '[[10100,"regressed"]]'
    stored 'map(select(.metric | endswith("misses")) | [.metric, .role]) | unique' '[["branch_misses","diagnostic"],["cache_misses","diagnostic"]]'
}

@test "counts have their own threshold in gates, baselines, pairings and regressions" {
    need_callgrind_counts
    write_work 0 1000000 && as_command '"count": true, "threshold_pct": 1000'
    commit && write_work 0 1030000 && commit slower && commit
    expect 0 run HEAD~3 HEAD~3..HEAD --rounds 1
    expect 1 gate HEAD~2 HEAD~ --format json
    gives '.rows | map(select(.verdict == "regressed").metric)' '["instructions"]'
    expect 0 gate HEAD~2 HEAD~ --count-threshold 4
    expect 0 baseline HEAD~2 --output "$HOME/baseline.json"
    expect 1 gate --baseline "$HOME/baseline.json" HEAD
    expect 0 gate --baseline "$HOME/baseline.json" HEAD~3
    expect 1 continuous HEAD~2 HEAD~ --pairs 2 --format json
    gives ".rows | $COUNTS | map([.verdict, .pairs])" '[["regressed",null]]'
    expect 0 regressions --metric instructions --format json
    gives '.steps | map([.commit, .status])' "[[\"$(git rev-parse HEAD~)\",\"standing\"]]"
}

@test "--skip-existing does not take a run without counts for one with them" {
    need_callgrind_counts
    write_work 1 1 && as_command
    expect 0 run HEAD --rounds 1
    expect 0 run HEAD --rounds 1 --count --skip-existing
    expect 0 run HEAD --rounds 1 --count --skip-existing
    stored "$COUNTS | length" 1
}

@test "a benchmark's own metric of that name is kept, with the ordinary threshold" {
    echo '{"time": 1, "instructions": 100}' >a.jsonl
    configure '{"name": "a", "command": ["report", "a"]}' '"count": true' && record
    sed -i s/100/103/ a.jsonl && record
    expect 0 compare HEAD~ HEAD --metric instructions --format json
    gives '.rows | map([.new, .verdict])' '[[103,"unchanged"]]'
}

keeps_its_time() {
    expect 0 run --count --profile --with callgrind --rounds 2 --format json
    gives '.results | map([.metric, .status, .rounds])' '[["time","ok",2],["cpu_time","ok",2],["peak_rss","ok",2]]'
    says "job keeps its time, but has no count of instructions" && says "has no profile" && says "$1"
    contains "$(jq -r '.results[0].details.note' <<<"$output")" "$1"
}

@test "a profiler that is missing, killed, silent or that writes rubbish costs only its own results" {
    need_callgrind_counts
    write_work 1 1 && as_command
    without_tools valgrind
    keeps_its_time "install the package valgrind"
    fake_tool valgrind 'kill -KILL $$' && keeps_its_time "signal 9"
    fake_tool valgrind true && keeps_its_time "it wrote no profile"
    write='for word; do [[ $word != --callgrind-out-file=* ]] || file=${word#*=}; done; exec >"$file"'
    fake_tool valgrind "$write; printf '\\377\\001 ? !'" && keeps_its_time "not in Callgrind's format"
    fake_tool valgrind "$write; printf 'events: Ir\\nfn=f\\n0x1 1 5\\n'" && keeps_its_time "cut short"
}

@test "a profiler that is refused gives way to the next, and says so" {
    need_perf
    write_work 1 9000000 && as_command
    fake_tool valgrind 'echo not allowed >&2; exit 1'
    expect 0 profile --format json
    gives '.functions[0] | [.name, .tool]' '["grown","perf"]'
    says "not allowed" && says "so perf is used"
}

# bats test_tags=unsanitized
@test "the processor's counters count only the timed loop, and never share a series with Callgrind's" {
    need_callgrind_counts
    cc -D_GNU_SOURCE -shared -fPIC "$TOP/tests/doubles/fake_counters.c" -o "$HOME/counters.so" -ldl
    LD_PRELOAD=$HOME/counters.so "$BUILD/bstore-count" || skip "the kernel allows no counters"
    write_work 1 1
    as_program <<'END'
#define TOUCH(pages) { char *at = mmap(NULL, pages * 65536, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); \
    for (int i = 0; i < pages; i++) ((volatile char *)at)[i * 65536] = 1; munmap(at, pages * 65536); }
TOUCH(20) while (bstore_keep_running(state)) { TOUCH(7) bstore_pause(state); TOUCH(5) bstore_resume(state); }
END
    sed -i 's/{ #define/{\n#define/' main.c && commit
    LD_PRELOAD=$HOME/counters.so expect 0 run --count --rounds 1 --sampling plain --format json
    gives ".results | $COUNTS | map([.value, .unit])" '[[7000000,"retired instructions"]]'
    commit && expect 0 run --count --rounds 1 --sampling plain
    expect 0 compare HEAD~ HEAD --metric instructions --format json
    gives '.rows | map(.verdict)' '["incomparable"]'
    expect 0 regressions --metric instructions --all --format json && gives .steps '[]'
}
