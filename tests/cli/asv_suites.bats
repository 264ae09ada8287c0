#!/usr/bin/env bats
# Tests of unmodified asv suites, run in conda-forge's Python and compared with asv's own results.
# shellcheck disable=SC2154,SC2030,SC2031
load drivers

CELLS='.results | map(select(.role == "primary"))'

asv_project() {
    need_python
    export CALLS=$BATS_TEST_TMPDIR/calls FAKE_CUDA_CARDS=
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

@test "in an existing interpreter a run is printed, and recorded only with --commit" {
    asv_project
    expect 0 run --bench mem_list --rounds 1 --commit HEAD
    says "the suite runs in the python3 on PATH"
    rm -r .bstore
    echo '{"version": 1, "project": "p", "repo": "."}' >asv.conf.json
    expect 0 run --bench mem_list --rounds 1
    prints "7.87 KiB"
    says "Nothing was recorded"
    [[ ! -e .bstore ]]
    expect 0 run -E "existing:$(command -v python3)" -b mem_list --quick
    expect 2 run HEAD --python same
    says "nothing would install a revision"
}

@test "what bstore leaves to asv says what to do instead" {
    asv_project
    expect 2 setup
    says "bstore build"
    expect 2 run --parallel
    says "one at a time"
    printf '#!/bin/sh\nexec python3 -S "$@"\n' >bare && chmod +x bare
    expect 3 run --quick --python ./bare
    prints "has no asv_runner; install it there"
}

@test "a suite that declares no device sees every GPU, and is the CPU's only where it can be no other's" {
    suite <<'END'
import os
def track_mask(): return len(os.environ.get("CUDA_VISIBLE_DEVICES", "unset"))
END
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H2/2/4'
    expect 0 run --commit HEAD --rounds 1 --format json
    gives "[($CELLS | map([.device, .value])), .runs[].provenance.device.backend]" '[[["unknown",5]],"unknown"]'
    says "could use this host's GPUs"
    CUDA_VISIBLE_DEVICES=1,0 expect 0 run --quick --format json
    gives "$CELLS | map([.device, .value])" '[["unknown",3]]'
    expect 0 run --quick --format json --device unknown
    gives "$CELLS | map([.device, .value])" '[["unknown",5]]'
    expect 0 run --quick --format json --device cpu
    gives "$CELLS | map([.device[:4], .value])" '[["cpu:",0]]'
    FAKE_CUDA_CARDS='' expect 0 run --quick --format json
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

@test "a round imports the suite once for all cells, and no two rounds of a cell share an import" {
    export LOG=$BATS_TEST_TMPDIR/log
    suite <<'END'
import os
calls = []
def log(*words):
    with open(os.environ["LOG"], "a") as file: print(*words, file=file)
log("import")
IMPORTER = os.getpid()
def track_state(n):
    calls.append(n)
    log("cell", n, IMPORTER, "forked" if IMPORTER != os.getpid() else "fresh", os.path.basename(os.environ["BSTORE_ARTIFACTS"]))
    return len(calls)
track_state.params = [1, 2, 3, 4]
track_state.skip_params = [(4,)]
END
    expect 0 run --rounds 3 --format json
    gives "$CELLS | map(.value // .reason)" '[1,1,1,"it is listed in skip_params"]'
    equal "$(grep -c import "$LOG") $(grep forked "$LOG" | sort -u | wc -l)" "4 9"
    equal "$(awk '/cell/ { print $5 }' "$LOG" | sort -u | wc -l)" 3

    rm "$LOG"
    expect 0 run --rounds 1 --launch-method spawn
    equal "$(grep -c import "$LOG") $(grep -c fresh "$LOG")" "4 3"
    rm "$LOG"
    configure '{"python": "benchmarks"}' '"launch_method": "spawn"'
    expect 0 run --rounds 1
    expect 0 run --rounds 1 --launch-method forkserver
    equal "$(awk '/cell/ { print $4 }' "$LOG" | xargs)" "fresh fresh fresh forked forked forked"
    expect 0 run --rounds 1 --commit old --launch-method forkserver
    expect 0 run --rounds 1 --commit new
    expect 0 compare old new --format json
    gives '.warnings | map(select(test("launch method differs: forkserver, then spawn"))) | length' 1
    configure '{"python": "benchmarks"}'
    rm "$LOG"
    expect 2 run --param param1=4
    equal "$(cat "$LOG")" import
}

@test "a suite whose import starts a thread or a process, or loads a device's runtime, starts afresh" {
    suite <<<''
    for line in 'threading.Thread(target=time.sleep, args=[600], daemon=True).start()' \
        'child = subprocess.Popen(["sleep", "600"])' 'ctypes.CDLL("libcuda.so.1")' 'def bstore_wait(): pass' 'FILE = open("db", "w+")'; do
        printf '%s\n' 'import ctypes, os, subprocess, threading, time' "$line" 'PID = os.getpid()' \
            'def track_is_fresh(): return int(PID == os.getpid())' >benchmarks/m.py
        expect 0 run --quick --format json
        gives "$CELLS | map(.value)" '[1]'
    done
}

@test "a fork that crashes, hangs, leaves a process or kills its server costs no other cell" {
    export ORPHAN=$BATS_TEST_TMPDIR/orphan
    suite <<'END'
import os, subprocess, time
def track_a_crash():
    print("last words", flush=True)
    os.abort()
def track_b_hang(): time.sleep(600)
track_b_hang.timeout = 0.5
def track_c_leave():
    with open(os.environ["ORPHAN"], "w") as file:
        print(subprocess.Popen(["sleep", "600"], start_new_session=True).pid, file=file)
    return 1
def track_d_alone(): return int(not os.path.exists("/proc/%d" % int(open(os.environ["ORPHAN"]).read())))
def track_e_kill():
    os.kill(os.getppid(), 9)
    time.sleep(600)
def track_f_after(): return 1
END
    expect 3 run --rounds 1 --format json
    gives "$CELLS | map(.value // .status)" '["failed","timeout",1,1,"failed",1]'
    gives "$CELLS | .[0].reason" '"it died of signal 6 (Aborted): last words"'
}

@test "a module that cannot be imported costs its own benchmarks only" {
    suite <<<'def track_one(): return 1'
    echo 'import not_there_yet' >benchmarks/bad.py
    echo 'raise SystemExit("no licence")' >benchmarks/exits.py
    printf 'def track_named(): return 2\ntrack_named.benchmark_name = "own.track_name"\n' >benchmarks/z.py
    for method in forkserver spawn; do
        expect 3 run --quick --launch-method $method --format json
        gives "$CELLS | map([.benchmark, .value // (.reason | sub(\".*benchmarks: \"; \"\"))])" \
            "[[\"bad\",\"ModuleNotFoundError: No module named 'not_there_yet'\"],[\"exits\",\"SystemExit: no licence\"],[\"m.track_one\",1],[\"own.track_name\",2]]"
    done
}

@test "pools, timeraw's env, teardown after a skip, single calls and directions are as the suite says" {
    export LOG=$BATS_TEST_TMPDIR/log
    suite <<'END'
import multiprocessing, os
def log(word):
    with open(os.environ["LOG"], "a") as file: print(word, file=file)
def square(x): return x * x
def track_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool: return sum(pool.map(square, [1, 2]))
track_pool.params = ["fork", "spawn", "forkserver"]
def timeraw_env(): return "import os; assert os.environ['FLAVOUR'] == 'mint'"
timeraw_env.env = {"FLAVOUR": "mint"}
class Skipped:
    def setup(self): raise NotImplementedError
    def teardown(self): log("teardown")
    def time_never(self): pass
class Once:
    number, repeat, warmup_time = 1, 1, 0
    def time_once(self): log("once")
def track_set(values): return len(values)
track_set.params = [{"a", "b", "c", "d", "e"}]
def track_score(): return 1
track_score.higher_is_better = True
def track_misses(): return 1
track_misses.unit, track_misses.bstore_better = "misses/s", "lower"
END
    expect 0 run --rounds 2 --repeat 2 --format json
    gives "$CELLS | map(select(.benchmark == \"m.track_pool\").value)" '[5,5,5]'
    gives "$CELLS | INDEX(.benchmark) | [.[\"m.track_score\", \"m.track_misses\"].better]" '["higher","lower"]'
    equal "$(sort "$LOG" | xargs)" "once once teardown"
    rm "$LOG"
    expect 0 continuous --base-dir . --head-dir . --bench once --pairs 2
    equal "$(wc -l <"$LOG")" 4
}

@test "declared work gives a throughput, and a device's timer gives a device time" {
    suite <<'END'
class Kernel:
    params, param_names = [1000], ["n"]
    number, bstore_work_unit, host, device = 4, "flop", 0, 0
    def bstore_work(self, n): return 2 * n
    def bstore_bytes(self, n): return 3 * n
    def bstore_flops(self, n): return 5 * n
    def timer(self): return self.host
    def bstore_device_timer(self): return self.device
    def time_launch(self, n):
        self.host += 0.5
        self.device += 0.25
END
    expect 0 run --rounds 1 --all-metrics --format json
    gives "$METRICS | [.time.value, .device_time.value, .throughput.value, .throughput.unit]" '[0.5,0.25,8000,"flop/s"]'
    gives "$METRICS | [.bandwidth.value, .fp32_rate.value]" '[12000,20000]'
}

@test "a benchmark that is edited during a run fails, and profile takes its name first" {
    suite <<'END'
import pathlib
def time_sum(): sum(range(100))
def track_edit():
    path = pathlib.Path(__file__)
    path.write_text(path.read_text().replace("return" + " 1", "return 22"))
    return 1
END
    expect 0 profile m.time_sum --with cprofile
    prints "builtins.sum"
    expect 3 run --rounds 2 --bench edit --launch-method spawn
    prints "was the suite edited?"
}

@test "the manual's PyOpenCL recipe gives times, device times and throughput on PoCL" {
    has_backend opencl && has_pocl || skip "no PoCL"
    suite < <(shown python-devices.md benchmarks/with_pyopencl.py)
    python3 -c 'import pyopencl' || skip "no PyOpenCL"
    expect 0 run --rounds 1 --param n=65536 --all-metrics --format json
    gives "$METRICS | [.time.device[:7], .device_time.value > 0, .throughput.unit]" '["opencl:",true,"bytes/s"]'
}

@test "forks share no position in a file, and leave no temporary folder" {
    export TMPDIR=$HOME
    suite <<'END'
import os, tempfile
FILE, KEPT, PID = open(__file__), tempfile.TemporaryDirectory(prefix="suite-"), os.getpid()
folders = []
def track_read(n):
    folders.append(tempfile.TemporaryDirectory(prefix="suite-"))
    return int(len(FILE.read()) > 0 and os.path.isdir(KEPT.name) and PID != os.getpid())
track_read.params = [1, 2]
END
    expect 0 run --quick --format json
    gives "$CELLS | map(.value)" '[1,1]'
    equal "$(find "$HOME" -name 'suite-*')" ""
}
