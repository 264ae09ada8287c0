#!/usr/bin/env bats
# Tests of `explain` and of --explain, with the real profilers. A loop of work.c takes a whole number
# of instructions each time round, which gives the expected counts.
# shellcheck disable=SC2016,SC2154
load profiling

two_commits() {
    need_valgrind
    write_work 1000 1000 && as_command "${1:-}"
    write_work 1000 3000 && commit slower
}

@test "the function that grew comes first, with its costs, its place, its callers and a mark" {
    two_commits
    expect 0 explain HEAD~ HEAD --bench job --format json
    gives '.functions[0] | [.name, .file, .touched, .callers[0:2], (.change % 2000), (.new / .old | round), .unit]' \
        '["grown","work.c",true,["work","main"],0,3,"simulated instructions"]'
    gives '.functions[0] | [.line >= 7 and .line <= 9, .share > 0.99]' '[true,true]'
    gives '.functions[] | select(.name == "steady") | [.change, .touched]' '[0,false]'
    contains "$(cat "$(jq -r .flame_graph <<<"$output")")" 'main;work;grown'
    [[ ! -e .bstore/results.db ]]
}

@test "an allocation for each number names malloc and free under the function that was inlined" {
    need_valgrind
    printf '%s\n' '#include <stdlib.h>' 'void *volatile sink;' 'static void parse_number(int i) {' '    sink = &i;' '}' \
        'static void parse_string(void) { sink = malloc(9); free(sink); }' \
        'void work(void) { for (int i = 0; i < 999; i++) { parse_number(i); parse_string(); parse_string(); } }' >work.c
    FLAGS='-O2 -g' as_command
    sed -i 's/sink = &i;/sink = malloc(i % 8); free(sink);/' work.c
    expect 0 explain --bench job HEAD HEAD+dirty --format json
    gives '.functions[0:2] | map([.name, .callers[0:2]]) | sort' '[["free",["parse_number","work"]],["malloc",["parse_number","work"]]]'
    gives '[.functions[] | select(.touched).name]' '["parse_number"]'
}

@test "a function that is merely inlined has not changed, and one that goes has vanished" {
    need_valgrind
    write_work 9000 1000 && as_command
    sed -i -e '2s/__attribute__((noipa))/static inline __attribute__((always_inline))/' -e '/^    grown();/d' work.c && commit
    expect 0 explain HEAD~ HEAD --bench job --format json
    gives '.functions[] | select(.name == "steady") | .new / .old * 100 | round' 100
    gives '.functions[-1] | [.name, .new]' '["grown",0]'
    expect 0 explain HEAD~ HEAD --bench job
    grep -qE '^grown .* vanished' <<<"$output"
}

@test "a build without debug information, or without symbols, gets a hint" {
    need_valgrind
    write_work 1000 90000 && FLAGS=-O1 as_command
    expect 0 profile && prints "grown" && prints "Add -g"
    FLAGS='-O1 -s' as_command
    expect 0 profile && prints "[job] has no symbols"
}

@test "only the cells that changed are profiled, and equal counts with another time are remarked on" {
    need_valgrind
    timed_by_files a b && record
    echo 2 >b && record
    expect 0 explain HEAD~ HEAD --with callgrind --format json
    gives '.cells | map([.benchmark, .time.ratio, .time.verdict])' '[["b",2,"regressed"]]'
    contains "$(jq -r '.cells[0].hints[0]' <<<"$output")" "The counts are equal, yet the time differs"
    lacks "$stderr" "Measuring pairs"
}

