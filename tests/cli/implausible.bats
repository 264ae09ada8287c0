#!/usr/bin/env bats
# Tests of results that are too fast to have done their work. The benchmark reports the time that the
# file "seconds" has for its size.
# shellcheck disable=SC2016,SC2154 # `run` sets $stderr
load drivers

RATE="implausible: its rate is beyond what this device can do"
CALL="implausible: a call takes less time than any launch"
GROWTH="implausible: its time does not grow with the declared work"

# Usage: sizes [MEMBERS]
# Declares the sizes 10^4, 10^6 and 10^8, each with so much work.
sizes() {
    reporting_command '"time": {"value": $(awk -v n="$1" "NR == length(n) / 2 - 1.5" seconds), "unit": "s"}' \
        "\"params\": {\"n\": [10000, 1000000, 100000000]}, \"size_axes\": [\"n\"], \"cells\": [{\"when\": {\"n\": 10000}, \"work\": 1e4},
         {\"when\": {\"n\": 1000000}, \"work\": 1e6}, {\"when\": {\"n\": 100000000}, \"work\": 1e8}], ${1:-}" '"{n}"'
}

# Records a commit at which the sizes take these times.
takes() {
    printf '%s\n' "$@" >seconds && commit
    expect 0 run --rounds 3 --format json
}

reasons_are() {
    gives "$TIMES | map(.reason // \"\")" "$(jq -nc '$ARGS.positional' --args "$@")"
}

@test "a time that stays level or falls as the work grows is implausible, and one that grows is not" {
    sizes
    takes 1e-5 1e-3 1e-1 && reasons_are "" "" ""
    lacks "$stderr" implausibl
    takes 1e-3 1e-3 1e-3 && reasons_are "" "$GROWTH" "$GROWTH"
    says "2 cells on cpu:"
    takes 1e-5 1e-3 1e-4 && reasons_are "" "" "$GROWTH"
}

@test "on a GPU, small sizes may hide behind the launch, and no call is faster than one" {
    sizes '"backends": ["cuda"]'
    takes 3e-5 3e-5 3e-4 && reasons_are "" "" ""
    takes 1.2e-8 1.2e-8 1.2e-8 && reasons_are "$CALL" "$CALL" "$CALL"
}

@test "a rate beyond the hardware is implausible, and so is one far beyond the measured peaks" {
    reporting_command '"time": {"value": 1e-8, "unit": "s"}' '"work": 100, "work_unit": "MiB"'
    expect 0 run --quick --format json && reasons_are "$RATE"

    reporting_command '"time": {"value": 0.1, "unit": "s"}' '"params": {"data": ["large", "cached"]}, "bytes": "10 GB",
        "cells": [{"when": {"data": "cached"}, "memory": "1 MiB"}]'
    expect 0 run --rounds 1 --machine here --format json && reasons_are "" ""
    record_peaks here '"bandwidth": 20e9, "fp32_rate": null, "fp64_rate": null'
    expect 0 run --rounds 1 --machine here --format json && reasons_are "$RATE" ""
}

@test "an implausible result is shown with its warning, and is no improvement in a comparison or a history" {
    sizes
    for _ in 1 2 3 4; do takes 1e-5 1e-3 1e-1; done
    for _ in 1 2 3 4; do takes 1e-5 5e-4 1e-8; done
    expect 0 show HEAD
    prints "$GROWTH"
    expect 0 compare HEAD~4 HEAD --metric time --format json
    gives '.rows | map([.verdict, .note])' "[[\"unchanged\",null],[\"improved\",null],[\"incomparable\",\"the second side is $GROWTH\"]]"
    expect 0 compare HEAD HEAD~4 --metric time --param n=10^8 --format json
    gives '.rows | map([.verdict, .note])' "[[\"regressed\",\"the first side is $GROWTH\"]]"
    expect 0 regressions --all --metric time --format json
    gives '[.. | objects | .params.n? | values] | unique' '["1000000"]'

    bstore export --output all.jsonl && rm .bstore/results.db && bstore import all.jsonl
    expect 0 history a --param n=10^8 --metric time
    prints "implausible: its time does not grow"
}
