"""Compares the output of `bstore show --all --samples --format json`, on stdin, with a result file.

Usage: public_files.py FILE. FILE lists the facts of an asv history, or is a result file of another
tool. This script parses it independently of bstore's importers.
"""

import json
import math
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

path = Path(sys.argv[1])
text = path.read_text()
shown = json.load(sys.stdin)
results = shown["results"]
ok = [result for result in results if result["status"] == "ok"]
statuses = Counter(result["status"] for result in results)
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}


def same(what, got, expected):
    assert got == expected, f"{what}: {got}, and not {expected}"


def has_values(metric, expected, samples=False):
    own = [result for result in ok if result["metric"] == metric]
    got = [value for each in own for value in (each["samples"] if samples else [each["value"]])]
    expected = sorted(expected)
    assert expected, metric
    same(f"count of {metric}", len(got), len(expected))
    for value, source in zip(sorted(got), expected, strict=True):
        assert math.isclose(value, source, rel_tol=1e-14), f"{metric}: {value}, and not {source}"


def distinct(*keys):
    return len({tuple(str(result[key]) for key in keys) for result in results})


def check_asv():
    facts = json.loads(text)
    versions = defaultdict(set)
    for result in results:
        versions[result["benchmark"]].add(result["version"])
    got = {
        "result_files": len(shown["runs"]),
        "files_per_machine": Counter(run["machine"] for run in shown["runs"]),
        "finite_values": len(ok),
        "nan_values": statuses["skipped"],
        "samples": sum(len(result["samples"]) for result in results),
        "entries_with_samples": len({(r["run"], r["benchmark"]) for r in results if r["samples"]}),
        "commits": distinct("commit"),
        "machines": distinct("machine"),
        "environments": distinct("environment"),
        "benchmarks_in_results": distinct("benchmark"),
        "benchmarks_with_several_versions": sum(len(v - {None}) > 1 for v in versions.values()),
        "cells": len({(r["benchmark"], *r["params"].values()) for r in results}),
    }
    for fact, value in got.items():
        same(fact, value, facts[fact])
    same("failures", statuses["failed"], facts["null_values"] + facts["null_whole_expanded"])
    assert math.isclose(sum(r["value"] for r in ok), facts["sum_of_finite"], rel_tol=1e-9)
    for spot in facts["spot_values"]:
        params = [value.strip("'") for value in spot["params"]]
        key = spot["benchmark"], spot["commit"], spot["machine"], params
        found = [
            result["value"]
            for result in ok
            if key
            == (
                *(result[k] for k in ("benchmark", "commit", "machine")),
                [*result["params"].values()],
            )
            and spot["file"].endswith(f"-{result['environment']}.json")
        ]
        same(spot["file"], found, [spot["value"]])


def check_gbench():
    rows = json.loads(text)["benchmarks"]
    same(
        "failures",
        sum(r["status"] == "failed" and r["metric"] == "time" for r in results),
        sum("error_occurred" in row for row in rows),
    )
    only_deviations = all(row["name"].endswith("_stddev") for row in rows)
    rows = [r for r in rows if r.get("run_type") != "aggregate" and "error_occurred" not in r]
    for key, metric in ("real_time", "time"), ("cpu_time", "cpu_time"):
        values = (row[key] * SECONDS[row["time_unit"]] for row in rows)
        has_values(metric + "_stddev" * only_deviations, values, samples=True)


def check_hyperfine():
    rows = [row for row in json.loads(text)["results"] if not any(row.get("exit_codes", []))]
    has_values("time", (row["median"] for row in rows))
    has_values("time", (time for row in rows for time in row["times"]), samples=True)


def check_pytest():
    has_values("time", (row["stats"]["median"] for row in json.loads(text)["benchmarks"]))


def check_nvbench():
    def members(container):
        return container.values() if isinstance(container, dict) else container

    def mean(summaries):
        if isinstance(summaries, dict):
            return summaries["Average GPU Time (Cold)"]["value"]["value"]
        [data] = (each["data"] for each in summaries if each["tag"] == "nv/cold/time/gpu/mean")
        return data[0]["value"]

    states = [s for each in json.loads(text)["benchmarks"] for s in members(each["states"])]
    has_values("device_time", (float(mean(s["summaries"])) for s in states if not s["is_skipped"]))
    same("skips", statuses["skipped"], sum(state["is_skipped"] for state in states))
    same("devices", distinct("device"), 2)


def check_go():
    for unit, metric, factor in ("ns/op", "time", 1e-9), ("MB/s", "bytes_per_second", 1e6):
        values = re.findall(rf"(?m)^Benchmark.*\s(\S+) {unit}", text)
        has_values(metric, (float(value) * factor for value in values), samples=True)


def check_github_action():
    [entries] = json.loads(text[text.index("{") :])["entries"].values()
    benches = [bench for entry in entries for bench in entry["benches"]]
    same("commits", distinct("commit"), len({entry["commit"]["id"] for entry in entries}))
    if entries[0]["tool"] == "go":
        has_values("time", (each["value"] * 1e-9 for each in benches if each["unit"] == "ns/op"))
    else:
        has_values("value", (bench["value"] for bench in benches))
        same("directions", {result["better"] for result in results}, {"higher"})


def check_vmaf():
    cells = [cell for cell in json.loads(text)["runs"] if cell["status"] == "ok"]
    has_values("time", (cell["median_ms"] / 1000 for cell in cells))
    has_values("fps", (cell["fps"] for cell in cells))
    same("skips", statuses["skipped"], json.loads(text)["skipped_cells"])


{
    "asv": check_asv,
    "gbench": check_gbench,
    "github-action-benchmark": check_github_action,
    "go": check_go,
    "hyperfine": check_hyperfine,
    "nvbench": check_nvbench,
    "pytest-benchmark": check_pytest,
    "vmaf": check_vmaf,
}[path.parent.name]()
