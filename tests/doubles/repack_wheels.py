"""Usage: repack_wheels.py FOLDER DISTRIBUTION...

Makes a wheel of each installed distribution, so that pip can install it without an index.
"""

import importlib.metadata
import sys
import zipfile
from pathlib import Path

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name in sys.argv[2:]:
    distribution = importlib.metadata.distribution(name)
    stem = f"{distribution.name.replace('-', '_')}-{distribution.version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for file in distribution.files:
            is_source = file.parts[0] != ".." and file.suffix != ".pyc"
            if is_source and file.name != "direct_url.json" and file.locate().exists():
                wheel.write(file.locate(), file)
