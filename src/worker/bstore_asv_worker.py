"""The worker that runs an unmodified asv suite for bstore, by the protocol of docs/formats.md.

Usage: python bstore_asv_worker.py FOLDER [BENCHMARK]

With only the suite's folder, it serves one request: it lists the benchmarks, or runs one round of
one cell. With a benchmark's name too, it only runs that benchmark's setup_cache; the worker starts
itself in this way.

It runs in the user's interpreter, which may be as old as Python 3.8. Every parameter named
`benchmark` is an object of the asv_runner package, which is imported late so that its absence can
be reported to bstore.
"""

from __future__ import annotations

import gc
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

# The metric of each kind of benchmark that returns a value and is not timed. The importer of asv's
# results uses the same names, so that imported series continue.
UNTIMED_METRICS = {
    "PeakMemBenchmark": "peak_memory",
    "MemBenchmark": "memory",
    "TrackBenchmark": "value",
}
SETUP_CACHE_FILE = Path("cache.pickle")
WORKER_FOLDER = Path(__file__).resolve().parent


class CellEnded(Exception):
    """Ends a request with the status "skipped" or "failed", and a reason for the user."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


def skip_from(cause: NotImplementedError) -> CellEnded:
    """Returns the skip for a NotImplementedError, which is how an asv benchmark asks for one."""
    return CellEnded("skipped", str(cause) or f"it raised {type(cause).__name__}")


def outcome_of(error: Exception) -> CellEnded:
    """Returns what to report for an exception, and prints the traceback of an unexpected one."""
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
    """The connection to bstore: JSON lines, read from descriptor 3 and written to 4."""

    def __init__(self) -> None:
        # `bstore exec` names files too, since a tool may close the descriptors.
        requests, replies = (os.environ.pop(f"BSTORE_{end}", "") for end in ("REQUESTS", "REPLIES"))
        self.requests = open(requests or 3, encoding="utf-8")  # noqa: SIM115, PTH123
        self.replies = open(replies or 4, "w")  # noqa: SIM115, PTH123

    def send(self, kind: str, **fields: object) -> None:
        sys.stdout.flush()  # so that bstore has the benchmark's output if this reports a failure
        print(json.dumps({"type": kind, **fields}), file=self.replies, flush=True)

    def receive(self) -> Message:
        """Returns the next request, or "finish" if bstore has closed the connection."""
        message: Message = json.loads(self.requests.readline() or '{"type": "finish"}')
        return message


# ---- Listing ----


def unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] in "'\"" and text[-1] == text[0]
    return text[1:-1] if is_quoted else text


def axes_of(benchmark: Any) -> dict[str, list[str]]:
    """Returns the values of each axis, as text.

    asv gives the repr() of each value. Quotes are removed unless that would make two values equal,
    as with 1 and '1'. An axis without a name of its own is called param1, param2 and so on.
    """
    axes: dict[str, list[str]] = {}
    for index, texts in enumerate(benchmark.params):
        name = benchmark.param_names[index]
        plain = [unquoted(text) for text in texts]
        key = name if name and name not in axes else f"param{index + 1}"
        axes[key] = plain if len(set(plain)) == len(plain) else texts
    return axes


def find_attribute(benchmark: Any, name: str) -> Any:
    """Returns an attribute of the benchmark's function, class or module, as asv does, or None."""
    found = (getattr(source, name, None) for source in benchmark._attr_sources)
    return next((value for value in found if value is not None), None)


