#!/usr/bin/env bats
# Tests of `run` with programs that link libbstore or implement its worker protocol.
load helpers

TIMES='[.results[] | select(.metric == "time")]'

sample_suite() {
    configure '{"program": ["sample-suite"]}'
}

@test "the starter project runs as it is written" {
    expect 0 init
    expect 0 run --quick
    says "nothing was recorded"
    [[ ! -e .bstore/results.db ]]
    commit
    expect 0 run --format json
    gives "$TIMES | map([.params.n, .status, .qualification, .source])" \
        '[["1000","ok","validated","verified"],["10000","ok","inherited","verified"],["100000","ok","inherited","verified"]]'
    equal "$(git status --porcelain)" ""
}

@test "init overwrites nothing" {
    echo mine >bstore.json
    expect 2 init
    says "bstore.json is there already"
    equal "$(cat bstore.json; ls)" $'mine\nbstore.json'
}

@test "a cell gets 25 samples over 5 fresh processes, with set-up and first call apart" {
    sample_suite
    expect 0 run --bench sleeps --budget 1h
    expect 0 show HEAD --samples --format json
    gives "${TIMES}[0] | [(.samples | length), .round_sizes, .low <= .value, .value <= .high]" '[25,[5,5,5,5,5],true,true]'
    gives "${TIMES}[0] | [(.samples | min) >= 0.002, .value == (.samples | sort[12]), .boundary]" '[true,true,"one nap"]'
    gives '.results[] | select(.metric == "process") | .samples | unique | length' 5
    gives '.results[] | select(.metric == "setup") | .value >= 0.03' true
    gives '.results[] | select(.metric == "first_call") | .rounds' 5
}

@test "throughput and time per item follow from the declared work" {
    sample_suite
    expect 0 run --bench sleeps --rounds 3 --repeat 1 --format json
    gives '.results | INDEX(.metric) | [.throughput.value == 100 / .time.value, .throughput.unit,
        .throughput.better, .time_per_item.value == .time.value / 100, .moved.value, .moved.unit]' \
        '[true,"naps/s","higher",true,2097152,"bytes"]'
}

@test "a paused part of the loop is not timed" {
    sample_suite
    SCRIPTED_CLOCK=1 expect 0 run --bench pauses --rounds 1 --format json
    # Each iteration is paused for 50 ms. The rest is a few readings of the clock, at 1 µs each.
    gives "${TIMES}[0].value | . > 0 and . < 1e-5" true
}

@test "a passed check keeps its worst error and tolerances" {
    sample_suite
    expect 0 run --bench squares --rounds 1 --format json
    gives "$TIMES | map([.params.n, .qualification])" '[["30","inherited"],["3","validated"]]'
    gives "${TIMES}[1].details.check" '{"passed":true,"error":0.0078125,"rtol":0.001,"atol":0.0001}'
}

@test "a filtered run still checks the smallest size" {
    sample_suite
    MODE=wrong expect 3 run --bench squares --param n=30 --format json
    gives '[.results[] | [.params.n, .status]]' '[["30","incorrect"]]'
    prints "the check failed for squares n=3"
}

@test "a kernel that becomes ten times faster and wrong is incorrect, never an improvement" {
    sample_suite
    record --bench squares
    MODE=wrong record --bench squares
    expect 0 compare HEAD~ HEAD --format json
    gives '[.rows[] | [.verdict, .new, .new_status]] | unique' '[["broken",null,"incorrect"]]'
    prints "element 2 is 9.5, not 9: an error of 0.5"
}

@test "--check-all finds a fault that only a larger size has" {
    sample_suite
    expect 0 run --quick --bench squares --check-all --format json
    gives "$TIMES | map(.qualification)" '["validated","validated"]'
    MODE=cheats expect 0 run --quick --bench squares
    MODE=cheats expect 3 run --quick --bench squares --check-all --format json
    gives "$TIMES | map([.params.n, .status]) | sort" '[["3","ok"],["30","incorrect"]]'
}

@test "an improvement at a size that was not checked says so" {
    configure '{"name": "a", "command": ["report", "a"], "params": {"n": [1, 2]}, "size_axes": ["n"], "check": ["true"]}'
    script_times a 2 && record
    script_times a 1 && record
    expect 0 compare HEAD~ HEAD --metric time --format json
    gives '[.rows[] | [.verdict, .note]]' '[["improved",null],["improved","only a smaller size was checked; see --check-all"]]'
}

@test "output that is not finite, all zero or of the wrong length fails its check" {
    sample_suite
    MODE=nan expect 3 run --quick --bench squares
    prints "element 2 is nan"
    MODE=zero expect 3 run --quick --bench squares
    prints "all zero"
    MODE=short expect 3 run --quick --bench squares
    prints "has 2 elements, not 3"
}

