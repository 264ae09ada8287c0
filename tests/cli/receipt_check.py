"""Checks receipts against their schema, and against the digest that docs/formats.md specifies.

Usage: receipt_check.py FILE checks each line. With a folder as well, it writes there a copy of the
first line for each way of leaving out a field, adding one, or giving one another type.
"""

import hashlib
import json
import struct
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jsonschema

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/receipt.schema.json").read_text())
FREE_FORM = {"provenance", "details", "params", "defaults"}


def encode(*values):
    return b"".join(encode_value(value) for value in values)


def encode_value(value):
    if value is None:
        return b"n"
    if isinstance(value, bool):
        return b"t" if value else b"f"
    if isinstance(value, str):
        return b"s" + value.encode() + b"\0"
    if isinstance(value, list):
        return b"[" + encode(*value) + b"]"
    if isinstance(value, dict):
        return (
            b"{" + b"".join(encode(key, value[key]) for key in sorted(value, key=str.encode)) + b"}"
        )
    return b"d" + struct.pack("<d", value + 0.0)


def pick(source, keys):
    return [source[key] for key in keys.split()]


def encode_benchmark(benchmark):
    own = b"b" + encode(*pick(benchmark, "name version boundary cache reference"))
    for axis, values in sorted(benchmark["params"].items()):
        own += encode(
            axis in benchmark["size_axes"], axis, benchmark["defaults"].get(axis), *values
        )
    return own


def results_digest(run):
    def identity(result):
        defaults = run["benchmarks"][result["declaration"]]["defaults"]
        params = {axis: v for axis, v in result["params"].items() if defaults.get(axis) != v}
        text = json.dumps(params, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return result["benchmark"], text, result["metric"]

    whole, last = b"", None
    for result in sorted(run["results"], key=identity):
        declared = encode_benchmark(run["benchmarks"][result["declaration"]])
        whole += b"" if declared == last else declared
        last = declared
        whole += encode(
            identity(result)[1],
            *pick(result, "metric unit better role status reason qualification"),
        )
        summary = pick(
            result["summary"], "value low high rounds mean variance log_mean log_variance"
        )
        whole += encode(int(result["smoke"]), *summary, len(result["samples"]))
        whole += encode(*result["samples"], *result["round_sizes"], result["details"])
    return hashlib.sha256(whole).hexdigest()


def digest(receipt):
    if "note" in receipt:
        return hashlib.sha256(encode(receipt["note"])).hexdigest()
    run = receipt["run"]
    texts = pick(
        run, "id invocation purpose machine device environment commit diff source partner failure"
    )
    age = datetime.fromisoformat(run["started"]) - datetime.fromtimestamp(0, UTC)
    numbers = age // timedelta(microseconds=1), int(run["partial"])
    return hashlib.sha256(
        encode(*texts, results_digest(run), *numbers, run["provenance"])
    ).hexdigest()


def invalid_copies(value):
    """Yields each copy of a value in which one field is missing, unknown or of another type."""
    if isinstance(value, list) and value:
        yield from ([each, *value[1:]] for each in invalid_copies(value[0]))
    if isinstance(value, dict):
        yield {**value, "unknown": 1}
        for key, own in value.items():
            yield {other: each for other, each in value.items() if other != key}
            yield {**value, key: 1.5 if isinstance(own, str | list | dict | None) else "1"}
            if key not in FREE_FORM:
                yield from ({**value, key: each} for each in invalid_copies(own))


receipts = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
validator = jsonschema.Draft202012Validator(SCHEMA)
for receipt in receipts:
    validator.validate(receipt)
    assert digest(receipt) == receipt["sha256"], receipt
for number, bad in enumerate(invalid_copies(receipts[0]) if sys.argv[2:] else []):
    assert not validator.is_valid(bad), bad
    Path(sys.argv[2], f"{number}.jsonl").write_text(
        f"{json.dumps(receipts[-1])}\n{json.dumps(bad)}\n"
    )