@test "a failed gate and find end with a command that works, and --explain adds the functions" {
    two_commits '"count": true'
    expect 0 run HEAD~ HEAD --rounds 1
    expect 1 gate HEAD~ HEAD --metric instructions
    command=$(tail -n 1 <<<"$output")
    equal "$command" "To see why: bstore explain $(git rev-parse --short=7 HEAD~) $(git rev-parse --short=7 HEAD) --bench '^job\$'"
    contains "$(eval "${command#*: }" 2>&1)" "grown *"
    expect 1 gate HEAD~ HEAD --metric instructions --explain --summary summary.md
    grep -qF '| grown \* |' summary.md
    expect 0 find HEAD~..HEAD --metric instructions --explain --format json
    gives '[.explanation.functions[0].name, (.explain_command | startswith("bstore explain"))]' '["grown",true]'
    expect 0 gate HEAD~ HEAD~ --metric instructions --explain && lacks "$output" explain
}

@test "a gate keeps its ruling when --explain has no profiler" {
    timed_by_files a && record
    echo 2 >a && record
    without_tools valgrind perf
    expect 1 gate HEAD~ HEAD --explain
    says "install the package valgrind" && says "install the package linux-perf"
    expect 2 explain HEAD~ HEAD --with perf && says "perf is not installed"
    expect 2 explain HEAD~ HEAD --with callgrnd && says 'did you mean "callgrind"'
}

@test "a cell that one side cannot run has the reason, and costs no other cell" {
    need_valgrind
    timed_by_files a b && commit
    echo '[ "$1" = a ] || { echo gone >&2; exit 7; }' >>measure.sh && commit
    expect 0 explain HEAD~ HEAD --bench . --format json
    gives '.cells | map([.benchmark, .new > 0, .failure])' '[["a",true,null],["b",false,"on the new side, it exited with status 7: gone"]]'
}

# bats test_tags=unsanitized
@test "only the timed loop of a libbstore program counts" {
    need_valgrind
    write_work 1000 1000
    as_program <<<'steady(); while (bstore_keep_running(state)) { work(); bstore_pause(state); steady(); bstore_resume(state); } steady();'
    write_work 1000 3000 && commit
    expect 0 explain HEAD~ HEAD --bench job --format json
    gives '.functions | INDEX(.name) | [(.steady.old / .grown.old * 100 | round), (.grown.new / .grown.old | round), .grown.callers]' '[100,3,["work","job"]]'
    gives '[.functions[].name] | sort' '["grown","job","steady","work"]'
}

# bats test_tags=unsanitized
@test "perf gives seconds with their uncertainty, and leaves out the set-up" {
    need_perf
    write_work 1000 1000
    as_program <<<'for (int i = 0; i < 9999; i++) bstore_keep(rand()); while (bstore_keep_running(state)) work();'
    write_work 1000 20000 && commit
    expect 0 explain HEAD~ HEAD --bench job --with perf --format json
    gives '.functions[0] | [.name, .unit, .margin > 0, .callers[0], .touched]' '["grown","seconds",true,"work",true]'
    gives '[.functions[].name | select(test("rand"))]' '[]'
}

@test "a Google Benchmark program is profiled in its loop, with C++ names demangled" {
    need_valgrind
    cat >main.cc <<END
#include <benchmark/benchmark.h>
volatile int sink;
namespace shapes { template <int N> [[gnu::noipa]] void spin(int n) { while (n--) sink = n; } }
static void job(benchmark::State &state) { shapes::spin<1>(9999); for (auto _ : state) shapes::spin<2>(1000); }
BENCHMARK(job);
BENCHMARK_MAIN();
END
    configure '{"google_benchmark": "./job"}' '"build": ["c++ -O1 -g main.cc -o job -lbenchmark -lpthread"]'
    expect 0 profile --format json
    gives '.functions[0] | [.name, (.new / 1000 | . - floor < 0.02), .callers]' '["void shapes::spin<2>(int)",true,["job(benchmark::State&)"]]'
    lacks "$output" 'spin<1>'
}

python_suite() {
    need_python
    mkdir suite && touch suite/__init__.py && echo __pycache__ >.gitignore
    printf '%s\n' 'def prepare():' '    return sum(range(99999))' 'def steady():' '    return [i for i in range(200)]' \
        'def grown():' '    return [i for i in range(200)]' 'def time_it():' '    steady()' '    grown()' \
        'time_it.setup = prepare' 'def track_it():' '    return 1' >suite/m.py
    configure '{"python": "suite"}' '"build": ["true"]'
    sed -i '6s/200/4000/' suite/m.py && commit
}

explains_python() {
    expect 0 explain HEAD~ HEAD --bench it --with "$1" --format json
    gives '.functions[0] | [.name, .file, .touched, .callers, .margin > 0]' '["grown","suite/m.py",true,["time_it"],true]'
    gives '[.cells[].benchmark, (.functions[].name | select(. == "prepare"))]' '["m.time_it"]'
}

@test "cProfile names the Python function that grew" {
    python_suite
    explains_python cprofile
}

@test "py-spy names the Python function that grew" {
    python_suite
    py-spy record --nonblocking --duration 1 --output "$HOME/try.svg" -- python3 -c 'import time; time.sleep(0.3)' &>/dev/null || [[ -s $HOME/try.svg ]] ||
        skip "py-spy cannot record"
    explains_python py-spy
}

@test "a process of which py-spy took no sample is run again, but not for ever" {
    python_suite
    mkdir "$HOME/bin"
    cat >"$HOME/bin/py-spy" <<'END'
#!/bin/bash
echo >>"$HOME/tries"
stack='<module> (a.py:1)'
(($(wc -l <"$HOME/tries") <= STALLS)) || stack='time_profiled (r.py:1);inner (<timeit-src>:6);grown (m.py:5)'
while [[ $1 != -- ]]; do
    [[ $1 != --output=* ]] || echo "$stack 5" >"${1#--output=}"
    shift
done
exec "${@:2}"
END
    chmod +x "$HOME/bin/py-spy"
    STALLS=2 PATH=$HOME/bin:$PATH expect 0 profile --bench time_it --with py-spy --format json
    gives '.functions | map(.name)' '["grown"]'
    equal "$(wc -l <"$HOME/tries")" 6
    rm "$HOME/tries"
    STALLS=99 PATH=$HOME/bin:$PATH expect 2 profile --bench time_it --with py-spy
    says "it saw nothing of the timed loop"
    equal "$(wc -l <"$HOME/tries")" 10
}
