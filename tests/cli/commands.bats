#!/usr/bin/env bats
# Tests of `run` with command benchmarks.
# shellcheck disable=SC2016
load helpers

@test "a command gets a warm-up and 25 executions, for wall time, CPU time and peak memory" {
    configure '{"name": "nap", "command": ["sh", "-c", "echo >>calls; sleep 0.02"]}'
    expect 0 run --budget 1h --format json
    equal "$(wc -l <calls)" 26
    gives '[.results[] | [.metric, .unit, .rounds]]' '[["time","seconds",25],["cpu_time","seconds",25],["peak_rss","bytes",25]]'
    gives '.results | [.[0].value >= 0.02, .[1].value < .[0].value]' '[true,true]'
}

@test "each round visits every cell before the next round starts" {
    configure '{"name": "a", "command": ["sh", "-c", "printf {x} >>order"], "params": {"x": ["a", "b"]}}'
    expect 0 run --rounds 3
    equal "$(cat order)" aabbabab
}

@test "one execution that reports time, bytes and an error norm gives a series for each" {
    echo '{"solve": {"value": 12, "unit": "ms"}, "written": {"value": 2, "unit": "KiB"}, "norm": {"value": 1e-9, "unit": "L2"}, "speed": {"value": 61.2, "unit": "frames/s"}, "fps": 60, "total_flops": 8}' >a.jsonl
    configure '{"name": "a", "command": ["report", "a"]}'
    expect 0 run --rounds 2 --format json
    gives '.results | INDEX(.metric) | [.solve, .written, .norm, .speed] | map([.value, .unit, .better])' \
        '[[0.012,"seconds","lower"],[2048,"bytes","lower"],[1e-09,"L2","lower"],[61.2,"frames/s","higher"]]'
    gives '.results | INDEX(.metric) | [.fps.better, .total_flops.better]' '["higher","lower"]'
}

@test "bad metrics fail their cell, and say why" {
    echo '{"fps": {"value": "fast"}}' >text.jsonl
    echo '{"fps": {"value": NaN}}' >nan.jsonl
    echo '{"fps": {"value": 1, "beter": "higher"}}' >typo.jsonl
    printf '%s\n' '{"x": {"value": 1, "unit": "s"}}' '{"x": {"value": 1, "unit": "B"}}' >unit.jsonl
    configure '{"name": "m", "command": ["report", "{k}"], "params": {"k": ["text", "nan", "typo", "unit"]}}'
    expect 3 run --rounds 2
    says "4 failed"
    prints 'BSTORE_METRICS:1: "value" must be a number'
    prints 'no finite "value"'
    prints 'did you mean "better"'
    prints "changed its unit"
}

@test "the same allocation has the same peak memory, whatever ran before" {
    configure '{"name": "hold", "command": ["dd", "if=/dev/zero", "of=/dev/null", "bs={mib}M", "count=1"], "params": {"mib": [64, 1]}}'
    for _ in 1 2 3 4 5; do record; done
    expect 0 show --all --metric peak_rss --format json
    gives '[.results[] | select(.params.mib == "64") | .value / 1048576] | [length, min > 64, max < 68]' '[5,true,true]'
    gives '[.results[] | select(.params.mib == "1") | .value / 1048576] | max < 5' true
}

# The child sleeps for longer than the guard against a hang, so bstore cannot just wait for it.
run_with_background_child() {
    configure '{"name": "a", "command": ["sh", "-c", "setsid sleep 3600 & echo $! >child; touch started"], "timeout": '"$TIME_LIMIT"'},
               {"name": "b", "command": ["true"]}'
    run -3 --separate-stderr timeout 300 bstore run --rounds 3 --format json
}

@test "a background child past the time limit is a timeout, is killed, and the next cell runs" {
    with_time_limit run_with_background_child
    gives '[.results[] | select(.metric == "time") | .status]' '["timeout","ok"]'
    have_ended "$(cat child)"
}

@test "a cell that failed is not tried again" {
    configure '{"name": "a", "command": ["sh", "-c", "echo >>calls; echo no licence >&2; exit 7"]}'
    expect 3 run
    prints "exited with status 7: no licence"
    equal "$(wc -l <calls)" 1
}

@test "a failure in a later round leaves no timing" {
    printf '%s\n' fail '{}' '{}' '{}' >a.jsonl
    configure '{"name": "a", "command": ["report", "a"]}'
    expect 3 run --format json
    gives '[.results[] | [.status, .value]]' '[["failed",null]]'
}

