#!/usr/bin/env bats
# Tests of `gate` on two recorded revisions, and of its reports.
# shellcheck disable=SC2016
load helpers

gate() {
    expect "$1" gate HEAD~ HEAD --metric time "${@:2}"
}

# Records cells a and b at 1 s, and then with these times for b.
record_change_of_b() {
    cells a b
    script_times a 1 && script_times b 1 && record
    script_times b "$@" && record
}

edit_config() {
    jq "$1" bstore.json >edited && mv edited bstore.json
}

xpath() {
    xmllint --xpath "$1" report.xml
}

@test "a regression, a failed benchmark and a bad config have three exits, and the first two a report" {
    record_change_of_b 1.2
    gate 1 --junit report.xml
    prints "The gate fails."
    equal "$(xpath 'string(//testcase[failure]/@name)')" "b k=b"
    echo fail >a.jsonl && script_times b 2 && record
    gate 3 --junit report.xml
    equal "$(xpath 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)')" 211
    contains "$(xpath 'string(//error/@message)')" "it broke"
    echo '{"benchmark": []}' >bstore.json
    gate 2
}

@test "an improvement passes, and the gate always says how many cells it could not judge" {
    record_change_of_b 0.5
    gate 0 --strict
    prints $'The gate passes.\nCells: 2 passed. Not judged: 0 of 2.'
}

@test "the tolerance, a benchmark's own threshold and --advisory each let a slowdown pass" {
    record_change_of_b 1.2
    gate 0 --tolerance-pct 25
    gate 0 --advisory --junit report.xml
    prints "would fail, but is advisory"
    equal "$(xpath 'count(//failure)')" 0
    edit_config '.thresholds = [{bench: "^b$", pct: 30}]'
    gate 0
}

@test "an inconclusive cell is counted, and fails only with --strict" {
    record_change_of_b 2 0.6 7
    gate 0 --format json
    gives '[.gate.result, .gate.not_judged, [.rows[].outcome]]' '["passed",1,["passed","inconclusive"]]'
    gate 1 --strict
    gate 0 --strict --advisory
    gate 0 --param k=b
    prints "The gate passes, but could judge no cell."
}

@test "a cell that is now skipped or not run is lost coverage" {
    cells a b c
    for name in a b c; do script_times $name 1; done
    record
    edit_config '.benchmarks[0].cells = [{when: {k: "b"}, memory: "900 TiB"}]'
    record --param k=a --param k=b
    gate 0
    prints "lost coverage; needs 900 TiB"
    prints "2 lost coverage, 1 passed. Not judged: 2 of 3"
    gate 1 --strict --only-changed
}

@test "cells that were not ok before are reported and do not gate" {
    cells a b c
    script_times a 1 && echo fail | tee b.jsonl >c.jsonl && record
    script_times c 9 && record
    gate 0 --strict --format json
    gives '[.rows[] | [.verdict, .outcome]]' '[["unchanged","passed"],["incomparable","passed_over"],["fixed","passed_over"]]'
}

@test "smoke cells, diagnostic metrics and unqualified timings never gate" {
    configure '{"name": "plain", "command": ["report", "plain"]},
        {"name": "smoke", "command": ["report", "slows"], "smoke": true},
        {"name": "wrong", "command": ["report", "slows"], "check": ["false"]}'
    echo '{"time": 1, "hint": {"value": 1, "diagnostic": true}}' >plain.jsonl
    script_times slows 1 && record --record-unqualified
    sed -i 's/"value": 1/"value": 5/' plain.jsonl slows.jsonl && record --record-unqualified
    gate 0 --metric hint --strict --format json
    gives '[.rows[] | [.benchmark, .verdict, .outcome]]' \
        '[["plain","unchanged","passed"],["plain","regressed","passed_over"],["smoke","regressed","passed_over"],["wrong","incomparable","passed_over"]]'
    gate 2 --bench smoke --advisory --skip-if-no-baseline --junit report.xml
    says "no cell that may gate"
    equal "$(xpath 'count(//error)')" 1
}

@test "comparing nothing is exit 2, and --skip-if-no-baseline excuses only a missing old side" {
    cells a && script_times a 1 && commit && record
    gate 2 && says "Record them with: bstore run 'HEAD~'"
    gate 0 --skip-if-no-baseline --format json --junit report.xml
    gives '[.gate.result, .rows]' '["skipped",[]]'
    equal "$(xpath 'count(//skipped)')" 1
    commit
    gate 2 --skip-if-no-baseline
    record && record
    gate 2 --backend cuda --skip-if-no-baseline
    gate 2 --backend cdua && says 'did you mean "cuda"'
    gate 0 --backend cpu
}

@test "other machines' results do not count as lost coverage" {
    cells a && script_times a 1 && record
    bstore run --rounds 3 --machine other &>/dev/null
    record
    gate 0 --strict
}

@test "a refusal replaces the report of an earlier gate with its reason" {
    record_change_of_b 1 && gate 0 --junit report.xml
    commit && gate 2 --junit report.xml --summary summary.md
    contains "$(xmllint --xpath 'string(//error/@message)' report.xml)" "no results for HEAD"
    equal "$(head -1 summary.md)" "### The gate compared nothing."
    expect 2 continuous nonsense --junit report.xml
    contains "$(cat report.xml)" "git knows no commit"
    expect 2 gate HEAD --junit report.xml
    contains "$(cat report.xml)" "gate takes OLD NEW"
}

@test "Markdown goes to the job's summary, once, with the gate's result first" {
    record_change_of_b 1.2
    export GITHUB_STEP_SUMMARY=$PWD/summary.md
    echo earlier >summary.md
    gate 1
    equal "$(head -2 summary.md)" $'earlier\n### The gate fails.'
    contains "$(cat summary.md)" "| **regressed** |"
    gate 1 --format markdown
    equal "$(grep -c 'The gate' summary.md)" 1
    GITHUB_STEP_SUMMARY=/missing/summary gate 1
    says "warning: GITHUB_STEP_SUMMARY: cannot write"
    gate 1 --summary new/summary.md && [[ -s new/summary.md ]]
    gate 2 --summary summary.md/summary
}

@test "awkward names stay text in JUnit" {
    name=$'<a b="c">&amp; ]]> \'µ\' \e[31m\n\xef\xbf\xbf'
    jq -n --arg name "$name" '{benchmarks: [{name: $name, command: ["report", "a"]}]}' >bstore.json
    script_times a 1 && record --machine '<"m">'
    script_times a 2 && record --machine '<"m">'
    gate 1 --junit report.xml
    contains "$(xpath 'string(//testcase/@name)')" "<a b=\"c\">&amp; ]]> 'µ'"
    contains "$(xpath 'string(//testsuite/@name)')" '<"m">'
}
