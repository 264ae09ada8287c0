"""Starts 32 writers at once on a store that does not exist yet, while two readers publish it."""

import collections
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import bstore, run_bstore, verified_counts, write_history

Path("bstore.json").write_text('{"benchmarks": [{"program": ["instant-worker"]}]}')
write_history("shared", 3, 5, "shared")
commands = []
for writer in range(32):
    name = f"w{writer}"
    write_history(name, 3, 5, name)
    if writer % 4 == 0:
        bstore("import", name, "shared", "--store", f"{name}.db")
        commands.append(["merge", f"{name}.db"])
    elif writer % 4 == 1:
        commands.append(["import", name, "shared"])
    else:
        commands.append(["run", "--commit", "v1", "--rounds", "2", "--machine", name])

# Each writer has its own lock folder. Otherwise they would wait for each other to free the CPU.
writers = [
    subprocess.Popen(
        ["bstore", *words],
        env=os.environ | {"BSTORE_LOCK_DIR": f"w{number}"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    for number, words in enumerate(commands)
]


def publish(_reader):
    sites = 0
    while sites == 0 or any(writer.poll() is None for writer in writers):
        done = run_bstore("publish")
        assert done.returncode == 0 or (sites == 0 and "no store" in done.stderr), done.stderr
        sites += done.returncode == 0
        if any(writer.poll() for writer in writers):
            break
    return sites


with ThreadPoolExecutor() as readers:
    sites = sum(readers.map(publish, range(2)))
for writer in writers:
    messages = writer.communicate()[1]
    assert writer.returncode == 0, messages

results = json.loads(bstore("show", "--all", "--metric", "time", "--format", "json"))["results"]
expected = {f"w{writer}": 15 if writer % 4 < 2 else 1 for writer in range(32)} | {"shared": 15}
assert collections.Counter(result["machine"] for result in results) == expected
assert verified_counts(".bstore/results.db")[0] == 17 * 3 + 16
assert not list(Path(".bstore").glob("results.db-*"))
print(f"32 writers, while the site was published {sites} times")
