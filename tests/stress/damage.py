"""Usage: damage.py COUNT SEED. Damages a store at random. No command may crash on it, verify must
object wherever a run is lost, and export must give only true runs."""

import json
import random
import sys
from pathlib import Path

from world import attempt, bstore, runs_of, write_history

PAGE = 4096


def flip_bytes(data):
    used = [place for place in range(100, len(data), 7) if data[place]]
    for _ in range(chance.randint(1, 20)):
        data[chance.choice(used) - chance.randrange(7)] = chance.randrange(256)


def zero_page(data):
    start = chance.randrange(0, len(data), PAGE)
    data[start : start + PAGE] = bytes(PAGE)


def copy_page(data):
    start, other = (chance.randrange(PAGE, len(data), PAGE) for _ in range(2))
    data[start : start + PAGE] = data[other : other + PAGE]


def cut_short(data):
    del data[chance.randrange(len(data) // 2, len(data)) :]


count, chance = int(sys.argv[1]), random.Random(sys.argv[2])
write_history("history", 30, 40)
Path("bstore.json").write_text('{"benchmarks": [{"program": ["instant-worker"]}]}')
bstore("import", "history", "--store", "good.db")
bstore("continuous", "v1", "v2", "--base-dir", ".", "--head-dir", ".", "--store", "good.db")
bstore("rename", "time_it", "it", "--store", "good.db")
good, whole = runs_of("good.db"), Path("good.db").read_bytes()

found = saved = 0
for trial in range(count):
    data = bytearray(whole)
    [flip_bytes, zero_page, copy_page, cut_short][trial % 4](data)
    Path("bad.db").write_bytes(data)
    commands = [["verify"], ["export"], ["show"], ["show", "--all"], ["compare", "v1", "v2"]]
    commands += [["compare", "c28", "c29"], ["publish", "--output", f"site{trial}"]]
    outcomes = [attempt(*words, "--store", "bad.db") for words in commands]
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
print(f"{count} damaged stores: verify objected to {found}; export saved {share:.0%} of the runs")
