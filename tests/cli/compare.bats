#!/usr/bin/env bats
# Tests of `compare` and `show`, on scripted results.
# shellcheck disable=SC2016
load helpers

compare() {
    expect 0 compare HEAD~ HEAD --format json "$@"
}

four_changes() {
    cells same faster slower wide
    for name in same faster slower wide; do script_times $name 1 1.001 0.999; done
    SUBJECT=before record
    script_times faster 0.5 0.501 0.499
    script_times slower 1.2 1.201 1.199
    script_times wide 2 0.6 7
    SUBJECT=after record
}

@test "each cell gets a ratio, an interval and a verdict" {
    four_changes
    compare --metric time
    gives '[.rows[] | [.params.k, .ratio, .verdict]]' \
        '[["same",1,"unchanged"],["faster",0.5,"improved"],["slower",1.2,"regressed"],["wide",2,"inconclusive"]]'
    gives '[.rows[] | .low < .ratio and .ratio < .high] | all' true
    gives '[.schema_version, .old.commands, (.rows[0] | .environment, .unit)]' '[1,["bstore run --rounds 3"],"default","seconds"]'
}

@test "the text report names both sides and counts the verdicts" {
    four_changes
    expect 0 compare HEAD~ HEAD --metric time --param k=slower --param k=same
    equal "$(sed -E 's/\([0-9a-f]{7}\)/(hash)/; s/^cpu:.* on .*,/cpu,/' <<<"$output")" \
        'Old: HEAD~ (hash) "before", measured by: bstore run --rounds 3
New: HEAD (hash) "after", measured by: bstore run --rounds 3

cpu, environment default
cell        metric  old     new  ratio      interval  verdict
b k=slower  time    1 s  1.20 s   1.20  1.20 to 1.20  regressed
b k=same    time    1 s     1 s   1.00  1.00 to 1.00  unchanged

Metrics: 1 regressed, 1 unchanged.
The geometric mean of 2 ratios of time is 1.095 (95% interval 1.094 to 1.097).'
}

@test "a long table lists only what changed unless asked, and a shift of all cells is reported" {
    cells {a..l}
    for name in {a..l}; do script_times "$name" 1 1.001 0.999; done
    record
    for name in {a..k}; do script_times "$name" 1.03 1.031 1.029; done
    script_times l 2 2.001 1.999
    record
    expect 0 compare HEAD~ HEAD --metric time
    equal "$(grep -o '^b k=.' <<<"$output" | xargs)" "b k=l"
    prints "Left out 11 rows within the threshold; --all lists every row."
    prints "The whole run shifted: 12 of 12 times rose, typically by a factor of 1.030."
    expect 0 compare HEAD~ HEAD --metric time --all
    equal "$(grep -o '^b k=.' <<<"$output" | cut -c5 | xargs)" "l a b c d e f g h i j k"
    compare --metric time
    gives '[(.rows | length), .geometric_mean.shift, (.geometric_mean.ratio * 1000 | round)]' '[12,true,1089]'
}

@test "twice the median with a wide spread is shown even with --only-changed, and rows sort" {
    four_changes
    compare --metric time --only-changed --sort ratio
    gives '[.rows[].params.k]' '["wide","slower","faster"]'
    compare --metric time --sort verdict
    gives '[.rows[].params.k]' '["slower","wide","faster","same"]'
}

@test "a filter does not narrow the intervals" {
    four_changes
    compare
    low=$(jq '.rows[] | select(.params.k == "slower" and .metric == "time").low' <<<"$output")
    compare --metric time --param k=slower
    gives '.rows[0].low' "$low"
}

@test "smoke cells get intervals as wide as any others" {
    four_changes
    compare --metric time
    lows=$(jq -c '[.rows[].low]' <<<"$output")
    sqlite3 .bstore/results.db "UPDATE states SET smoke = 1"
    compare --metric time
    gives '[.rows[].low]' "$lows"
}

@test "the threshold comes from the option, the config or a benchmark's own rule" {
    four_changes
    compare --metric time --param k=slower --threshold 30%
    gives '.rows[0].verdict' '"unchanged"'
    jq '.thresholds = [{bench: "^b$", pct: 40}]' bstore.json >relaxed.json
    compare --metric time --param k=slower --config relaxed.json
    gives '.rows[0] | [.verdict, .threshold_pct]' '["unchanged",40]'
}

@test "halved ops/s is a regression, and halved ns/op an improvement" {
    cells a
    echo '{"rate": {"value": 100, "unit": "ops/s"}, "cost": {"value": 100, "unit": "ns/op"}}' >a.jsonl && record
    sed -i s/100/50/g a.jsonl && record
    compare --metric rate --metric cost
    gives '[.rows[] | [.metric, .verdict]]' '[["cost","improved"],["rate","regressed"]]'
}

