"""Takes one round of one cell of an asv suite. Each `benchmark` is an object of asv_runner."""

from __future__ import annotations

import gc
import hashlib
import math
import os
import pickle
import subprocess
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable

from bstore_asv_suite import FRESH_SUFFIX, Suite, axes_of, find_attribute, is_skipped
from bstore_wire import LIBRARY, WORKER_FOLDER, CellEnded, Message, Wire, outcome_of, skip_from

# The metric of each kind of benchmark that returns a value and is not timed. The importer of asv's
# results uses the same names, so that imported series continue.
UNTIMED_METRICS = {
    "PeakMemBenchmark": "peak_memory",
    "MemBenchmark": "memory",
    "TrackBenchmark": "value",
}
SETUP_CACHE_FILE = Path("cache.pickle")


def write_setup_cache(suite: Suite, name: str) -> None:
    """Runs the benchmark's setup_cache, and pickles the outcome into the current folder.

    The file holds (None, value) on success, and (status, reason) otherwise.
    """
    try:
        outcome = pickle.dumps((None, suite.find(name).do_setup_cache()))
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
        worker = WORKER_FOLDER / "bstore_asv_worker.py"
        subprocess.run([sys.executable, worker, root, benchmark.name], check=False)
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


def direction_of(benchmark: Any) -> str | None:
    """Returns which way a track_ benchmark gets better, or None if that follows from its unit."""
    better = find_attribute(benchmark, "bstore_better")
    if better is not None:
        if better not in ("higher", "lower"):
            raise CellEnded("failed", f'bstore_better must be "higher" or "lower", not {better!r}')
        return str(better)
    is_higher = find_attribute(benchmark, "higher_is_better")
    return None if is_higher is None else "higher" if is_higher else "lower"


def find_value(texts: list[str], wanted: str) -> int:
    """Returns the index of a value. The repr() of a set has another order in each process."""
    if wanted in texts:
        return texts.index(wanted)
    alike = [index for index, text in enumerate(texts) if sorted(text) == sorted(wanted)]
    if len(alike) != 1 or "{" not in wanted:
        advice = "give it a repr() that is the same in every process"
        raise CellEnded("failed", f"the parameter {wanted[:80]} is not found again; {advice}")
    return alike[0]


def set_up(benchmark: Any) -> None:
    """Runs the set-ups. do_setup() would swallow the reason for a skip."""
    try:
        for setup in benchmark._setups:
            setup(*benchmark._current_params)
    except NotImplementedError as cause:
        try:
            benchmark.do_teardown()
        except Exception:
            traceback.print_exc()  # it may need what the set-up never made
        raise skip_from(cause) from None


