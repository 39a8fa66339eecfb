#!/usr/bin/env python3
"""Times a frame of the cloud from C and from Python in turn. The package must be installed, or on PYTHONPATH."""

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import orbray

WARM_UP = 3


def from_c(path: Path, updates: bool, settings: dict[str, Any], options: argparse.Namespace) -> tuple[list[float], int]:
    words = [str(word) for pair in settings.items() for word in pair]
    command = [options.build / "frame_cost", path, str(options.frames + WARM_UP), str(int(updates)), *words]
    *times, total = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    return [float(each) for each in times[WARM_UP:]], int(total)


def from_python(positions: Any, updates: bool, settings: dict[str, Any], frames: int) -> tuple[list[float], int]:
    times = []
    with orbray.Renderer(positions, **settings) as renderer:
        for _ in range(frames + WARM_UP):
            start = time.perf_counter()
            pixels = None
            if updates:
                renderer.update(positions)
            pixels = np.asarray(renderer.render())
            times.append((time.perf_counter() - start) * 1e3)
    return times[WARM_UP:], int(np.sum(np.asarray(pixels), dtype=np.int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build")
    parser.add_argument("--workload", default="cloud-1e6")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--frames", type=int, default=10, help="in each turn")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--torch", action="store_true", help="also time positions that are on the GPU")
    options = parser.parse_args()
    settings = {"device": options.device, "samples": options.samples, "radius": 0.5}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cloud.npy")
        subprocess.run([options.build / "orbray", "bench", options.workload, "--save", path], check=True)
        positions = np.ascontiguousarray(np.load(path)[:, :3], np.float32)
        positions.tofile(path)
        for updates in (False, True):
            c_times, python_times = [], []
            for _ in range(options.turns):
                times, c_total = from_c(path, updates, settings, options)
                c_times += times
                times, total = from_python(positions, updates, settings, options.frames)
                python_times += times
                if total != c_total:
                    sys.exit("C and Python drew different pictures")
            c, python = statistics.median(c_times), statistics.median(python_times)
            kind = "new positions" if updates else "kept scene"
            print(f"{kind}: C {c:.2f} ms, Python {python:.2f} ms, {python / c - 1:+.1%}", flush=True)
    if options.torch:
        on_gpu = importlib.import_module("torch").from_numpy(positions).cuda()
        times, total = from_python(on_gpu, True, settings, options.frames)
        if total != c_total:
            sys.exit("the GPU's array gave another picture")
        print(f"new positions on the GPU: Python {statistics.median(times):.2f} ms")


if __name__ == "__main__":
    main()
