#!/usr/bin/env bats
# Tests of unmodified asv suites, run in conda-forge's Python and compared with asv's own results.
# shellcheck disable=SC2154
load drivers

CELLS='.results | map(select(.role == "primary"))'

asv_project() {
    need_python
    export CALLS=$BATS_TEST_TMPDIR/calls
    echo '{"version": 1, "project": "p", "repo": ".", "branches": ["trunk"], "environment_type": "conda"}' >asv.conf.json
    cp -r "$TOP/tests/doubles/asv_suite" benchmarks
    commit
}

# Commits a suite whose only module is read from stdin.
suite() {
    need_python
    mkdir benchmarks
    touch benchmarks/__init__.py
    cat >benchmarks/m.py
    configure '{"python": "benchmarks"}' "${1:-}"
}

@test "every kind of benchmark agrees with asv's own run, and the renames printed join the series" {
    asv_project
    asv machine --yes --machine box >/dev/null
    asv run --python=same --machine box --quick --set-commit-hash "$(git rev-parse HEAD)" &>/dev/null || (($? == 2))
    expect 0 import
    commit
    rm "$CALLS"
    expect 3 run --python=same --machine box --set-commit-hash HEAD --launch-method spawn --rounds 2 --repeat 2 --budget 1h --samples --format json
    # Which step of time_stuck meets the limit depends on the load. A test below checks that part.
    gives "$CELLS | map(.reason // empty | sub(\"^(starting|set-up|a call) took\"; \"took\"))" \
        '["no µ s here","no µ s here","took over its \"timeout\" of 1.50 s","it is listed in skip_params","three is not ready","NotImplementedError: four is broken"]'
    gives "$CELLS | map(select(.metric == \"value\").value)" '[0.114,0.121,1]'
    gives "$CELLS | map(select(.params.seconds == \"0.02\" and .value) | [.value >= 0.02, .round_sizes, .details.iterations])" '[[true,[2,2],1]]'
    gives "$CELLS | INDEX(.benchmark) | [.[\"kinds.peakmem_block\"].value > 64e6, .[\"kinds.timeraw_sleep\"].value >= 0.01]" '[true,true]'
    equal "$(sort "$CALLS" | uniq --count | xargs)" "2 setup 2 2 setup 3 1 setup_cache 2 teardown 2 2 teardown 3"

    local renames
    renames=$(grep '^  bstore rename' <<<"$stderr")
    expect 2 compare HEAD~ HEAD
    says "$renames"
    eval "$renames"
    expect 0 compare HEAD~ HEAD --format json
    gives '.rows | map(select(.old_status != .new_status) | [.old_status, .new_status])' '[["failed","timeout"]]'
    gives '.rows | map(select(.ratio)) | length' 8
    gives '.rows | map(select(.metric == "value" or .metric == "memory").ratio)' '[1,1,1,1]'
    expect 0 run --python=same --machine box --commit HEAD --rounds 1 --bench mem_list
    lacks "$stderr" rename
}

@test "without build lines a run is printed, and recorded only with --commit" {
    asv_project
    expect 0 run --bench mem_list --rounds 1
    prints "7.87 KiB"
    says "Nothing was recorded"
    says "asks for conda environments, and bstore creates none"
    [[ ! -e .bstore ]]
    expect 0 run -E "existing:$(command -v python3)" -b mem_list --quick
    lacks "$stderr" conda
    expect 2 run HEAD
    says 'no "build" lines'
}

@test "what bstore leaves to asv says what to do instead" {
    asv_project
    for words in "run -E conda:3.12" "run --python=3.12" setup; do
        # shellcheck disable=SC2086
        expect 2 $words
        says "name its interpreter with --python PATH"
    done
    expect 2 run NEW
    says "--skip-existing"
    expect 2 run --launch-method forkserver
    says "use spawn"
    printf '#!/bin/sh\nexec python3 -S "$@"\n' >bare && chmod +x bare
    expect 3 run --quick --python ./bare
    prints "has no asv_runner; install it there"
}

