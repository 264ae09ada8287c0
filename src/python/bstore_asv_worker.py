"""Serves an unmodified asv suite to bstore, by the protocol of docs/protocol.md.

Usage: python bstore_asv_worker.py FOLDER [BENCHMARK]. With a benchmark, it only runs that one's
setup_cache.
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
from typing import Any, Callable

Message = dict[str, Any]

# The importer of asv's results names its metrics alike.
METRICS = {"PeakMemBenchmark": "peak_memory", "MemBenchmark": "memory", "TrackBenchmark": "value"}


class Wire:
    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(3), os.fdopen(4, "w")

    def send(self, kind: str, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), file=self.replies, flush=True)

    def receive(self) -> Message:
        message: Message = json.loads(self.requests.readline() or '{"type": "finish"}')
        return message


def unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] in "'\"" and text[-1] == text[0]
    return text[1:-1] if is_quoted else text


def axes_of(benchmark: Any) -> dict[str, list[str]]:
    """Values keep their quotes only where those tell two apart, as with 1 and '1'."""
    axes: dict[str, list[str]] = {}
    for number, (name, texts) in enumerate(zip(benchmark.param_names, benchmark.params), 1):
        plain = [unquoted(text) for text in texts]
        axes[name if name and name not in axes else f"param{number}"] = (
            plain if len(set(plain)) == len(plain) else texts
        )
    return axes


def attribute(benchmark: Any, name: str) -> Any:
    """Of the function, its class or its module, as asv looks for its own."""
    found = (getattr(source, name, None) for source in benchmark._attr_sources)
    return next((value for value in found if value is not None), None)


def cell_rules(benchmark: Any) -> list[Message]:
    memory, needs_fp64 = (
        attribute(benchmark, "bstore_memory"),
        attribute(benchmark, "bstore_needs_fp64"),
    )
    if memory is None and needs_fp64 is None:
        return []
    axes, rules = axes_of(benchmark), []
    for texts, values in zip(
        itertools.product(*axes.values()), itertools.product(*benchmark._params)
    ):
        own_memory, own_need = (
            each(*values) if callable(each) else each for each in (memory, needs_fp64)
        )
        amount = own_memory if isinstance(own_memory, str) else float(own_memory or 0)
        rules.append(
            {
                "when": dict(zip(axes, texts)),
                "memory": amount,
                "needs": ["fp64"] if own_need else [],
            }
        )
    return rules


def declare(benchmark: Any) -> Message:
    backends = attribute(benchmark, "bstore_backends")
    return {
        "name": benchmark.name,
        "params": axes_of(benchmark),
        "version": benchmark.version or None,
        # Set-up has no limit of its own, and the first cell's includes setup_cache.
        "timeout": max(benchmark.timeout or 0, benchmark.setup_cache_timeout or 0) or None,
        "backends": backends,
        "any_device": backends is None,
        "cells": cell_rules(benchmark),
    }


def list_suite(root: str, wire: Wire) -> None:
    from asv_runner._aux import update_sys_path
    from asv_runner.discovery import disc_benchmarks

    update_sys_path(root)
    # A benchmark that one module imports from another is found twice.
    benchmarks = {each.name: declare(each) for each in disc_benchmarks(root) if all(each.params)}
    if not benchmarks:
        raise LookupError(
            f"{root} has no benchmark, such as a function whose name starts with time_"
        )
    packages = {"python": platform.python_version()}
    for name, module in sorted(sys.modules.items()):
        version = getattr(module, "__dict__", {}).get("__version__")
        if (
            isinstance(version, str)
            and "." not in name
            and name not in getattr(sys, "stdlib_module_names", ())
        ):
            packages[name] = version
    wire.send("suite", benchmarks=list(benchmarks.values()), packages=packages)


def find_benchmark(root: str, name: str) -> Any:
    from asv_runner.discovery import get_benchmark_from_name

    return get_benchmark_from_name(root, name)


def enter_folder(root: str, benchmark: Any) -> Any:
    """Goes where setup_cache left its files, and gives its value.

    That runs once for all cells that share it, and in a process of its own, which keeps it out of their
    peak memory.
    """
    key = benchmark.setup_cache_key
    folder = Path(
        os.environ["BSTORE_SCRATCH"], hashlib.sha256(f"{root} {key}".encode()).hexdigest()
    )
    is_first = not folder.exists()
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    if key is None:
        return None
    if is_first:
        subprocess.run([sys.executable, __file__, root, benchmark.name], check=False)
    if not Path("cache.pickle").exists():
        raise RuntimeError(
            "its setup_cache did not finish; the first cell that uses it has the output"
        )
    cache = pickle.loads(Path("cache.pickle").read_bytes())
    if isinstance(cache, NotImplementedError):
        raise cache
    return cache


def write_cache(root: str, name: str) -> None:
    try:
        cache = find_benchmark(root, name).do_setup_cache()
    except NotImplementedError as skip:
        cache = NotImplementedError(str(skip))
    Path("cache.pickle").write_bytes(pickle.dumps(cache))


class Cell:
    """One round of one cell."""

    def __init__(self, root: str, request: Message) -> None:
        self.benchmark = benchmark = find_benchmark(root, request["benchmark"])
        benchmark._current_params = tuple(
            values[texts.index(request["params"][axis])]
            for values, (axis, texts) in zip(benchmark._params, axes_of(benchmark).items())
        )
        if benchmark._current_params in benchmark._skip_tuples:
            raise NotImplementedError("it is listed in skip_params")
        cache = enter_folder(root, benchmark)
        if cache is not None:
            benchmark.insert_param(cache)
        self.params = benchmark._current_params
        # do_setup() would swallow the reason for a skip.
        for setup in benchmark._setups:
            setup(*self.params)
        self.wait: Callable[[], object] = attribute(benchmark, "bstore_wait") or (lambda: None)
        self.metric = METRICS.get(type(benchmark).__name__)
        self.value: tuple[float, float] | None = None
        if not self.metric:
            benchmark._load_vars()  # set-up may have changed them

    def fixed_iterations(self) -> int | None:
        return 1 if self.metric else self.benchmark.number or None

    def call(self) -> Any:
        return self.benchmark.func(*self.params)

    def clock(self) -> float:
        self.wait()
        seconds: float = self.benchmark.timer()
        return seconds

    def evaluate(self) -> float:
        """A benchmark that is not timed is called once a round. Gives the seconds of that call."""
        if self.value is None:
            started = time.perf_counter()
            value = self.benchmark.run(*self.params)
            self.wait()
            if value is None or math.isnan(value):
                raise NotImplementedError(f"it returned {value}")
            self.value = float(value), time.perf_counter() - started
        return self.value[1]

    def sample(self, iterations: int) -> Message:
        if self.metric:
            return {"seconds": self.evaluate()}
        if type(self.benchmark).__name__ == "TimerawBenchmark":
            from asv_runner.benchmarks.timeraw import _SeparateProcessTimer

            return {"seconds": _SeparateProcessTimer(self.call).timeit(iterations)}
        started = time.perf_counter()
        self.benchmark.redo_setup()
        setup_seconds = time.perf_counter() - started
        # The very wrapper that asv times, so that imported results of quick calls line up.
        body = self.benchmark._get_timer(*self.params)
        body.timer = self.clock
        self.benchmark._redo_setup_next = False
        return {"seconds": body.timeit(iterations), "setup_seconds": setup_seconds}

    def finish(self) -> Message:
        self.benchmark.do_teardown()
        if not self.metric or not self.value:
            return {}
        return {
            self.metric: {"value": self.value[0], "unit": self.benchmark.unit},
            "time": {"value": self.value[1], "diagnostic": True},
        }


def move_to_same_cpu() -> None:
    """As libbstore does; see docs/protocol.md."""
    cpu, allowed = int(os.environ.get("BSTORE_CPU", -1)), os.sched_getaffinity(0)
    if cpu in allowed and Path("/proc/self/task").stat().st_nlink <= 3:
        os.sched_setaffinity(0, {cpu})
        os.sched_setaffinity(0, allowed)


def serve_round(root: str, request: Message, wire: Wire) -> None:
    started = time.perf_counter()
    cell = Cell(root, request)
    wire.send("ready", seconds=time.perf_counter() - started, iterations=cell.fixed_iterations())
    try:
        while (request := wire.receive())["type"] == "sample":
            move_to_same_cpu()
            wire.send("sample", **cell.sample(request["iterations"]))
    finally:
        metrics = cell.finish()
    wire.send("done", metrics=metrics)


def explain(trouble: Exception) -> str:
    if isinstance(trouble, ModuleNotFoundError) and trouble.name == "asv_runner":
        return f"{sys.executable} has no asv_runner; install it there, or name another interpreter with --python"
    return traceback.format_exception_only(type(trouble), trouble)[-1].strip()


def serve(root: str) -> None:
    wire = Wire()
    wire.send("hello", protocol=1)
    request = wire.receive()
    try:
        if request["type"] == "list":
            list_suite(root, wire)
        else:
            serve_round(root, request, wire)
    except NotImplementedError as skip:
        wire.send("skipped", reason=str(skip) or "it raised NotImplementedError")
    except Exception as trouble:
        traceback.print_exc()
        sys.stderr.flush()
        wire.send("failed", reason=explain(trouble))


if __name__ == "__main__":
    del sys.path[0]  # this file's folder is nothing of the suite's
    if len(sys.argv) > 2:
        write_cache(sys.argv[1], sys.argv[2])
    else:
        serve(str(Path(sys.argv[1]).resolve()))
