"""Usage: damage.py COUNT SEED

Damages a store at random, COUNT times. No command may crash on it, verify must fail whenever a run
is lost, and export must give only runs that the undamaged store has.
"""

import json
import random
import sys
from pathlib import Path

from common import bstore, exported_runs, run_bstore, write_history

PAGE = 4096


def flip_bytes(data):
    used = [place for place in range(100, len(data), 7) if data[place]]
    for _ in range(rng.randint(1, 20)):
        data[rng.choice(used) - rng.randrange(7)] = rng.randrange(256)


def zero_page(data):
    start = rng.randrange(0, len(data), PAGE)
    data[start : start + PAGE] = bytes(PAGE)


def copy_page(data):
    start, other = (rng.randrange(PAGE, len(data), PAGE) for _ in range(2))
    data[start : start + PAGE] = data[other : other + PAGE]


def cut_short(data):
    del data[rng.randrange(len(data) // 2, len(data)) :]


count, rng = int(sys.argv[1]), random.Random(sys.argv[2])
write_history("history", 30, 40)
Path("bstore.json").write_text('{"benchmarks": [{"program": ["instant-worker"]}]}')
bstore("import", "history", "--store", "good.db")
bstore("continuous", "v1", "v2", "--base-dir", ".", "--head-dir", ".", "--store", "good.db")
bstore("rename", "time_it", "it", "--store", "good.db")
good, original = exported_runs("good.db"), Path("good.db").read_bytes()

found = saved = 0
for trial in range(count):
    data = bytearray(original)
    [flip_bytes, zero_page, copy_page, cut_short][trial % 4](data)
    Path("bad.db").write_bytes(data)
    commands = [["verify"], ["export"], ["show"], ["show", "--all"], ["compare", "v1", "v2"]]
    commands += [["compare", "c28", "c29"], ["publish", "--output", f"site{trial}"]]
    outcomes = [run_bstore(*words, "--store", "bad.db") for words in commands]
    for done in outcomes:
        assert done.returncode in (0, 2), (trial, done.args, done.returncode, done.stderr)
    verified, exported = outcomes[:2]

    lines = map(json.loads, exported.stdout.split("\n")[:-1])
    runs = {line["run"]["id"]: line["run"] for line in lines if "run" in line}
    assert runs.items() <= good.items(), trial
    assert runs == good or verified.returncode == 2, trial
    if runs:
        Path("saved.jsonl").write_text(exported.stdout)
        bstore("verify", "saved.jsonl")
    found += verified.returncode == 2
    saved += len(runs)
assert found > 0
assert saved > 0
share = saved / count / len(good)
print(f"{count} damaged stores: verify rejected {found}; export saved {share:.0%} of the runs")
