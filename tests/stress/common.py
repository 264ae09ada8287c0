"""Helpers for the stress tests, and the scenarios that they interrupt.

A stress test runs in an empty folder, with bstore on the PATH. It prints what it did, and stops at
the first assertion that fails.

A scenario is one bstore command that writes to a store or a site. `prepare` sets up the files for
one trial, `words` holds the command's arguments, and `check` verifies what the command left behind,
however it ended.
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

HANG_SECONDS = 120

# Every process that this test starts inherits the marker, even one that outlives its parent.
MARKER = f"STRESS_TEST_ID={uuid.uuid4()}"
os.environ.update([MARKER.split("=")], BSTORE_LOCK_DIR=str(Path.cwd()), TMPDIR=str(Path.cwd()))


def run_bstore(*words):
    return subprocess.run(["bstore", *words], capture_output=True, text=True, check=False)


def bstore(*words):
    """Runs bstore, which must succeed, and returns its output."""
    done = run_bstore(*words)
    assert done.returncode == 0, (words, done.returncode, done.stderr)
    return done.stdout


def exported_runs(store):
    """Returns the runs of a store by their ids. Exporting checks each digest."""
    lines = map(json.loads, bstore("export", "--store", store).split("\n")[:-1])
    return {line["run"]["id"]: line["run"] for line in lines if "run" in line}


def verified_counts(store):
    """Verifies a store, and returns how many runs and results it has."""
    return tuple(map(int, re.findall(r" (\d+) r", bstore("verify", "--store", store))))


def write_history(folder, commits, cells, machine="box"):
    """Writes one result file in asv's format for each commit."""
    Path(folder).mkdir()
    rng = random.Random(folder)
    for commit in range(commits):
        values = [[rng.uniform(1, 2) for _ in range(cells)], [list(map(str, range(cells)))]]
        results = {
            "version": 2,
            "commit_hash": f"c{commit}",
            "date": 1e12 + commit * 1000,
            "params": {"machine": machine},
            "result_columns": ["result", "params"],
            "results": {"time_it": values},
        }
        Path(folder, f"{commit}.json").write_text(json.dumps(results))


def child_processes():
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if MARKER.encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
    return found


def wait_for_child_processes():
    deadline = time.monotonic() + HANG_SECONDS
    while child_processes():
        assert time.monotonic() < deadline, child_processes()
        time.sleep(0.005)


class Run:
    """Measures a command that counts its executions, and a worker that starts a daemon."""

    def __init__(self, _size):
        worker = ["sh", "-c", "setsid sleep 1000 & exec instant-worker"]
        counter = {"name": "count", "command": ["sh", "-c", "echo >>calls"]}
        Path("bstore.json").write_text(json.dumps({"benchmarks": [counter, {"program": worker}]}))
        self.words = ["run", "--commit=v1", "--rounds=3", "--format=json", "--store=r.db"]
        bstore(*self.words)
        shutil.copy("r.db", "r0.db")
        self.earlier = exported_runs("r.db")
        write_history("small-history", 1, 1)

    def prepare(self):
        Path("calls").write_text("")
        shutil.copy("r0.db", "r.db")

    def check(self, status, output, messages):
        wait_for_child_processes()
        assert verified_counts("r.db")[0] >= len(self.earlier)
        if status == 0:
            assert len(exported_runs("r.db")) == len(self.earlier) + 1
        for command in re.findall("Add them with: bstore (.*)", messages):
            bstore(*shlex.split(command))
        assert set(re.findall(r'"run":"([^"]+)"', output)) <= set(exported_runs("r.db"))

        bstore("import", "small-history", "--store", "r.db")  # Any writer recovers the journal.
        runs = exported_runs("r.db")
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
        # One execution is the warm-up, and a kill may come before the last reaches the journal.
        calls = len(Path("calls").read_text())
        assert rounds >= calls - 1 - (status < 0), (rounds, calls, messages)


class Import:
    """Imports a history into a store that already has two runs."""

    def __init__(self, size):
        name = type(self).__name__
        write_history(f"{name}-old", 2, 3, "other")
        write_history(name, *size)
        self.store = f"{name}.db"
        bstore("import", f"{name}-old", "--store", f"{name}0.db")
        self.first, self.complete = f"{name}0.db", (2 + size[0], 6 + size[0] * size[1])
        self.cells = size[1]
        self.words = [*self.source(name), "--store", self.store]

    def source(self, folder):
        return ["import", folder]

    def prepare(self):
        shutil.copy(self.first, self.store)

    def check(self, status, output, _messages):
        runs, results = verified_counts(self.store)
        assert results == 6 + (runs - 2) * self.cells
        assert runs - 2 >= sum(map(int, re.findall(r"Added (\d+)", output)))
        assert status != 0 or (runs, results) == self.complete
        if (runs, results) != self.complete:
            assert f"; {runs - 2} already present" in bstore(*self.words)
            assert verified_counts(self.store) == self.complete


class Merge(Import):
    """Adds the same history as Import does, but from another store."""

    def source(self, folder):
        bstore("import", folder, "--store", "source.db")
        return ["merge", "source.db"]


def read_files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Publish:
    """Publishes three sites in turn to one folder, each over what the last trial left."""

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
        self.sites = [read_files(f"site{number}") for number in range(3)]
        shutil.copytree("site0", "site")
        self.shown = 0

    def prepare(self):
        self.wanted = (self.shown + 1) % 3
        self.words = ["publish", *self.choices[self.wanted], "--output", "site"]

    def check(self, status, _output, _messages):
        files = read_files("site")
        if status == 0 or files["index.html"] == self.sites[self.wanted]["index.html"]:
            self.shown = self.wanted
        site = self.sites[self.shown]
        for name in site.keys() - {"bstore-files.txt", "regressions.xml"}:
            assert files.get(name) == site[name], name
        assert any(files["regressions.xml"] == other["regressions.xml"] for other in self.sites)


SCENARIOS = [Run, Import, Merge, Publish]
