"""What the trials share: a scratch project, and the jobs that write to its store and site.

A trial runs in an empty folder, with bstore on the PATH. It prints what it did, and an assertion
ends it.
"""

import contextlib
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import time
import uuid
from pathlib import Path

MARK = f"TRIAL={uuid.uuid4()}"
os.environ.update([MARK.split("=")], BSTORE_LOCK_DIR=str(Path.cwd()), TMPDIR=str(Path.cwd()))


def attempt(*words):
    return subprocess.run(["bstore", *words], capture_output=True, text=True, check=False)


def bstore(*words):
    done = attempt(*words)
    assert done.returncode == 0, (words, done.returncode, done.stderr)
    return done.stdout


def runs_of(store):
    """The receipts of a store's runs, by id. Exporting checks each digest."""
    lines = map(json.loads, bstore("export", "--store", store).split("\n")[:-1])
    return {line["run"]["id"]: line["run"] for line in lines if "run" in line}


def count_of(store):
    """The runs and results of a store, which must verify."""
    return tuple(map(int, re.findall(r" (\d+) r", bstore("verify", "--store", store))))


def write_history(folder, commits, cells, machine="box"):
    """One file of asv's for each commit."""
    Path(folder).mkdir()
    chance = random.Random(folder)
    for commit in range(commits):
        values = [[chance.uniform(1, 2) for _ in range(cells)], [list(map(str, range(cells)))]]
        results = {
            "version": 2,
            "commit_hash": f"c{commit}",
            "date": 1e12 + commit * 1000,
            "params": {"machine": machine},
            "result_columns": ["result", "params"],
            "results": {"time_it": values},
        }
        Path(folder, f"{commit}.json").write_text(json.dumps(results))


def survivors():
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if MARK.encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
    return found


def await_no_survivors():
    deadline = time.monotonic() + 10
    while survivors():
        assert time.monotonic() < deadline, survivors()
        time.sleep(0.005)


class Run:
    """A command that counts its executions, and a worker that leaves a daemon behind."""

    def __init__(self, _size):
        worker = ["sh", "-c", "setsid sleep 1000 & exec instant-worker"]
        counter = {"name": "count", "command": ["sh", "-c", "echo >>calls"]}
        Path("bstore.json").write_text(json.dumps({"benchmarks": [counter, {"program": worker}]}))
        self.words = ["run", "--commit=v1", "--rounds=3", "--format=json", "--store=r.db"]
        bstore(*self.words)
        shutil.copy("r.db", "r0.db")
        self.earlier = runs_of("r.db")
        write_history("little", 1, 1)

    def prepare(self):
        Path("calls").write_text("")
        shutil.copy("r0.db", "r.db")

    def check(self, status, output, messages):
        await_no_survivors()
        assert count_of("r.db")[0] >= len(self.earlier)
        if status == 0:
            assert len(runs_of("r.db")) == len(self.earlier) + 1
        for command in re.findall("Add them with: bstore (.*)", messages):
            bstore(*shlex.split(command))
        assert set(re.findall(r'"run":"([^"]+)"', output)) <= set(runs_of("r.db"))

        bstore("import", "little", "--store", "r.db")  # any writer takes up the journal
        runs = runs_of("r.db")
        assert self.earlier.items() <= runs.items()
        own = [
            run for key, run in runs.items() if key not in self.earlier and run["purpose"] == "run"
        ]
        assert len(own) <= 1
        rounds = sum(
            result["summary"]["rounds"]
            for run in own
            for result in run["results"]
            if (result["benchmark"], result["metric"]) == ("count", "time")
        )
        # One execution is the warm-up, and a kill may come before the last is written down.
        calls = len(Path("calls").read_text())
        assert rounds >= calls - 1 - (status < 0), (rounds, calls, messages)


class Import:
    def __init__(self, size):
        name = type(self).__name__
        write_history(f"{name}-old", 2, 3, "other")
        write_history(name, *size)
        self.store = f"{name}.db"
        bstore("import", f"{name}-old", "--store", f"{name}0.db")
        self.first, self.whole = f"{name}0.db", (2 + size[0], 6 + size[0] * size[1])
        self.cells = size[1]
        self.words = [*self.source(name), "--store", self.store]

    def source(self, folder):
        return ["import", folder]

    def prepare(self):
        shutil.copy(self.first, self.store)

    def check(self, status, output, _messages):
        runs, results = count_of(self.store)
        assert results == 6 + (runs - 2) * self.cells
        assert runs - 2 >= sum(map(int, re.findall(r"Added (\d+)", output)))
        assert status != 0 or (runs, results) == self.whole
        if (runs, results) != self.whole:
            assert f"; {runs - 2} already present" in bstore(*self.words)
            assert count_of(self.store) == self.whole


class Merge(Import):
    def source(self, folder):
        bstore("import", folder, "--store", "source.db")
        return ["merge", "source.db"]


def files_of(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Publish:
    """Three sites take turns in one folder, each over whatever the last attempt left."""

    def __init__(self, size):
        write_history("history", size[0], min(size[1], 100))
        Path("rounds.csv").write_text("commit,benchmark,time\nc0,b,1\nc0,b,2\n")
        bstore("import", "rounds.csv", "--store", "p1.db")
        bstore("import", "rounds.csv", "history", "--store", "p2.db")
        self.choices = [
            ["--store", "p1.db"],
            ["--store", "p2.db"],
            ["--store", "p2.db", "--redact"],
        ]
        for number, choice in enumerate(self.choices):
            bstore("publish", *choice, "--output", f"site{number}")
        self.sites = [files_of(f"site{number}") for number in range(3)]
        shutil.copytree("site0", "site")
        self.shown = 0

    def prepare(self):
        self.wanted = (self.shown + 1) % 3
        self.words = ["publish", *self.choices[self.wanted], "--output", "site"]

    def check(self, status, _output, _messages):
        files = files_of("site")
        if status == 0 or files["index.html"] == self.sites[self.wanted]["index.html"]:
            self.shown = self.wanted
        site = self.sites[self.shown]
        for name in site.keys() - {"bstore-files.txt", "regressions.xml"}:
            assert files.get(name) == site[name], name
        assert any(files["regressions.xml"] == other["regressions.xml"] for other in self.sites)


JOBS = [Run, Import, Merge, Publish]