@test "a check sees the command's artifacts, and larger sizes inherit its outcome" {
    configure '{"name": "a", "params": {"kind": ["good", "bad"], "n": [2, 1]}, "size_axes": ["n"],
        "command": ["sh", "-c", "echo {kind} >$BSTORE_ARTIFACTS/out"],
        "check": ["sh", "-c", "echo {n} >>checked; grep good $BSTORE_ARTIFACTS/out"]}'
    expect 3 run --rounds 1 --format json
    gives '[.results[] | select(.metric == "time") | [.status, .qualification]]' \
        '[["ok","inherited"],["ok","validated"],["incorrect","unvalidated"],["incorrect","unvalidated"]]'
    equal "$(cat checked)" $'1\n1'
}

@test "no check passes on what another cell left" {
    configure '{"name": "a", "params": {"writes": ["true", "false"]},
        "command": ["sh", "-c", "! {writes} || touch $BSTORE_ARTIFACTS/out"], "check": ["sh", "-c", "test -e $BSTORE_ARTIFACTS/out"]}'
    expect 3 run --rounds 1 --format json
    gives '[.results[] | select(.metric == "time") | .status]' '["ok","incorrect"]'
    equal "$(find .bstore/artifacts -mindepth 2 -type d | wc -l)" 1
}

@test "a number as a parameter keeps its spelling" {
    configure '{"name": "a", "command": ["sh", "-c", "echo {v} >>seen"], "params": {"v": [3.1, 3.10, 1e6, 18446744073709551615]}}'
    expect 0 run --quick
    equal "$(xargs <seen)" "3.1 3.10 1e6 18446744073709551615"
}

@test "a cell over the memory fraction is shown as skipped by a dry run, and recorded so" {
    configure '{"name": "a", "command": ["touch", "ran-{n}"], "params": {"n": [1, 2]}, "size_axes": ["n"],
        "cells": [{"when": {"n": 1}, "memory": "900 TiB"}, {"when": {"n": 2}, "memory": "901 TiB"}]}'
    expect 0 run --dry-run --format json
    gives '[.cells[] | .action]' '["run","skip"]'
    prints "needs 901 TiB, over 25% of this device's"
    [[ ! -e ran-1 && ! -e .bstore ]]
    expect 0 run --rounds 1
    [[ -e ran-1 && ! -e ran-2 ]]
    expect 0 show HEAD --param n=2 --format json
    gives '[.results[] | .status]' '["skipped"]'
    expect 2 run --param n=2
    says "nothing was measured"
}

@test "each environment has its own variables, build and results" {
    configure '{"name": "a", "command": ["sh", "-c", "echo {environment} $SPEED $(cat built) >>seen"]}' \
        '"build": ["echo common >built"],
         "environments": {"slow": {"env": {"SPEED": "1"}}, "fast": {"env": {"SPEED": "9"}, "build": ["echo own >built"]}}'
    expect 0 run --rounds 1 --format json
    gives '[.runs[].environment]' '["slow","fast"]'
    gives '[.runs[].invocation] | unique | length' 1
    equal "$(uniq seen)" $'slow 1 common\nfast 9 own'
    expect 2 run --environment fsat
    says 'did you mean "fast"'
}

@test "flags that did not lead to a rebuild are a warning" {
    configure '{"name": "a", "command": ["true"]}' \
        '"environments": {"o2": {"env": {"CFLAGS": "-O2"}}, "o3": {"env": {"CFLAGS": "-O3"}}}'
    expect 0 run --rounds 1
    says "their programs are identical"
}

@test "a build that fails is exit 2, with its output" {
    configure '{"name": "a", "command": ["true"]}' '"build": ["echo one; echo two; exit 4"]'
    expect 2 run
    says "exited with status 4"
    says one
}

@test "a filter that matches nothing is exit 2, and so is a device that is not there" {
    configure '{"name": "a", "command": ["true"], "params": {"n": [1]}}'
    expect 2 run --bench nothing
    says "no cell matches"
    expect 2 run --param n=2
    says "--param n=2 names none; choose from 1"
    expect 2 run --device "no such card"
    says "has no device"
}

@test "parameter values reach a command as arguments, never through a shell" {
    configure '{"name": "a", "command": ["touch", "--", "{v}"], "params": {"v": ["$(touch hacked); {v} *"]}}'
    expect 0 run --quick
    [[ -e '$(touch hacked); {v} *' && ! -e hacked ]]
}
