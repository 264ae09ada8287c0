"""Serves an unmodified asv suite to bstore, by the protocol of docs/formats.md.

Usage: python bstore_asv_worker.py FOLDER [BENCHMARK]. With a benchmark, it only runs that one's
setup_cache. It runs in the user's interpreter, which may be as old as Python 3.8.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import os
import pickle
import platform
import subprocess
import sys
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    Message = dict[str, Any]

# The importer of asv's results names its metrics alike.
UNTIMED_METRICS = {
    "PeakMemBenchmark": "peak_memory",
    "MemBenchmark": "memory",
    "TrackBenchmark": "value",
}
SETUP_CACHE_FILE = Path("cache.pickle")


class CellEnded(Exception):
    """The cell is "skipped" or "failed", for a reason that needs no traceback."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


def skip_from(cause: NotImplementedError) -> CellEnded:
    return CellEnded("skipped", str(cause) or f"it raised {type(cause).__name__}")


def outcome_of(error: Exception) -> CellEnded:
    if isinstance(error, CellEnded):
        return error
    if isinstance(error, ModuleNotFoundError) and error.name == "asv_runner":
        advice = "install it there, or name another interpreter with --python"
        return CellEnded("failed", f"{sys.executable} has no asv_runner; {advice}")
    if isinstance(error, NotImplementedError) and type(error).__name__ == "SkipNotImplemented":
        return skip_from(error)
    traceback.print_exc()
    sys.stderr.flush()
    return CellEnded("failed", traceback.format_exception_only(type(error), error)[-1].strip())


class Wire:
    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(3, encoding="utf-8"), os.fdopen(4, "w")

    def send(self, kind: str, **fields: object) -> None:
        sys.stdout.flush()  # what the benchmark printed is kept with a failure
        print(json.dumps({"type": kind, **fields}), file=self.replies, flush=True)

    def receive(self) -> Message:
        message: Message = json.loads(self.requests.readline() or '{"type": "finish"}')
        return message


# ---- Listing ----


def unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] in "'\"" and text[-1] == text[0]
    return text[1:-1] if is_quoted else text


def axes_of(benchmark: Any) -> dict[str, list[str]]:
    """Values keep their quotes only where those tell two apart, as with 1 and '1'."""
    axes: dict[str, list[str]] = {}
    for index, texts in enumerate(benchmark.params):
        name, plain = benchmark.param_names[index], [unquoted(text) for text in texts]
        key = name if name and name not in axes else f"param{index + 1}"
        axes[key] = plain if len(set(plain)) == len(plain) else texts
    return axes


def find_attribute(benchmark: Any, name: str) -> Any:
    """Of the function, its class or its module, as asv looks for its own."""
    found = (getattr(source, name, None) for source in benchmark._attr_sources)
    return next((value for value in found if value is not None), None)


def cell_requirements(benchmark: Any) -> list[Message]:
    requirements = [
        find_attribute(benchmark, name) for name in ("bstore_memory", "bstore_needs_fp64")
    ]
    axes, rules = axes_of(benchmark), []
    cells = zip(itertools.product(*axes.values()), itertools.product(*benchmark._params))
    for texts, values in cells if any(requirements) else ():
        memory, needs_fp64 = (each(*values) if callable(each) else each for each in requirements)
        rules.append(
            {
                "when": dict(zip(axes, texts)),
                "memory": memory if isinstance(memory, str) else float(memory or 0),
                "needs": ["fp64"] if needs_fp64 else [],
            }
        )
    return rules


def declaration_of(benchmark: Any) -> Message:
    backends = find_attribute(benchmark, "bstore_backends")
    defaults = find_attribute(benchmark, "bstore_defaults") or {}
    return {
        "name": benchmark.name,
        "params": axes_of(benchmark),
        "size_axes": find_attribute(benchmark, "bstore_size_axes"),
        "defaults": {axis: unquoted(repr(value)) for axis, value in defaults.items()},
        "version": benchmark.version or None,
        "timeout": benchmark.timeout or None,
        "setup_timeout": benchmark.setup_cache_timeout or None,
        "backends": backends,
        "any_device": backends is None,
        "cells": cell_requirements(benchmark),
    }


