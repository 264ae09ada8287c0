"""A project whose true costs are known, and a load to disturb it."""

import json
import multiprocessing
import random
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Project:
    """A git repository with 16 compute-bound cells, 2 memory-bound ones and 2 commands."""

    def __init__(
        self, built: Path, program: str, threshold_pct: float | None, seconds: float
    ) -> None:
        """A threshold of None leaves bstore's default. `seconds` bounds trials()."""
        self.deadline = time.monotonic() + seconds
        self.folder = built / "project"
        self.input = (built / "input").read_bytes()
        self.store = built / "results.db"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.store.unlink(missing_ok=True)
        self.folder.mkdir()
        benchmarks = [
            {"program": str(built / program)},
            {"name": "command.gzip", "command": ["gzip", "-c", "input"]},
            {"name": "command.sha256sum", "command": ["sha256sum", *["input"] * 8]},
        ]
        config: Json = {"benchmarks": benchmarks}
        if threshold_pct is not None:
            config["threshold_pct"] = threshold_pct
        (self.folder / "bstore.json").write_text(json.dumps(config))
        self.git("init", "--quiet")

    def trials(self, count: int, lead_in: int = 0) -> Iterator[int]:
        """Counts to `lead_in + count`, or until the deadline once a score has its two trials."""
        for trial in range(lead_in + count):
            if trial >= lead_in + 2 and time.monotonic() > self.deadline:
                return
            yield trial

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=bstore", "-c", "user.email=bstore@example.invalid"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.folder, text=True)

    def commit(self, work: float) -> str:
        """Makes a commit whose cells do `work` times their usual work."""
        (self.folder / "work").write_text(f"{work}\n")
        (self.folder / "input").write_bytes((self.input * 2)[: round(work * len(self.input))])
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", f"work {work}")
        return self.git("rev-parse", "HEAD").strip()

    def bstore(self, *arguments: str) -> str:
        command = ["bstore", *arguments, "--store", str(self.store)]
        done = subprocess.run(command, cwd=self.folder, text=True, capture_output=True, check=False)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        return done.stdout

    def report(self, *arguments: str) -> Json:
        document: Json = json.loads(self.bstore(*arguments, "--format", "json"))
        return document

    def keep_runs(self, count: int) -> None:
        """Forgets all but the newest runs, which no command of bstore's does."""
        with closing(sqlite3.connect(self.store)) as store, store:
            store.execute("DELETE FROM runs WHERE id <= (SELECT max(id) FROM runs) - ?", [count])

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is recorded meanwhile is forgotten afterwards."""
        before = self.store.read_bytes() if self.store.exists() else None
        yield
        self.store.unlink()
        if before:
            self.store.write_bytes(before)


def burst(seed: int) -> None:
    """Computes and copies memory a third of the time, in bursts of 0.1 s on average."""
    chance = random.Random(seed)
    source, target = bytearray(16 << 20), bytearray(16 << 20)
    while True:
        time.sleep(chance.expovariate(1 / 0.2))
        end = time.monotonic() + chance.expovariate(1 / 0.1)
        while time.monotonic() < end:
            target[:] = source
            sum(range(100_000))


@contextmanager
def bursty_load() -> Iterator[None]:
    """One process of bursts for each CPU."""
    cpus = multiprocessing.cpu_count()
    with multiprocessing.Pool(cpus) as pool:
        pool.map_async(burst, range(cpus), chunksize=1)
        yield
