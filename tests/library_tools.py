"""The table of libraries, and a machine that lacks some of them."""

import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parent.parent
ROWS = [line.split(maxsplit=5) for line in (ROOT / "packaging" / "libraries.txt").read_text().splitlines()]
LIBRARIES = [
    SimpleNamespace(module=re.sub(">=.*", "", row[0]), debian=row[1], rhel=row[2], conda=row[3], optional=len(row) > 4)
    for row in ROWS
    if row[0] != "#"
]
OPTIONAL = [library.module for library in LIBRARIES if library.optional]


def hiding(folder, modules):
    """Variables with which pkg-config finds everything but these."""
    places = subprocess.check_output(["pkg-config", "--variable=pc_path", "pkg-config"], text=True).strip().split(":")
    (folder / "pkgconfig").mkdir()
    for path in [path for place in reversed(places) for path in Path(place).glob("*.pc")]:
        if path.stem not in modules and path.exists():
            shutil.copy(path, folder / "pkgconfig")
    return {"PKG_CONFIG_LIBDIR": str(folder / "pkgconfig"), "PKG_CONFIG_PATH": ""}
