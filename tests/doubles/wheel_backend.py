"""A build backend for pip that needs no other package. It packs the one module `toy.py`.

The file `needs` may list dependencies. Each build adds a line to the file that BUILDS names.
"""

import os
import zipfile
from pathlib import Path

INFO = "toy_dist-1.0.dist-info"


def metadata():
    needs = Path("needs").read_text().split() if Path("needs").exists() else []
    lines = ["Metadata-Version: 2.1", "Name: toy-dist", "Version: 1.0"]
    return "\n".join(lines + [f"Requires-Dist: {each}" for each in needs]) + "\n"


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    source = Path("toy.py").read_text()
    compile(source, "toy.py", "exec")
    seen = {name: os.environ.get(name) for name in ("FOR_BUILD", "FOR_RUN")}
    with Path(os.environ["BUILDS"]).open("a") as log:
        print(source.splitlines()[0], file=log)
    name = "toy_dist-1.0-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        wheel.writestr("toy.py", f"{source}\nBUILT_WITH = {seen}\n")
        wheel.writestr(f"{INFO}/METADATA", metadata())
        wheel.writestr(
            f"{INFO}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{INFO}/RECORD", "")
    return name


def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    folder = Path(metadata_directory, INFO)
    folder.mkdir()
    (folder / "METADATA").write_text(metadata())
    return INFO