def imported_packages() -> dict[str, str]:
    packages = {"python": platform.python_version()}
    for name, module in sorted(sys.modules.items()):
        version = getattr(module, "__dict__", {}).get("__version__")
        is_submodule_or_stdlib = "." in name or name in getattr(sys, "stdlib_module_names", ())
        if isinstance(version, str) and not is_submodule_or_stdlib:
            packages[name] = version
    return packages


def discover(root: str) -> dict[str, Any]:
    """By name: a benchmark that one module imports from another is found twice."""
    from asv_runner._aux import update_sys_path
    from asv_runner.discovery import disc_benchmarks

    if not Path(root).is_dir():
        raise CellEnded("failed", f"there is no folder {root}; correct the config")
    update_sys_path(root)
    return {each.name: each for each in disc_benchmarks(root) if all(each.params)}


def list_suite(root: str, wire: Wire) -> None:
    benchmarks = [declaration_of(each) for each in discover(root).values()]
    if not benchmarks:
        raise CellEnded("failed", f"{root} has no function whose name starts as time_ does")
    wire.send("suite", benchmarks=benchmarks, packages=imported_packages())


# ---- A round ----


def find_benchmark(root: str, name: str) -> Any:
    from asv_runner.discovery import get_benchmark_from_name

    # That imports one module alone, but takes what follows a hyphen for the number of a cell.
    return discover(root)[name] if "-" in name else get_benchmark_from_name(root, name)


def write_setup_cache(root: str, name: str) -> None:
    try:
        outcome = pickle.dumps((None, find_benchmark(root, name).do_setup_cache()))
    except Exception as error:
        ended = skip_from(error) if isinstance(error, NotImplementedError) else outcome_of(error)
        outcome = pickle.dumps((ended.status, f"setup_cache: {ended.reason}"))
    SETUP_CACHE_FILE.write_bytes(outcome)


def enter_cache_folder(root: str, benchmark: Any) -> Any:
    """Goes where setup_cache left its files, and gives its value.

    That runs once for all cells that share it, and in a process of its own, which keeps it out of
    their peak memory.
    """
    key = benchmark.setup_cache_key
    name = hashlib.sha256(os.fsencode(f"{root} {key}")).hexdigest()
    folder = Path(os.environ["BSTORE_SCRATCH"], name)
    is_first = not folder.exists()
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    if key is None:
        return None
    if is_first:
        subprocess.run([sys.executable, __file__, root, benchmark.name], check=False)
    if not SETUP_CACHE_FILE.exists():
        raise CellEnded("failed", "its setup_cache crashed, or ran out of time")
    status, value = pickle.loads(SETUP_CACHE_FILE.read_bytes())
    if status:
        raise CellEnded(status, value)
    return value


def number_from(value: Any) -> float:
    if isinstance(value, dict) and "samples" in value:
        from statistics import median  # here, since it would add to every peak of memory

        value = median(value["samples"])
    if value is None:
        raise CellEnded("failed", "it returned None")
    if math.isnan(value):
        raise CellEnded("skipped", "it returned NaN")
    return float(value)