@test "an unqualified timing is kept on request, and marked wherever it shows" {
    sample_suite
    record --bench squares
    MODE=wrong record --bench squares --record-unqualified
    expect 0 show HEAD --format json
    gives "$TIMES | map([.status, .qualification, .value > 0]) | unique" '[["incorrect","unqualified",true]]'
    expect 0 show HEAD
    prints unqualified
    expect 0 compare HEAD~ HEAD
    prints "(unqualified)"
    prints "2 broken."
}

@test "a crash, hang, flood or early exit fails only that cell, and its output is kept" {
    sample_suite
    with_time_limit expect 3 run --bench 'hangs|misbehaves' --rounds 2
    expect 0 show HEAD --format json
    gives "$TIMES | map(.status)" '["timeout","failed","failed","failed","failed","skipped","ok"]'
    gives "${TIMES}[1] | [(.reason | test(\"signal 6\")), .details.output]" '[true,"first line\nlast words of crash\n"]'
    gives "${TIMES}[0].details.output" '"first line\nlast words of hang\n"'
    gives "${TIMES}[2].details.output | length" 65536
    gives "${TIMES}[5].reason" '"needs 2 cards"'
    prints "returned without a bstore_keep_running() loop"
}

@test "a cell that cannot finish in time is skipped with the estimate" {
    sample_suite
    expect 0 run --bench grows --rounds 1 --format json
    gives "$TIMES | map(.status)" '["skipped","ok"]'
    gives "${TIMES}[0].reason | test(\"^a call would take about .* over its .timeout. of 60 s$\")" true
}

@test "a slow cell takes fewer rounds, down to three, and says so" {
    sample_suite
    expect 0 run --bench pauses --budget 0.01 --format json
    gives "${TIMES}[0] | [.rounds, (.details.note | test(\"fewer rounds\"))]" '[3,true]'
}

@test "a worker in another language works, and breaking the protocol fails only one cell" {
    configure '{"program": ["shell-worker"]}'
    expect 3 run --rounds 2 --format json
    gives "$TIMES | map([.status, .value])" '[["ok",0.02],["failed",null],["failed",null],["failed",null]]'
    gives "${TIMES}[1] | [.reason, .details.output]" \
        '["it broke the worker protocol: in place of \"sample\" it sent: not JSON","about to send garbage\n"]'
    prints "too long"
}

@test "a program that is not a worker is reported as failed, and the others run" {
    configure '{"program": ["true"]}, {"name": "fine", "command": ["true"]}'
    expect 3 run --rounds 1 --format json
    gives "$TIMES | map([.benchmark, .status])" '[["fine","ok"],["true","failed"]]'
    prints 'calls bstore_main()'
}

@test "a program runs by itself and prints a table" {
    run -0 sample-suite squares n=3
    [[ $output =~ ^squares\ n=3\ +[0-9.]+\ ms\ \ validated$ ]]
    MODE=wrong run -3 sample-suite squares n=3
    prints "incorrect: element 2"
}

@test "bstore.h compiles cleanly as C and C++, and the library exports only its own names" {
    cat >first.c <<'END'
#include <bstore.h>
static void root(bstore_state *state) {
    double x = bstore_double(state, "x");
    while (bstore_keep_running(state))
        bstore_keep(x * x);
}
int main(int argc, char **argv) {
    bstore_axis(bstore_add("root", root), "x", "2", "3.5");
    return bstore_main(argc, argv);
}
END
    local strict=(-O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I"$BUILD/include")
    ${CC:-cc} -std=c99 "${strict[@]}" first.c -L"$BUILD" -lbstore -lm -o as-c
    ${CXX:-c++} -std=c++17 "${strict[@]}" -x c++ first.c -L"$BUILD" -lbstore -lm -o as-c++
    equal "$(./as-c --list; ./as-c++ --list)" $'root x=2\nroot x=3.5\nroot x=2\nroot x=3.5'
    equal "$(nm -g --defined-only "$BUILD/libbstore.a" | awk 'NF == 3 && $3 !~ /bstore_/')" ""
}

@test "by hand, a program refuses an option or a benchmark that it does not know, wherever it stands" {
    run -2 sample-suite pauses --rounds=3 && prints "there is no option --rounds=3"
    run -2 sample-suite --list -x && prints "there is no option -x"
    run -2 sample-suite pauses puases && prints "there is no benchmark puases"
    run -0 sample-suite pauses --list && equal "$output" pauses
}

@test "by hand, paused time counts towards the two seconds that a cell gets" {
    SCRIPTED_CLOCK=1 run -0 sample-suite pauses
    [[ $output =~ \ iterations\ ([0-9]+) ]]
    # Two seconds hold 40 pauses of 50 ms. Filling even one sample with timed work takes thousands.
    ((BASH_REMATCH[1] >= 1 && BASH_REMATCH[1] <= 40))
}

@test "a pause that is never resumed fails, and gives no time of zero" {
    sample_suite
    MODE=forgets expect 3 run --bench pauses
    prints "follow bstore_pause() with bstore_resume()"
}