def cell_requirements(benchmark: Any) -> list[Message]:
    """Returns what each cell needs, or an empty list if the benchmark declares no needs.

    bstore_memory and bstore_needs_fp64 may each be a value, or a function of the cell's parameters.
    """
    requirements = [
        find_attribute(benchmark, name) for name in ("bstore_memory", "bstore_needs_fp64")
    ]
    if not any(requirements):
        return []
    axes = axes_of(benchmark)
    rules = []
    cells = zip(itertools.product(*axes.values()), itertools.product(*benchmark._params))
    for texts, values in cells:
        memory, needs_fp64 = (each(*values) if callable(each) else each for each in requirements)
        rules.append(
            {
                "when": dict(zip(axes, texts)),
                "memory": memory if isinstance(memory, str) else float(memory or 0),
                "needs": ["fp64"] if needs_fp64 else [],
            }
        )
    return rules


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def declaration_of(benchmark: Any) -> Message:
    """Returns the benchmark's entry in the "suite" message."""
    backends = find_attribute(benchmark, "bstore_backends")
    defaults = find_attribute(benchmark, "bstore_defaults") or {}
    return {
        "name": benchmark.name,
        "params": axes_of(benchmark),
        "size_axes": find_attribute(benchmark, "bstore_size_axes"),
        "defaults": {axis: unquoted(repr(value)) for axis, value in defaults.items()},
        "version": benchmark.version or None,
        "pretty_name": text_or_none(benchmark.pretty_name),
        "source": text_or_none(benchmark.code),
        "timeout": benchmark.timeout or None,
        "setup_timeout": benchmark.setup_cache_timeout or None,
        "backends": backends,
        "any_device": backends is None,
        "cells": cell_requirements(benchmark),
    }


def imported_packages() -> dict[str, str]:
    """Returns the versions of Python and of the third-party packages imported so far."""
    packages = {"python": platform.python_version()}
    for name, module in sorted(sys.modules.items()):
        version = getattr(module, "__dict__", {}).get("__version__")
        is_submodule_or_stdlib = "." in name or name in getattr(sys, "stdlib_module_names", ())
        if isinstance(version, str) and not is_submodule_or_stdlib:
            packages[name] = version
    return packages


def discover(root: str) -> dict[str, Any]:
    """Imports the suite and returns its benchmarks, except those with an empty axis.

    They are keyed by name, since asv finds a benchmark twice if one module imports it from another.
    """
    from asv_runner._aux import update_sys_path
    from asv_runner.discovery import disc_benchmarks

    if not Path(root).is_dir():
        raise CellEnded("failed", f"there is no folder {root}; correct the config")
    update_sys_path(root)
    return {each.name: each for each in disc_benchmarks(root) if all(each.params)}


def list_suite(root: str, wire: Wire) -> None:
    """Answers the "list" request."""
    benchmarks = [declaration_of(each) for each in discover(root).values()]
    if not benchmarks:
        raise CellEnded("failed", f"{root} has no function whose name starts as time_ does")
    wire.send("suite", benchmarks=benchmarks, packages=imported_packages())


# ---- A round ----


def find_benchmark(root: str, name: str) -> Any:
    from asv_runner.discovery import get_benchmark_from_name

    # get_benchmark_from_name() is quicker, since it imports only one module, but it reads whatever
    # follows a hyphen as the number of a cell.
    return discover(root)[name] if "-" in name else get_benchmark_from_name(root, name)


def write_setup_cache(root: str, name: str) -> None:
    """Runs the benchmark's setup_cache, and pickles the outcome into the current folder.

    The file holds (None, value) on success, and (status, reason) otherwise.
    """
    try:
        outcome = pickle.dumps((None, find_benchmark(root, name).do_setup_cache()))
    except Exception as error:
        ended = skip_from(error) if isinstance(error, NotImplementedError) else outcome_of(error)
        outcome = pickle.dumps((ended.status, f"setup_cache: {ended.reason}"))
    SETUP_CACHE_FILE.write_bytes(outcome)