class CellRound:
    """One round of one cell."""

    def __init__(self, root: str, request: Message) -> None:
        self.benchmark = benchmark = find_benchmark(root, request["benchmark"])
        benchmark._current_params = tuple(
            values[texts.index(request["params"][axis])]
            for values, (axis, texts) in zip(benchmark._params, axes_of(benchmark).items())
        )
        if benchmark._skip_tuples and benchmark._current_params in benchmark._skip_tuples:
            raise CellEnded("skipped", "it is listed in skip_params")
        cache = enter_cache_folder(root, benchmark)
        if cache is not None:
            benchmark.insert_param(cache)
        self.params = benchmark._current_params
        try:  # do_setup() would swallow the reason for a skip
            for setup in benchmark._setups:
                setup(*self.params)
        except NotImplementedError as cause:
            raise skip_from(cause) from None

        self.wait: Callable[[], object] = find_attribute(benchmark, "bstore_wait") or (lambda: None)
        self.untimed_metric = UNTIMED_METRICS.get(type(benchmark).__name__)
        self.metrics: Message = {}
        if not self.untimed_metric:
            benchmark._load_vars()  # set-up may have changed them

    def fixed_iterations(self) -> int | None:
        return 1 if self.untimed_metric else self.benchmark.number or None

    def clock(self) -> float:
        self.wait()
        seconds: float = self.benchmark.timer()
        return seconds

    def measure_untimed(self, metric: str) -> Message:
        """A benchmark that is not timed is called once a round."""
        if not self.metrics:
            started = time.perf_counter()
            value = number_from(self.benchmark.run(*self.params))
            self.wait()
            self.metrics = {
                metric: {"value": value, "unit": self.benchmark.unit},
                "time": {"value": time.perf_counter() - started, "diagnostic": True},
            }
        return {"seconds": self.metrics["time"]["value"]}

    def sample(self, iterations: int) -> Message:
        if self.untimed_metric:
            return self.measure_untimed(self.untimed_metric)
        if type(self.benchmark).__name__ == "TimerawBenchmark":
            from asv_runner.benchmarks.timeraw import _SeparateProcessTimer

            raw = _SeparateProcessTimer(lambda: self.benchmark.func(*self.params))
            return {"seconds": raw.timeit(iterations)}

        # As under asv, each sample but the first has a teardown and a set-up before it.
        started = time.perf_counter()
        self.benchmark.redo_setup()
        setup_seconds = time.perf_counter() - started
        # The very wrapper that asv times, so that imported results of quick calls line up.
        body = self.benchmark._get_timer(*self.params)
        body.timer = self.clock
        self.benchmark._redo_setup_next = False
        return {"seconds": body.timeit(iterations), "setup_seconds": setup_seconds}


def move_to_same_cpu() -> None:
    cpu, allowed = int(os.environ.get("BSTORE_CPU", "-1")), os.sched_getaffinity(0)
    if cpu in allowed and len(list(Path("/proc/self/task").iterdir())) == 1:
        os.sched_setaffinity(0, {cpu})
        os.sched_setaffinity(0, allowed)


def serve_round(root: str, request: Message, wire: Wire) -> None:
    started = time.perf_counter()
    cell = CellRound(root, request)
    wire.send("ready", seconds=time.perf_counter() - started, iterations=cell.fixed_iterations())
    try:
        while (request := wire.receive())["type"] == "sample":
            move_to_same_cpu()
            wire.send("sample", **cell.sample(request["iterations"]))
    finally:
        cell.benchmark.do_teardown()
    wire.send("done", metrics=cell.metrics)


def serve(root: str) -> None:
    wire = Wire()
    wire.send("hello", protocol=1)
    request = wire.receive()
    try:
        if request["type"] == "list":
            list_suite(root, wire)
        else:
            serve_round(root, request, wire)
    except Exception as error:
        ended = outcome_of(error)
        wire.send(ended.status, reason=ended.reason)


if __name__ == "__main__":
    # Its own folder is nothing of the suite's. The others must outlast a change of folder.
    folders = [str(Path(folder).resolve()) for folder in sys.path]
    sys.path[:] = [folder for folder in folders if folder != str(Path(__file__).resolve().parent)]
    if os.environ.get("PYTHONPATH"):
        given = os.environ["PYTHONPATH"].split(os.pathsep)
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(each).resolve()) for each in given)
    if len(sys.argv) > 2:
        write_setup_cache(sys.argv[1], sys.argv[2])
    else:
        serve(str(Path(sys.argv[1]).resolve()))