@test "a suite without back ends runs once, on the device that is picked" {
    suite <<<'def track_one(): return 1'
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H2/2/4'
    expect 0 run --quick --format json
    gives "$CELLS | map(.device[:4])" '["cpu:"]'
    expect 0 run --quick --format json --device cuda:1
    gives "$CELLS | map(.device)" '["cuda:test-h2"]'
    CUDA_VISIBLE_DEVICES=1 expect 0 run --quick --format json
    gives "$CELLS | map(.device)" '["cuda:test-h2"]'
}

@test "a class may declare its back ends, its memory, its need of fp64 and how to wait" {
    suite <<'END'
import time
class Launch:
    params = [[1, 3], ["single", "double"]]
    param_names = ["gib", "precision"]
    bstore_backends = ["cuda"]
    bstore_size_axes = ["gib"]
    pending = 0
    def bstore_memory(self, gib, precision): return f"{gib} GiB"
    def bstore_needs_fp64(self, gib, precision): return precision == "double"
    def bstore_wait(self):
        time.sleep(self.pending)
        self.pending = 0
    def time_enqueue(self, gib, precision): self.pending += 0.05
END
    expect 0 check --format json
    gives '.cells | map([.memory_bytes / pow(2; 30), .needs_fp64])' '[[1,false],[1,true],[3,false],[3,true]]'
    expect 0 run --quick --param precision=single --format json
    gives "$CELLS | map([.device, .reason // .value >= 0.05])" \
        '[["cuda:test-h1",true],["cuda:test-h1","needs 3.00 GiB, over 25% of this device'\''s 4.00 GiB"]]'
}

@test "set-up comes before each sample, and a failed setup_cache fails each benchmark of its class" {
    suite <<'END'
class Pop:
    number = 1
    def setup(self): self.items = [1]
    def time_pop(self): self.items.pop()
class Broken:
    def setup_cache(self): raise OSError("no data")
    def track_a(self): return 1
    def track_b(self): return 1
END
    expect 3 run --rounds 1 --format json
    gives "$CELLS | map(.reason // .status)" '["setup_cache: OSError: no data","setup_cache: OSError: no data","ok"]'
}

@test "setup_cache has a time limit of its own, which does not extend that of a call" {
    export STARTED=$PWD/started
    suite <<'END'
import os, pathlib, time
class Slow:
    timeout = int(os.environ["TIME_LIMIT"])
    def setup_cache(self):
        pathlib.Path(os.environ["STARTED"]).touch()
        time.sleep(self.timeout + 0.2)
    setup_cache.timeout = 600
    def time_hangs(self): time.sleep(3600)
END
    with_time_limit expect 3 run --rounds 1 --format json
    gives "$CELLS | map(.reason | capture(\"^a call took over its .timeout. of (?<limit>.*) s$\").limit | tonumber)" "[$TIME_LIMIT]"
}

@test "with build lines, two commits of a Python suite are paired" {
    echo 0.002 >seconds
    suite '"build": ["cp seconds installed"]' <<'END'
import pathlib
SECONDS = float((pathlib.Path(__file__).parent.parent / "installed").read_text())
clock = [0]
def time_scripted(): clock[0] += SECONDS
time_scripted.timer = lambda: clock[0]
END
    echo 0.02 >seconds
    commit
    expect 1 continuous HEAD~ HEAD --repeat 3 --format json
    gives '.rows | map([.verdict, .pairs > 0, (.ratio * 100 | round)])' '[["regressed",true,1000]]'
}

@test "a Python cell takes short samples in its ordinary and its extra rounds, unless it waits" {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "no controls on this architecture"
    suite <<'PYTHON'
import time

def time_sum():
    sum(range(100))

def time_sleep():
    time.sleep(0.0001)
PYTHON
    # One round is too few for a companion, so extra ones follow.
    expect 0 run --commit HEAD --rounds 1 --max-wait 3 --format json
    gives '.results | map(select(.metric == "time") | [.benchmark, .status, .sampling == "waits", .disturbed != null])' \
        '[["m.time_sleep","ok",true,true],["m.time_sum","ok",false,true]]'
}