@test "990 ns then 1.1 us is a ratio of 1.11, and seconds then bytes is incomparable" {
    cells a
    echo '{"x": {"value": 990, "unit": "ns"}, "y": {"value": 1, "unit": "s"}}' >a.jsonl && record
    echo '{"x": {"value": 1.1, "unit": "us"}, "y": {"value": 1, "unit": "bytes"}}' >a.jsonl && record
    compare --metric x --metric y
    gives '[(.rows[0].ratio * 100 | round), .rows[1].verdict, .rows[1].ratio]' '[111,"incomparable",null]'
}

@test "zeros and negative values give verdicts, and no NaN" {
    cells a
    echo '{"x": 0, "y": -10, "z": 0}' >a.jsonl && record
    echo '{"x": 0, "y": -10, "z": 3}' >a.jsonl && record
    compare --metric x --metric y --metric z
    gives '[.rows[] | [.verdict, .ratio]]' '[["unchanged",1],["unchanged",1],["regressed",null]]'
    for format in text markdown csv; do
        expect 0 compare HEAD~ HEAD --format $format
        lacks "${output,,}" nan
    done
}

@test "twelve cells against one: one is compared, and eleven are listed as not run" {
    configure '{"name": "b", "command": ["true"], "params": {"n": [1,2,3,4,5,6,7,8,9,10,11,12]}}'
    record
    record --param n=7
    compare --metric time
    gives '[([.rows[] | select(.ratio) | .params.n]), .counts.removed]' '[["7"],11]'
    expect 0 compare HEAD~ HEAD --metric time
    prints "11 not run"
}

@test "cells are matched by names and values, never by position" {
    script_times x1 1 && script_times x2 2 && script_times y1 3 && script_times y2 4
    configure '{"name": "b", "command": ["report", "{p}{q}"], "params": {"p": ["x", "y"], "q": [1, 2]}}' && record
    configure '{"name": "b", "command": ["report", "{p}{q}"], "params": {"q": [2, 1], "p": ["y", "x"]}}' && record
    expect 0 compare HEAD~2 HEAD --metric time --format json
    gives '[.rows[].ratio]' '[1,1,1,1]'
}

@test "failures, fixes, skips and new cells are reported, one row each" {
    cells breaks mends stays shrinks
    script_times breaks 1 && script_times shrinks 1 && script_times new 1
    echo fail | tee mends.jsonl >stays.jsonl
    record
    cells breaks mends stays shrinks new
    jq '.benchmarks[0].cells = [{when: {k: "shrinks"}, memory: "900 TiB"}]' bstore.json >next && mv next bstore.json
    echo fail >breaks.jsonl && script_times mends 1
    record
    compare --only-changed
    gives '[.rows[] | [.params.k, .verdict]] | unique' \
        '[["breaks","broken"],["mends","fixed"],["new","added"],["shrinks","skipped"],["stays","incomparable"]]'
    gives '[.counts | .broken, .fixed, .skipped]' '[1,1,1]'
    prints "it broke"
}

@test "a new version is not compared with the old" {
    configure '{"program": ["sample-suite"]}'
    VERSION=1 record --bench sleeps
    VERSION=2 record --bench sleeps
    compare --metric time
    gives '.rows[] | [.verdict, .note]' '["incomparable","the version changed from \"1\" to \"2\""]'
}

@test "a changed build, variable or input is a warning" {
    echo 1 >input
    configure '{"name": "b", "command": ["true"], "inputs": ["input"]}' '"build": ["true"]' && record
    echo 2 >input && sed -i 's/"build": \["true"/&, ":"/' bstore.json
    OMP_NUM_THREADS=1 record
    compare
    says "the build differs"
    says "the input input differs"
    says "the variable OMP_NUM_THREADS differs: none, then 1"
    gives '.warnings | length' 3
}

@test "revisions are whatever git resolves, or a hash prefix with no repository or config" {
    four_changes
    git tag --annotate --message old v1 HEAD~
    expect 0 compare v1 ':/after'
    old=$(git rev-parse --short HEAD~) new=$(git rev-parse --short HEAD)
    mv .bstore/results.db "$HOME" && cd "$HOME"
    expect 0 compare "$old" "$new" --store results.db
    prints '"before"'
    expect 2 compare main "$new" --store results.db
    says "not in a git repository"
}