def set_variables(variables: dict[str, object]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = str(value)


class Controls:
    """The controls of undisturbed sampling, from src/lib/controls.h."""

    # The indices of the struct's members, which are all doubles.
    CHAIN, WIDE, LOST, WAITS, OTHER_THREADS = range(5)
    MEMBER_COUNT = 10

    def __init__(self) -> None:
        """Raises ImportError or OSError in a Python that cannot load bstore's library."""
        import ctypes  # imported late, to keep it out of every peak of memory

        library = ctypes.PyDLL(LIBRARY)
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

    def __init__(self, suite: Suite, request: Message) -> None:
        self.benchmark = benchmark = suite.find(request["benchmark"])
        if request.get("version") not in (
            None,
            benchmark.version,
            benchmark.version + FRESH_SUFFIX,
        ):
            raise CellEnded("failed", "its version changed during the run; was the suite edited?")
        benchmark._current_params = tuple(
            values[find_value(texts, request["params"][axis])]
            for values, (axis, texts) in zip(benchmark._params, axes_of(benchmark).items())
        )
        if is_skipped(benchmark, benchmark._current_params):
            raise CellEnded("skipped", "it is listed in skip_params")
        cache = enter_cache_folder(suite.root, benchmark)
        if cache is not None:
            benchmark.insert_param(cache)
        self.params = benchmark._current_params
        set_up(benchmark)

        wait_for_device = find_attribute(benchmark, "bstore_wait")
        self.device_timer = find_attribute(benchmark, "bstore_device_timer")
        self.device_readings: list[float] = []
        self.has_device = wait_for_device is not None or self.device_timer is not None
        self.wait: Callable[[], object] = wait_for_device or (lambda: None)
        self.controls: Controls | None = None
        self.untimed_metric = UNTIMED_METRICS.get(type(benchmark).__name__)
        self.metrics: Message = {}
        if not self.untimed_metric:
            benchmark._load_vars()  # set-up may have changed them

    def fixed_iterations(self) -> int | None:
        """Returns the iterations that each sample must have, or None if bstore may choose."""
        return 1 if self.untimed_metric else self.benchmark.number or None

    def cold_samples(self) -> int | None:
        """Returns the samples of a benchmark that asks for no other call, or None for any other."""
        benchmark = self.benchmark
        if self.untimed_metric or not benchmark.number or benchmark.warmup_time != 0:
            return None
        is_range = isinstance(benchmark.repeat, (tuple, list))
        return int(benchmark.repeat[1] if is_range else benchmark.repeat) or sys.maxsize

    def clock(self) -> float:
        """Waits for the device, then reads the benchmark's timer."""
        self.wait()
        seconds: float = self.benchmark.timer()
        return seconds

    def clock_with_device(self) -> float:
        """Reads the device's timer too, so that its two readings lie between those of the host."""
        if self.device_readings:
            self.device_readings.append(float(self.device_timer()))
            return self.clock()
        seconds = self.clock()
        self.device_readings.append(float(self.device_timer()))
        return seconds

    def measure_untimed(self, metric: str) -> Message:
        """Calls an untimed benchmark, only once a round, and keeps its value in `metrics`."""
        if not self.metrics:
            started = time.perf_counter()
            value = number_from(self.benchmark.run(*self.params))
            self.wait()
            better = direction_of(self.benchmark) if metric == "value" else None
            self.metrics = {
                metric: {"value": value, "unit": self.benchmark.unit, "better": better},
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
        body.timer = self.clock_with_device if self.device_timer else self.clock
        self.device_readings.clear()
        self.benchmark._redo_setup_next = False
        return body

    def sample(self, iterations: int, with_usage: bool) -> Message:
        """Takes one sample, and returns the fields of the "sample" reply."""
        if self.untimed_metric:
            return self.measure_untimed(self.untimed_metric)
        if type(self.benchmark).__name__ == "TimerawBenchmark":
            from asv_runner.benchmarks.timeraw import _SeparateProcessTimer

            set_variables(find_attribute(self.benchmark, "env") or {})
            raw = _SeparateProcessTimer(lambda: self.benchmark.func(*self.params))
            return {"seconds": raw.timeit(iterations)}

        started = time.perf_counter()
        body = self.prepare_body()
        controls = self.start_controls() if with_usage else None
        setup_seconds = time.perf_counter() - started
        seconds = body.timeit(iterations)
        loop_seconds = time.perf_counter() - started - setup_seconds
        usage = controls.usage() if controls else {}
        reply = {
            "seconds": seconds,
            "setup_seconds": setup_seconds,
            "loop_seconds": loop_seconds,
            **usage,
        }
        if self.device_timer:
            before, after = self.device_readings
            reply["device_seconds"] = after - before
        return reply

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


def serve_round(suite: Suite, request: Message, wire: Wire) -> None:
    """Answers the "start" request: sets the cell up, and takes samples until bstore stops."""
    started = time.perf_counter()
    cell = CellRound(suite, request)
    wire.send(
        "ready",
        seconds=time.perf_counter() - started,
        iterations=cell.fixed_iterations(),
        cold_samples=cell.cold_samples(),
    )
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
