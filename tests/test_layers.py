"""Includes point one way, as docs/architecture.md says."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_includes_point_down():
    line = re.search(r"Includes point one way: (.*)\.", (ROOT / "docs" / "architecture.md").read_text())[1]
    depths = {folder: depth for depth, layer in enumerate(line.split(" → ")) for folder in layer.split(", ")}
    assert set(depths) == {folder.name for folder in (ROOT / "src").iterdir()}
    upward = []
    for path in (ROOT / "src").rglob("*.[ch]"):
        own = path.relative_to(ROOT / "src").parts[0]
        for folder in re.findall(r'#include "(\w+)/', path.read_text()):
            if folder != own and depths[folder] <= depths[own]:
                upward.append(f"{path.relative_to(ROOT)} includes {folder}/")
    assert upward == []
