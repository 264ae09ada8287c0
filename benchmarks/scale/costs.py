"""Times commands in turns, so that a change of the machine's speed meets all alike."""

import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Work:
    """A shell line, after another that is not timed."""

    line: str
    folder: Path
    before: str = "true"


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        shown = f"{self.seconds:.3g} s" if self.seconds >= 1 else f"{self.seconds * 1e3:.3g} ms"
        return f"{shown}, {self.megabytes:.0f} MB"


def shell(line: str, folder: Path) -> str:
    done = subprocess.run(line, shell=True, cwd=folder, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def cost_of(work: Work) -> Cost:
    """The peak is taken by GNU time: a child of this process would start from Python's own."""
    shell(work.before, work.folder)
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "--format=%M", f"--output={peak.name}", "sh", "-c", work.line]
        started = time.perf_counter()
        subprocess.run(command, cwd=work.folder, check=True, capture_output=True)
        return Cost(time.perf_counter() - started, int(peak.read()) * 1024 / 1e6)


def in_turns(*works: Work, trials: int = 3) -> list[Cost]:
    """For each, the median time and the largest peak.

    The time that GNU time and the shell take for an empty line, about 2 ms, is left out.
    """
    empty = Work(":", works[0].folder)
    table = [[cost_of(work) for work in (empty, *works)] for _ in range(trials)]
    wrapping, *costs = (
        Cost(statistics.median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for own in zip(*table, strict=True)
    )
    return [Cost(cost.seconds - wrapping.seconds, cost.megabytes) for cost in costs]