def enter_cache_folder(root: str, benchmark: Any) -> Any:
    """Changes to the folder in which setup_cache leaves its files, and returns its value, or None.

    setup_cache runs once for all the cells that share it. It runs in a process of its own, so that
    it does not count towards their peak memory. Raises CellEnded if it skipped or failed.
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
    """Returns the number that an untimed benchmark gave. Raises CellEnded for None or NaN."""
    if isinstance(value, dict) and "samples" in value:
        from statistics import median  # imported late, to keep it out of every peak of memory

        value = median(value["samples"])
    if value is None:
        raise CellEnded("failed", "it returned None")
    if math.isnan(value):
        raise CellEnded("skipped", "it returned NaN")
    return float(value)


class Controls:
    """The controls of undisturbed sampling, from src/lib/controls.h."""

    # The indices of the struct's members, which are all doubles.
    CHAIN, WIDE, LOST, WAITS, OTHER_THREADS = range(5)
    MEMBER_COUNT = 10

    def __init__(self) -> None:
        """Raises ImportError or OSError in a Python that cannot load bstore's library."""
        import ctypes  # imported late, to keep it out of every peak of memory

        library = ctypes.PyDLL(str(WORKER_FOLDER / "bstore-controls.so"))
        self.function = library.bstore_controls_read
        self.function.restype = ctypes.c_bool
        self.values = (ctypes.c_double * self.MEMBER_COUNT)()

    def read(self) -> bool:
        """Takes a reading. Returns False on an architecture that has no controls."""
        return bool(self.function(self.values))

    def usage(self) -> Message:
        """Takes a reading, and returns what the thread did since the one before."""
        self.read()
        return {"waits": self.values[self.WAITS], "other_threads": self.values[self.OTHER_THREADS]}

    def row(self, seconds: float) -> list[float]:
        """Takes a reading, and returns it with the sample before it as a row of the reply."""
        self.read()
        return [seconds, self.values[self.LOST], self.values[self.CHAIN], self.values[self.WIDE]]


class CellRound:
    """One round of one cell. Creating it runs the set-up, which may raise CellEnded."""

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

        wait_for_device = find_attribute(benchmark, "bstore_wait")
        self.has_device = wait_for_device is not None
        self.wait: Callable[[], object] = wait_for_device or (lambda: None)
        self.controls: Controls | None = None
        self.untimed_metric = UNTIMED_METRICS.get(type(benchmark).__name__)
        self.metrics: Message = {}
        if not self.untimed_metric:
            benchmark._load_vars()  # set-up may have changed them

    def fixed_iterations(self) -> int | None:
        """Returns the iterations that each sample must have, or None if bstore may choose."""
        return 1 if self.untimed_metric else self.benchmark.number or None

    def clock(self) -> float:
        """Waits for the device, then reads the benchmark's timer."""
        self.wait()
        seconds: float = self.benchmark.timer()
        return seconds

    def measure_untimed(self, metric: str) -> Message:
        """Calls an untimed benchmark, only once a round, and keeps its value in `metrics`."""
        if not self.metrics:
            started = time.perf_counter()
            value = number_from(self.benchmark.run(*self.params))
            self.wait()
            self.metrics = {
                metric: {"value": value, "unit": self.benchmark.unit},
                "time": {"value": time.perf_counter() - started, "diagnostic": True},
            }
        return {"seconds": self.metrics["time"]["value"]}

    def start_controls(self) -> Controls | None:
        """Returns the controls after a first reading, or None if this cell cannot have any."""
        if self.has_device:
            return None
        try:
            self.controls = self.controls or Controls()
        except (ImportError, OSError):
            return None
        return self.controls if self.controls.read() else None

    def prepare_body(self) -> Any:
        """Returns a timeit.Timer of the benchmark.

        As under asv, each sample but the first has a teardown and a set-up before it.
        """
        self.benchmark.redo_setup()
        # Use asv's own wrapper, so that its overhead is the same as in results imported from asv.
        body = self.benchmark._get_timer(*self.params)
        body.timer = self.clock
        self.benchmark._redo_setup_next = False
        return body

    def sample(self, iterations: int, with_usage: bool) -> Message:
        """Takes one sample, and returns the fields of the "sample" reply."""
        if self.untimed_metric:
            return self.measure_untimed(self.untimed_metric)
        if type(self.benchmark).__name__ == "TimerawBenchmark":
            from asv_runner.benchmarks.timeraw import _SeparateProcessTimer

            raw = _SeparateProcessTimer(lambda: self.benchmark.func(*self.params))
            return {"seconds": raw.timeit(iterations)}

        started = time.perf_counter()
        body = self.prepare_body()
        controls = self.start_controls() if with_usage else None
        setup_seconds = time.perf_counter() - started
        seconds = body.timeit(iterations)
        usage = controls.usage() if controls else {}
        return {"seconds": seconds, "setup_seconds": setup_seconds, **usage}

    def profiled_sample(self, iterations: int) -> Message:
        """Takes one sample under a profiler, if the benchmark is timed in this process."""
        if type(self.benchmark).__name__ != "TimeBenchmark":
            return self.sample(iterations, with_usage=False)
        import runpy  # imported late, to keep it out of every peak of memory

        regions = runpy.run_path(str(WORKER_FOLDER / "bstore_regions.py"))
        seconds = regions["time_profiled"](self.prepare_body(), iterations, self.wait)
        return {"seconds": seconds, "profiled": True}

    def short_samples(self, iterations: int, count: int) -> list[list[float]]:
        """Returns the rows of the "short_samples" reply. They share a set-up, like one sample."""
        controls = self.start_controls()
        if not controls:
            raise CellEnded("failed", "bstore asked for short samples of a cell without controls")
        body = self.prepare_body()
        # Each timeit() turns the collector off and, if it was on, on again. Between short samples
        # it would then run, and make them unlike a plain one.
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            rows = [controls.row(0)]
            rows += (controls.row(body.timeit(iterations)) for _ in range(count))
        finally:
            if was_enabled:
                gc.enable()
        return rows