@test "an amended and collected commit stays comparable" {
    four_changes
    lost=$(git rev-parse HEAD)
    git commit --quiet --amend --message reworded
    git reflog expire --expire=now --all && git gc --quiet --prune=now
    expect 0 compare HEAD~ "${lost:0:8}"
    expect 0 show --format json
    gives '[.revisions[].subject]' '["before","after"]'
}

@test "comparing nothing is exit 2, and says what to do" {
    configure '{"name": "b", "command": ["true"]}'
    record --machine one
    record --machine two
    expect 2 compare HEAD~ HEAD
    says "no cell in common" && says 'has cells such as "b" with cpu'
    expect 2 compare HEAD HEAD --bench other
    says "matches the options"
    expect 2 compare HEAD~2 HEAD
    says "no results for HEAD~2"
    expect 2 compare nonsense HEAD
    says "bstore show"
}

@test "5,000 changed rows as Markdown fit a comment, worst first, with the number left out" {
    configure '{"name": "b", "command": ["report", "a"], "params": {"n": '"$(seq 25 | jq -sc .)"'}}'
    jq -nc '[range(200) | {key: "m\(.)", value: 1}] | from_entries' >a.jsonl && record
    jq -nc '[range(200) | {key: "m\(.)", value: (1000 + .)}] | from_entries' >a.jsonl && record
    expect 0 compare HEAD~ HEAD --format markdown --all
    ((${#output} < 65536))
    shown=$(grep -c '^| b n=' <<<"$output")
    ((shown > 500))
    prints "$((25 * 203 - shown)) more rows are left out"
    contains "$(grep -m1 '^| b n=' <<<"$output")" "| m199 |"
}

@test "awkward names are one row each, exact in JSON, and inert in Markdown and CSV" {
    long=$(printf 'x%.0s' {1..1000})
    names=($'two\nlines' 'a|b' '"quo'\''ted"' '<b>bold</b>' '=1+1' 'a/../b' 'µ' $'\e[31m' "$long")
    jq -n '{benchmarks: [$ARGS.positional[] | {name: ., command: ["true"], params: {v: [.]}}]}' \
        --args "${names[@]}" >bstore.json
    record
    expect 0 compare HEAD HEAD --metric time --format json
    gives '[.rows[] | select(.benchmark == .params.v) | .benchmark] | sort' "$(jq -c '[.benchmarks[].name] | sort' bstore.json)"

    expect 0 show HEAD --metric time
    equal "$(grep -c ' v=.* time ' <<<"$output")" 9
    lacks "$output" $'\e'
    expect 0 compare HEAD HEAD --metric time --format markdown
    equal "$(grep '^|' <<<"$output" | sed 's/\\.//g' | tr -cd '|\n' | uniq -c | awk '{print $1}')" 11
    lacks "$output" "<b>"

    bstore show HEAD --metric time --format csv >out.csv
    equal "$(sqlite3 -json :memory: '.import --csv out.csv t' 'SELECT benchmark FROM t' | jq -c 'map(.benchmark) | sort')" \
        "$(jq -c '[.benchmarks[].name | sub("^="; "'\''=")] | sort' bstore.json)"
}

@test "a name neither mentions a user nor reverses its row" {
    configure '{"name": "@user\u202e\u2067", "command": ["true"]}' && record
    expect 0 compare HEAD HEAD --metric time
    prints '@user\u202e\u2067'
    expect 0 compare HEAD HEAD --metric time --format markdown
    prints '@<!-- -->user\\u202e\\u2067'
    lacks "$output" @user
}

@test "earlier runs that vary make a change of their size inconclusive, and leave a larger one found" {
    cells a
    for level in 1.00 1.08 0.95 1.05 0.93 1.02 0.97 1.07; do
        script_times a $level && record
    done
    compare --metric time
    gives '.rows[0] | [.verdict, .note]' '["inconclusive","whole runs vary too much"]'
    script_times a 2 && record
    compare --metric time
    gives '.rows[0].verdict' '"regressed"'
}

@test "repeated runs of one commit give the noise, and later runs change no earlier verdict" {
    cells a
    script_times a 1 && record
    script_times a 1.1 && record
    old=$(git rev-parse HEAD~) new=$(git rev-parse HEAD)
    for level in 0.9 1.2 1.0; do
        script_times a $level && bstore run --rounds 3 --commit other &>/dev/null
    done
    expect 0 compare "$old" "$new" --metric time --format json
    gives '.rows[0].verdict' '"regressed"'
    script_times a 1.1 && bstore run --rounds 3 &>/dev/null
    expect 0 compare "$old" "$new" --metric time --format json
    gives '.rows[0].verdict' '"inconclusive"'
}
