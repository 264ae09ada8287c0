"""Usage: properties.py COUNT SEED

Makes COUNT sets of random results, and checks that units convert as their definitions say, that
export and import lose nothing, and that the order of merges makes no difference.
"""

import csv
import json
import math
import random
import sys
from fractions import Fraction
from pathlib import Path

from common import bstore

TIMES = {
    "ps": "1e-12",
    "ns": "1e-9",
    "us": "1e-6",
    "µs": "1e-6",
    "ms": "1e-3",
    "s": 1,
    "min": 60,
    "h": 3600,
}
SIZES = {"B": 1} | {f"{prefix}B": 1000**power for power, prefix in enumerate("kMGT", 1)}
SIZES |= {f"{prefix}iB": 1024**power for power, prefix in enumerate("KMGT", 1)}
LETTERS = "ab/\\\"'<>&%$,;{}[]=\t\nµ日😀\x1b\u2028"


def word():
    return "w" + "".join(rng.choices(LETTERS, k=rng.randrange(6))) + "x"


def unit():
    """Returns a random unit as it is written, as it is stored, and the factor between the two."""
    time, size = rng.choice(list(TIMES)), rng.choice(list(SIZES))
    seconds = Fraction(TIMES[time])
    return rng.choice(
        [
            (time, "seconds", seconds),
            (size, "bytes", SIZES[size]),
            (f"{size}/{time}", "bytes/s", SIZES[size] / seconds),
            (f"frames/{time}", "frames/s", 1 / seconds),
            (f"{time}/op", "seconds/op", seconds),
            ("Mb", "Mb", 1),
        ]
    )


def number():
    return rng.choice([0, 1, -1, 1]) * rng.uniform(1, 10) * 10.0 ** rng.randint(-200, 200)


def view(store):
    results = json.loads(bstore("show", "--all", "--samples", "--format", "json", "--store", store))
    return results, bstore("show", "--format", "json", "--store", store)


def make_store(store, benchmarks):
    expected = {}
    with Path("table.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["commit", "date", "machine", "benchmark", "param:k", "metric", "unit", "value"]
        )
        for cell in range(rng.randint(2, 12)):
            key = (f"c{rng.randrange(3)}", "m", benchmarks[cell % 2], f"{word()}{cell}", word())
            written, stored, factor = unit()
            values = [number() for _ in range(rng.randint(1, 4))]
            date = f"2024-01-0{rng.randint(1, 3)}"
            table.writerows([key[0], date, *key[1:], written, repr(value)] for value in values)
            expected[key] = stored, [float(Fraction(value) * factor) for value in values]
    bstore("import", "table.csv", "--store", store)

    for result in view(store)[0]["results"]:
        key = (
            result["commit"],
            result["machine"],
            result["benchmark"],
            result["params"]["k"],
            result["metric"],
        )
        stored, values = expected.pop(key)
        assert result["unit"] == stored
        for got, wanted in zip(result["samples"], values, strict=True):
            assert math.isclose(got, wanted, rel_tol=1e-15), (key, got, wanted)
    assert not expected

    notes = [
        ["rename", benchmarks[0], word()],
        ["rename", "machine", "m", word()],
        ["rm", "--machine", "m"],
    ]
    if rng.random() < 0.6:
        bstore(*rng.choice(notes), "--store", store)


count, rng = int(sys.argv[1]), random.Random(sys.argv[2])
for trial in range(count):
    benchmarks = [word() + "1", word() + "2"]
    parts = [f"{trial}-{part}.db" for part in range(3)]
    for part in parts:
        make_store(part, benchmarks)

    one, other, again = (f"{trial}-{name}.db" for name in ("one", "other", "again"))
    bstore("merge", *parts, "--store", one)
    bstore("merge", *rng.sample(parts * 2, 6), "--store", other)
    receipts = bstore("export", "--store", one)
    assert bstore("export", "--store", other) == receipts
    assert view(other) == view(one)

    lines = receipts.split("\n")
    Path("receipts.jsonl").write_text("\n".join(rng.sample(lines, len(lines))))
    bstore("import", "receipts.jsonl", "--store", again)
    assert bstore("export", "--store", again) == receipts
    assert view(again) == view(one)
print(f"{count} sets of random results")
