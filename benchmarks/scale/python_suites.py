"""Makes asv suites behind slow imports. bstore and asv run the same files."""

import sys
from pathlib import Path

from history import MACHINE
from suites import make_asv_project

# Each of ten operations is measured at five sizes. Their calls take from 1 µs to about 5 ms.
SIZES = (10, 100, 1_000, 10_000, 100_000)
IMPORTS = {"numpy": "import numpy as np", "pandas": "import numpy as np\nimport pandas as pd"}
DATA = {
    "numpy": "np.random.default_rng(0).random({size})",
    "pandas": "pd.Series(np.random.default_rng(0).integers(100, size={size}))",
}
OPERATIONS = {
    "numpy": [
        "x.sum()",
        "x + x",
        "np.exp(x)",
        "np.sort(x)",
        "np.cumsum(x)",
        "x.std()",
        "x[x > 0.5]",
        "np.median(x)",
        "x.astype('f4')",
        "np.concatenate([x, x])",
    ],
    "pandas": [
        "x.sum()",
        "x + x",
        "x.value_counts()",
        "x.sort_values()",
        "x.cumsum()",
        "x.groupby(x).size()",
        "x[x > 50]",
        "x.rolling(5).mean()",
        "x.astype('f4')",
        "x.drop_duplicates()",
    ],
}

# The sleep stands for the import of a large package.
MICROSECONDS = "import time\ntime.sleep(0.3)\nNUMBERS = list(range(200))\n"
MICROSECOND_CALLS = (
    "sum",
    "max",
    "min",
    "sorted",
    "set",
    "tuple",
    "any",
    "all",
    "frozenset",
    "repr",
)

# No option changes how either tool measures.
OWN = f"bstore run --python {sys.executable} -m {MACHINE}"
ASV = f"HOME=$PWD asv run -E existing:{sys.executable} -m {MACHINE}"
OWN_RECORDED = f"{OWN} --commit main"
ASV_RECORDED = f"{ASV} --set-commit-hash $(git rev-parse main)"
OWN_PAIRED = f"bstore continuous --python {sys.executable} --base-dir . --head-dir . --format json"


def make_package_suite(folder: Path, package: str) -> None:
    lines = [IMPORTS[package]]
    for size in SIZES:
        lines += [f"class Size{size}:", "    def setup(self):"]
        lines += [f"        self.x = {DATA[package].format(size=size)}"]
        for number, operation in enumerate(OPERATIONS[package]):
            lines += [f"    def time_{number}(self):", "        x = self.x", f"        {operation}"]
    make_asv_project(folder, "operations", "\n".join(lines) + "\n")


def make_microsecond_suite(folder: Path) -> None:
    functions = (f"def time_{call}():\n    {call}(NUMBERS)\n" for call in MICROSECOND_CALLS)
    make_asv_project(folder, "small", MICROSECONDS + "".join(functions))
