"""Takes a sample of a Python benchmark under a profiler. bstore_asv_worker.py loads it on demand.

Native tools are told of the timed region as src/lib/region.h describes. If BSTORE_CPROFILE names a
file, cProfile runs in the region too, and the file gets its call graph.
"""

from __future__ import annotations

import cProfile
import ctypes
import json
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable
    from timeit import Timer


def describe(code: Any) -> dict[str, Any]:
    """Returns the name and the place of a function. cProfile gives a text for a built-in one."""
    if isinstance(code, str):
        return {"name": code}
    lines = [line for _, _, line in getattr(code, "co_lines", list)() if line]
    return {
        "name": getattr(code, "co_qualname", code.co_name),
        "file": code.co_filename,
        "line": code.co_firstlineno,
        "last_line": max(lines, default=code.co_firstlineno),
    }


def write_call_graph(profiler: cProfile.Profile, path: str) -> None:
    """Writes each function with its own seconds, and the seconds that its calls to others took."""
    entries = [
        entry
        for entry in profiler.getstats()
        if describe(entry.code).get("file") != __file__ and "_lsprof" not in str(entry.code)
    ]
    indices = {entry.code: index for index, entry in enumerate(entries)}
    functions = [
        {
            **describe(entry.code),
            "own": entry.inlinetime,
            "total": entry.totaltime,
            "calls": [
                [indices[call.code], call.totaltime]
                for call in entry.calls or []
                if call.code in indices
            ],
        }
        for entry in entries
    ]
    Path(path).write_text(json.dumps(functions), encoding="utf-8")


def time_profiled(body: Timer, iterations: int, wait: Callable[[], object]) -> float:
    """Returns the seconds of the iterations. bstore finds py-spy's samples by this function's name.

    timeit reads its timer just before the loop and just after it, which is where the region is.
    """
    library = ctypes.PyDLL(str(Path(__file__).parent / "bstore-controls.so"))
    enter, leave = library.bstore_region_enter, library.bstore_region_leave
    path = os.environ.get("BSTORE_CPROFILE")
    profiler = cProfile.Profile()
    is_inside = False

    def timer() -> float:
        nonlocal is_inside
        is_inside = not is_inside
        if not is_inside:
            profiler.disable()
            wait()
            leave()
            return time.perf_counter()
        wait()
        started = time.perf_counter()
        enter()
        if path:
            profiler.enable()
        return started

    body.timer = timer  # type: ignore[attr-defined]
    library.bstore_region_begin()
    seconds = body.timeit(iterations)
    library.bstore_region_end()
    if path:
        write_call_graph(profiler, path)
    return seconds