def move_to_same_cpu() -> None:
    """Moves to the CPU that bstore names, without staying pinned; see src/lib/same_cpu.h."""
    cpu = int(os.environ.get("BSTORE_CPU", "-1"))
    allowed = os.sched_getaffinity(0)
    if cpu in allowed and len(list(Path("/proc/self/task").iterdir())) == 1:
        os.sched_setaffinity(0, {cpu})
        os.sched_setaffinity(0, allowed)


def serve_round(root: str, request: Message, wire: Wire) -> None:
    """Answers the "start" request: sets the cell up, and takes samples until bstore stops."""
    started = time.perf_counter()
    cell = CellRound(root, request)
    wire.send("ready", seconds=time.perf_counter() - started, iterations=cell.fixed_iterations())
    try:
        while (request := wire.receive())["type"] in ("sample", "short_samples"):
            move_to_same_cpu()
            iterations = request["iterations"]
            if request.get("profile"):
                wire.send("sample", **cell.profiled_sample(iterations))
            elif request["type"] == "sample":
                wire.send("sample", **cell.sample(iterations, request.get("usage", False)))
            else:
                wire.send("short_samples", rows=cell.short_samples(iterations, request["count"]))
    finally:
        cell.benchmark.do_teardown()
    wire.send("done", metrics=cell.metrics)


def serve(root: str) -> None:
    """Serves one request. An exception is reported to bstore as a skip or a failure."""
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


def fix_import_paths() -> None:
    """Removes this script's folder from the import path, and makes the other folders absolute.

    A round changes its working directory, after which relative folders would not be found.
    """
    folders = [str(Path(folder).resolve()) for folder in sys.path]
    sys.path[:] = [folder for folder in folders if folder != str(WORKER_FOLDER)]
    if os.environ.get("PYTHONPATH"):
        given = os.environ["PYTHONPATH"].split(os.pathsep)
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(each).resolve()) for each in given)


if __name__ == "__main__":
    fix_import_paths()
    if len(sys.argv) > 2:
        write_setup_cache(sys.argv[1], sys.argv[2])
    else:
        serve(str(Path(sys.argv[1]).resolve()))
