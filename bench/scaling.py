#!/usr/bin/env python3
"""Prints how the command's time and peak memory grow with ten times the particles, frames or pixels."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

RANDOM = np.random.default_rng(1)
SMALL = ["--size=320x180", "--samples=1", "--ao-rays=4"]


def cloud(count: int) -> Any:
    return RANDOM.random((count, 3)) * count ** (1 / 3) * 1.2


SCENES: dict[str, Callable[[int], Any]] = {
    "cloud": cloud,
    "one place": lambda count: np.zeros((count, 3)),
    "nearly one place": lambda count: RANDOM.random((count, 3)) * 1e-4,
    "line": lambda count: np.arange(count)[:, None] * [1, 1, 1],
    "sheet": lambda count: RANDOM.random((count, 3)) * [count**0.5, count**0.5, 0],
    "two far clumps": lambda count: cloud(count) + 1e6 * (np.arange(count)[:, None] % 2),
    "all scales": lambda count: RANDOM.normal(size=(count, 3)) * 10 ** RANDOM.uniform(-3, 6, (count, 1)),
    "nested shells": lambda count: np.column_stack([np.zeros((count, 3)), RANDOM.uniform(1, 2, count)]),
    "all overlapping": lambda count: np.column_stack([RANDOM.random((count, 3)), np.ones(count)]),
}


def cost_of(words: list[Any]) -> tuple[float, float]:
    """CPU seconds and MB."""
    # A child starts with its parent's peak, so GNU time stands between.
    result = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", *words], stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    user, system, kilobytes = map(float, result.stderr.splitlines()[-1].split())
    return user + system, kilobytes / 1024


def report(name: str, costs: list[tuple[float, float]]) -> None:
    (seconds, megabytes), (more_seconds, more_megabytes) = costs
    print(
        f"{name:18} {seconds:6.2f} s to {more_seconds:6.2f} s ({more_seconds / seconds:4.1f} times), "
        f"{megabytes:4.0f} MB to {more_megabytes:4.0f} MB ({more_megabytes / megabytes:4.1f} times)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "orbray")
    parser.add_argument("--particles", type=int, default=10**6, help="the smaller number")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, picture = Path(folder, "particles.npy"), Path(folder, "picture.png")

        def run(command: str, *flags: Any) -> tuple[float, float]:
            return cost_of([options.command, command, "--device=cpu", "--threads=1", "-o", picture, *flags])

        def run_scene(particles: Any, *flags: Any) -> tuple[float, float]:
            np.save(path, particles.astype(np.float32))
            return run("render", path, *["--radius=0.5"] * (particles.shape[1] == 3), *flags)

        for name, make in SCENES.items():
            report(name, [run_scene(make(options.particles * times), *SMALL) for times in (1, 10)])
        sizes = ["--size=1600x900", "--size=5060x2846"]
        report("pixels", [run_scene(cloud(10**4), size, *SMALL[1:]) for size in sizes])
        report("fractal's pixels", [run("fractal", size) for size in sizes])
        frame = "1000\n\n" + "".join(f"Cu {x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in 2.5 * cloud(1000))
        costs = []
        for frames in (100, 1000):
            path.write_text(frame * frames)
            costs.append(run("render", path, *SMALL, "-o", Path(folder, "frame%d.png")))
        report("frames", costs)


if __name__ == "__main__":
    main()
