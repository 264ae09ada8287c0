"""One benchmark of each of asv's kinds, and each way in which it skips or fails."""

import os
import time
from pathlib import Path

from asv_runner.benchmarks.mark import SkipNotImplemented, skip_for_params


def log(line):
    with Path(os.environ["CALLS"]).open("a") as calls:
        print(line, file=calls)


class Sleep:
    params = ([0.002, 0.02], ["f32", "µ s"])
    param_names = ["seconds", "kind"]
    number = 1

    def setup(self, seconds, kind):
        if kind != "f32":
            raise NotImplementedError(f"no {kind} here")

    def time_sleep(self, seconds, kind):
        time.sleep(seconds)


class Cached:
    params = [2, 3]
    param_names = ["n"]

    def setup_cache(self):
        log("setup_cache")
        Path("offset.txt").write_text("100")
        return 7

    def setup(self, cache, n):
        log(f"setup {n}")

    def teardown(self, cache, n):
        log(f"teardown {n}")

    def track_product(self, cache, n):
        return cache * n + int(Path("offset.txt").read_text())

    track_product.unit = "ms"


def timeraw_sleep():
    return "time.sleep(0.01)", "import time"


def mem_list():
    return [0] * 1000


def peakmem_block():
    return bytearray(b"x" * (64 << 20))


@skip_for_params([(2,)])
def track_odd(n):
    if n == 3:
        raise SkipNotImplemented("three is not ready")
    if n == 4:
        raise NotImplementedError("four is broken")
    return n


track_odd.params = [1, 2, 3, 4]


def time_stuck():
    time.sleep(3600)


time_stuck.timeout = 1.5
