"""Finds the benchmarks of an asv suite, and says what they declare.

Every parameter named `benchmark` is an object of the asv_runner package, which is imported late so
that its absence can be reported to bstore.
"""

from __future__ import annotations

import importlib
import itertools
import os
import pkgutil
import platform
import sys
import traceback
from pathlib import Path
from typing import Any

from bstore_wire import CellEnded, Message, summary_of

FRESH_SUFFIX = "+fresh"
DEVICE_ATTRIBUTES = ("bstore_wait", "bstore_device_timer")


class Suite:
    """The benchmarks in a folder. No module is imported until it is needed."""

    def __init__(self, root: str) -> None:
        from asv_runner._aux import update_sys_path

        if not Path(root).is_dir():
            raise CellEnded("failed", f"there is no folder {root}; correct the config")
        update_sys_path(root)
        self.root = root
        # Keyed by name, since asv finds a benchmark twice if one module imports it from another.
        self.benchmarks: dict[str, Any] = {}
        self.unlisted: list[Message] = []

    def load(self) -> None:
        """Imports every module. One that fails costs only its own benchmarks."""
        self.load_module(Path(self.root).name)

    def load_module(self, name: str) -> None:
        short_name = name.partition(".")[2] or name  # as the names of its benchmarks start
        try:
            module = importlib.import_module(name)
        except (Exception, SystemExit) as error:
            self.add_failure(short_name, error)
            return
        try:
            self.add_benchmarks(module)
        except (Exception, SystemExit) as error:
            self.add_failure(short_name, error)
        for child in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
            self.load_module(child.name)

    def add_benchmarks(self, module: object) -> None:
        """Has asv_runner search this one module, by standing in for its walk through them all."""
        from asv_runner import discovery

        walk, discovery.disc_modules = discovery.disc_modules, lambda *_, **__: [module]
        try:
            found = list(discovery.disc_benchmarks(self.root))
        finally:
            discovery.disc_modules = walk
        self.benchmarks.update((each.name, each) for each in found if all(each.params))

    def add_failure(self, name: str, error: BaseException) -> None:
        output = traceback.format_exc()
        self.unlisted.append({"name": name, "reason": summary_of(error), "output": output})

    def find(self, name: str) -> Any:
        """Returns a benchmark. Unless the suite is loaded, it tries to import only one module."""
        from asv_runner.discovery import get_benchmark_from_name

        # That function reads whatever follows a hyphen as the number of a cell.
        if not self.benchmarks and "-" not in name:
            try:
                return get_benchmark_from_name(self.root, name)
            except (Exception, SystemExit):
                traceback.print_exc()  # its search of the whole suite may have met a bad module
        if not self.benchmarks:
            self.load()
        if name not in self.benchmarks:
            causes = "".join(f"; {each['name']}: {each['reason']}" for each in self.unlisted)
            raise CellEnded("failed", f"the suite no longer has this benchmark{causes}")
        return self.benchmarks[name]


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


def declares_device(benchmark: Any) -> bool:
    backends = find_attribute(benchmark, "bstore_backends") or []
    has_hook = any(find_attribute(benchmark, name) for name in DEVICE_ATTRIBUTES)
    return has_hook or any(backend != "cpu" for backend in backends)


def is_skipped(benchmark: Any, params: tuple[object, ...]) -> bool:
    skipped = getattr(benchmark, "_skip_tuples", None)
    return bool(skipped and params in skipped)


def cell_rules(benchmark: Any) -> list[Message]:
    """Returns what each cell needs and does, or an empty list if the benchmark declares none of it.

    Each attribute may be a value, or a function of the cell's parameters.
    """
    names = ("bstore_memory", "bstore_needs_fp64", "bstore_work", "bstore_bytes", "bstore_flops")
    attributes = [find_attribute(benchmark, name) for name in names]
    if not any(attributes) and not getattr(benchmark, "_skip_tuples", None):
        return []
    axes = axes_of(benchmark)
    rules: list[Message] = []
    cells = zip(itertools.product(*axes.values()), itertools.product(*benchmark._params))
    for texts, values in cells:
        when = dict(zip(axes, texts))
        if is_skipped(benchmark, values):
            rules.append({"when": when, "skip": "it is listed in skip_params"})
            continue
        memory, needs_fp64, work, traffic, flops = (
            each(*values) if callable(each) else each for each in attributes
        )
        rules.append(
            {
                "when": when,
                "memory": memory if isinstance(memory, str) else float(memory or 0),
                "needs": ["fp64"] if needs_fp64 else [],
                "work": float(work or 0),
                "bytes": traffic if isinstance(traffic, str) else float(traffic or 0),
                "flops": float(flops or 0),
            }
        )
    return rules


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def declaration_of(benchmark: Any, can_fork: bool) -> Message:
    """Returns the benchmark's entry in the "suite" message."""
    backends = find_attribute(benchmark, "bstore_backends")
    defaults = find_attribute(benchmark, "bstore_defaults") or {}
    may_fork = can_fork and not declares_device(benchmark)
    version = benchmark.version or None
    # The peak of a fork leaves out much of what its server has loaded. asv's is of a fork, and
    # bstore's in an existing interpreter is of a fresh process. Neither series may change its kind.
    if type(benchmark).__name__ == "PeakMemBenchmark":
        if "BSTORE_SUITE_BASE" not in os.environ:
            may_fork = False
        elif not may_fork:
            version = f"{version}{FRESH_SUFFIX}"
    return {
        "name": benchmark.name,
        "params": axes_of(benchmark),
        "size_axes": find_attribute(benchmark, "bstore_size_axes"),
        "defaults": {axis: unquoted(repr(value)) for axis, value in defaults.items()},
        "version": version,
        "pretty_name": text_or_none(benchmark.pretty_name),
        "source": text_or_none(benchmark.code),
        "timeout": benchmark.timeout or None,
        "setup_timeout": benchmark.setup_cache_timeout or None,
        "backends": backends,
        "any_device": backends is None,
        "unpinned": backends is None,
        "may_fork": may_fork,
        "work_unit": find_attribute(benchmark, "bstore_work_unit"),
        "cells": cell_rules(benchmark),
    }


def imported_packages() -> dict[str, str]:
    """Returns the versions of Python and of the third-party packages imported so far."""
    # The project's own version is part of the revision, and no circumstance of the run.
    project = os.environ.get("ASV_PROJECT", "").lower().replace("-", "_")
    packages = {"python": platform.python_version()}
    for name, module in sorted(sys.modules.items()):
        version = getattr(module, "__dict__", {}).get("__version__")
        is_submodule_or_stdlib = "." in name or name in getattr(sys, "stdlib_module_names", ())
        if isinstance(version, str) and not is_submodule_or_stdlib and name.lower() != project:
            packages[name] = version
    return packages


def describe_suite(suite: Suite, can_fork: bool) -> Message:
    """Returns the fields of the "suite" message for a suite that is loaded."""
    benchmarks = []
    for benchmark in suite.benchmarks.values():
        try:
            benchmarks.append(declaration_of(benchmark, can_fork))
        except Exception as error:
            suite.add_failure(benchmark.name, error)
    if not benchmarks and not suite.unlisted:
        raise CellEnded("failed", f"{suite.root} has no function whose name starts as time_ does")
    return {"benchmarks": benchmarks, "unlisted": suite.unlisted, "packages": imported_packages()}
