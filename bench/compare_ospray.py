#!/usr/bin/env python3
"""Runs OSPRay and `orbray bench` in turn on the sphere workloads, and prints how many times faster orbray is."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EYE_IN_SIDES = (1.7, 1.2, 1.45)
HIT_TOLERANCE = 20
MEAN_TOLERANCE = 0.001

Figures = dict[str, float]


def side_of_cloud(count: float) -> float:
    """The edge of the cube that `count` spheres of diameter 1 fill to 30%."""
    return math.pow(count * math.pi / 6 / 0.3, 1 / 3)


SIDES = {
    "cloud-1e6": side_of_cloud(1e6),
    "lattice-1e6": 63 * math.sqrt(2),
    "cluster-1e6": side_of_cloud(1e6),
    "cloud-1e7": side_of_cloud(1e7),
    "cluster-1e7": side_of_cloud(1e7),
    "cloud-1e8": side_of_cloud(1e8),
    "paths-1e6": side_of_cloud(1e6),
}


def run(*command: object) -> str:
    result = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed with status {result.returncode}")
    return result.stdout


def compile_driver(prefix: Path, driver: Path) -> None:
    libraries = next((path.parent for path in prefix.glob("lib*/**/libospray.so")), None)
    if libraries is None:
        sys.exit(f"{prefix} holds no libospray.so")
    source = ROOT / "bench" / "ospray_spheres.c"
    includes = ["-I", ROOT / "src", "-isystem", prefix / "include"]
    linking = ["-L", libraries, f"-Wl,-rpath,{libraries}", "-lospray", "-lm"]
    run("cc", "-O2", "-D_GNU_SOURCE", *includes, source, *linking, "-o", driver)


def time_ospray(name: str, driver: Path, options: argparse.Namespace) -> Figures:
    spheres = driver.with_name("spheres.npy")
    run(options.command, "bench", name.replace("paths", "cloud"), "--save", spheres)
    eye = [SIDES[name] * share for share in EYE_IN_SIDES]
    mode = "paths" if name.startswith("paths") else "ao"
    return dict(json.loads(run(driver, spheres, *eye, mode, options.threads, options.runs)))


def time_orbray(name: str, options: argparse.Namespace) -> Figures:
    flags = ["--device", "cpu", "--threads", options.threads, "--runs", options.runs, "--json"]
    return dict(json.loads(run(options.command, "bench", name, *flags))[0])


def compare(name: str, theirs: Figures, ours: Figures) -> None:
    key, tolerance = ("mean", MEAN_TOLERANCE) if "mean" in ours else ("hits", HIT_TOLERANCE)
    if abs(theirs[key] - ours[key]) > tolerance:
        sys.exit(f"{name}: the pictures differ: {key} {theirs[key]} from OSPRay, and {ours[key]} from orbray")
    for key in ("build_ms", "frame_ms", "noise"):
        if key in ours:
            print(f"| {name} | {key} | {theirs[key]:g} | {ours[key]:g} | {theirs[key] / ours[key]:.2f} |", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where OSPRay 3 is installed: the folder above its include/")
    parser.add_argument("names", nargs="*", metavar="name", help="workloads (default: all but cloud-1e8)")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: every core")
    parser.add_argument("--runs", type=int, default=5, help="timed runs, of which the median counts (default: 5)")
    parser.add_argument("--command", type=Path, default=ROOT / "build" / "orbray", help="default: build/orbray")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in SIDES:
            parser.error(f"unknown workload '{name}': choose from {', '.join(SIDES)}")
    if not options.command.is_file():
        parser.error(f"{options.command} is missing: run `make` first")
    options.names = options.names or [name for name in SIDES if name != "cloud-1e8"]
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        driver = Path(folder) / "ospray_spheres"
        compile_driver(options.prefix.resolve(), driver)
        print("| workload | figure | OSPRay | orbray | ratio |\n" + "|---" * 5 + "|")
        for name in options.names:
            compare(name, time_ospray(name, driver, options), time_orbray(name, options))


if __name__ == "__main__":
    main()
