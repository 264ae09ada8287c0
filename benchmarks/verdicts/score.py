"""Counts verdicts over many trials: bstore's, and those of asv's rule on the same samples."""

from collections import Counter, defaultdict
from math import log, sqrt
from statistics import median, stdev

from asv.commands.compare import _is_result_better
from asv_runner.statistics import compute_stats
from harness import Json, Project


def samples_of(project: Project, commit: str) -> dict[str, list[float]]:
    results = project.report("show", commit, "--samples", "--metric", "time")["results"]
    return {f"{each['benchmark']} {each['params']}": each["samples"] for each in results}


def asv_sees_slowdown(old: list[float], new: list[float], threshold_pct: float) -> bool:
    (before, old_stats), (after, new_stats) = compute_stats(old, 1), compute_stats(new, 1)
    factor = 1 + threshold_pct / 100
    return bool(_is_result_better(before, after, (old_stats, old), (new_stats, new), factor))


class Score:
    """Of one experiment, in which the true ratio of new to old is `truth`."""

    def __init__(self, title: str, truth: float) -> None:
        self.title, self.truth = title, truth
        self.gates: Counter[str] = Counter()
        self.rows: defaultdict[str, list[Json]] = defaultdict(list)
        self.seconds: list[float] = []
        self.disturbed: list[float] = []

    def add(self, project: Project, report: Json, seconds: float | None = None) -> None:
        old, new = (samples_of(project, report[side]["commit"]) for side in ("old", "new"))
        times = [row for row in report["rows"] if row["metric"] == "time"]
        for row in times:
            cell = f"{row['benchmark']} {row['params']}"
            row["asv"] = asv_sees_slowdown(old[cell], new[cell], row["threshold_pct"])
            self.rows[row["benchmark"].split(".")[0]].append(row)
        runs = project.report("show", report["new"]["commit"])["runs"]
        self.disturbed += [
            run["provenance"]["controls"]["disturbed"]
            for run in runs
            if "controls" in run["provenance"]
        ]
        self.gates["trials"] += 1
        self.gates["bstore"] += report["gate"]["result"] == "failed"
        self.gates["asv"] += any(row["asv"] for row in times)
        if seconds is not None:
            self.seconds.append(seconds)

    def describe_kind(self, kind: str) -> str:
        rows = self.rows[kind]
        verdicts = Counter(row["verdict"] for row in rows)
        shares = ", ".join(
            f"{count / len(rows):.1%} {name}" for name, count in verdicts.most_common()
        )
        flagged = sum(row["asv"] for row in rows) / len(rows)
        covered = sum(row["low"] <= self.truth <= row["high"] for row in rows) / len(rows)
        width = median(row["high"] - row["low"] for row in rows)
        error = stdev(log(row["ratio"]) for row in rows)
        return (
            f"  {kind}, {len(rows)} rows: {shares}; asv's rule flags {flagged:.1%}; "
            f"the interval is {width:.1%} wide, and covers {covered:.1%}; "
            f"the ratio varies by {error:.1%}, as if each side did by {error / sqrt(2):.1%}"
        )

    def __str__(self) -> str:
        gates = self.gates
        line = f"{self.title}: fires in {gates['bstore']} of {gates['trials']}, asv's rule in {gates['asv']}"
        if self.seconds:
            line += f"; {median(self.seconds):.2f} s a trial, at most {max(self.seconds):.2f}"
        if self.disturbed:
            line += f"; {min(self.disturbed):.0%} to {max(self.disturbed):.0%} of samples disturbed"
        return "\n".join([line, *map(self.describe_kind, sorted(self.rows))])
