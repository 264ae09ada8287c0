"""Prints what a pyproject.toml needs for its build, a requirement on each line.

Usage: python bstore_build_requires.py FILE
"""

import importlib
import sys
from pathlib import Path

# pip has a reader of TOML for the Pythons that lack one.
toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "pip._vendor.tomli")
document = toml.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
for requirement in document.get("build-system", {}).get("requires", []):
    print(requirement)
