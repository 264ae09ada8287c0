#!/usr/bin/env bats
# Tests of the help, the options, and valid and invalid configs.
load helpers

# Usage: refused LINE WORDS
# Asserts that the config on stdin is refused at this line, with these words.
refused() {
    cat >bstore.json
    expect 2 check
    says "bstore: bstore.json:$1: "
    says "$2"
}

@test "every command has help, and its examples use only options that it has" {
    expect 0 --help
    mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' <<<"$output")
    ((${#commands[@]} >= 8))
    for command in "${commands[@]}"; do
        expect 0 "$command" --help
        mapfile -t examples < <(sed -n '/^Examples:/,$s/^  .*bstore //p' <<<"$output")
        ((${#examples[@]} > 0))
        for example in "${examples[@]}"; do
            example=${example%% -- *}
            eval "expect 0 ${example%%)*} --help"
        done
    done
}

@test "a mistyped command, option or value says what was expected" {
    expect 2 comapre
    says 'did you mean "compare"'
    expect 2 run --mahcine x
    says 'did you mean "machine"'
    expect 2 run --rounds 0
    says "--rounds 0: give a whole number"
    expect 2 show --format jsno
    says 'did you mean "json"'
    expect 2 run --bench '('
    says "--bench (:"
    expect 2 compare HEAD
    says "OLD NEW"
    expect 2 --machine x run
    says "options follow the command"
    expect 2 run
    says "bstore init"
}

@test "output that cannot be written is exit 2" {
    run -2 bash -c 'bstore devices >/dev/full'
    prints "cannot write"
}

@test "devices lists the CPU" {
    expect 0 devices --format json
    gives '.devices[0] | [.backend, (.id | startswith("cpu:")), .fp64, .memory_bytes > 1e8]' '["cpu",true,true,true]'
}

@test "check lists the matrix without running it, and finds missing files" {
    configure '{"name": "a", "command": ["touch", "ran"], "params": {"n": [1, 2], "p": ["s", "d"]},
        "cells": [{"when": {"n": 2}, "memory": "1 KiB"}, {"when": {"p": "d"}, "needs": ["fp64"]}]}'
    expect 0 check --format json
    gives '[.cells[] | [.memory_bytes, .needs_fp64]]' '[[null,false],[null,true],[1024,false],[1024,true]]'
    [[ ! -e ran ]]
    configure '{"name": "a", "command": ["./absent"], "inputs": ["clip-{n}"], "params": {"n": [1]}}'
    expect 2 check
    says "no executable program ./absent"
    says "no input file clip-1"
}

@test "a config with a BOM, CRLF, comments and trailing commas reads as a clean one" {
    printf '\xef\xbb\xbf{\r\n// note\r\n"benchmarks": [{"name": "µ", /* x */ "command": ["true",],},],\r\n}\r\n' >bstore.json
    expect 0 check --format json
    gives '[.cells[].benchmark]' '["µ"]'
}

@test "a bad config names the line and the cause" {
    refused 2 'unknown key "memory_fracton"; did you mean "memory_fraction"?' <<<$'{\n"memory_fracton": 1}'
    refused 1 memory_fraction <<<'{"memory_fraction": 25}'
    refused 1 newer <<<'{"version": 2}'
    refused 2 twice <<<$'{"project": "a",\n"project": "b"}'
    refused 2 '"command"' <<<$'{"benchmarks": [\n{"name": "a"}]}'
    refused 2 'did you mean "height"' <<<$'{"benchmarks": [{"name": "a", "params": {"height": [1]},\n"command": ["x", "{hieght}"]}]}'
    refused 2 'unknown value "3"' <<<$'{"benchmarks": [{"name": "a", "command": ["x"], "params": {"n": [1]},\n"cells": [{"when": {"n": 3}}]}]}'
    refused 2 memory <<<$'{"benchmarks": [{"name": "a", "command": ["x"],\n"memory": "lots"}]}'
    refused 2 'already a benchmark "a"' <<<$'{"benchmarks": [{"name": "a", "command": ["x"]},\n{"name": "a", "command": ["y"]}]}'
    refused 1 'did you mean "cuda"' <<<'{"benchmarks": [{"name": "a", "command": ["x"], "backends": ["cdua"]}]}'
}

@test "options that would be ignored, or would widen a choice, are refused" {
    configure '{"name": "a", "command": ["true"]}'
    record --backend cpu --device cpu:0
    expect 2 run --backend cuda --device cpu
    says "not within --backend"
    expect 2 show --machine a --machine b
    says "one --machine already"
    expect 2 show --notes HEAD
    says "lists every note"
    expect 2 gate HEAD HEAD --allow-mismatch
    says "add --baseline"
}
