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
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EYE_IN_SIDES = (1.7, 1.2, 1.45)


class Workload(NamedTuple):
    side: float
    hits: int


class Times(NamedTuple):
    build_ms: float
    frame_ms: float


def side_of_cloud(count: float) -> float:
    """The edge of the cube that `count` spheres of diameter 1 fill to 30%."""
    return math.pow(count * math.pi / 6 / 0.3, 1 / 3)


WORKLOADS = {
    "cloud-1e6": Workload(side_of_cloud(1e6), 585_333),
    "lattice-1e6": Workload(63 * math.sqrt(2), 593_266),
    "cluster-1e6": Workload(side_of_cloud(1e6), 1_347_908),
    "cloud-1e7": Workload(side_of_cloud(1e7), 591_020),
    "cluster-1e7": Workload(side_of_cloud(1e7), 1_661_333),
    "cloud-1e8": Workload(side_of_cloud(1e8), 593_606),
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
    linking = ["-L", libraries, f"-Wl,-rpath,{libraries}", "-lospray"]
    run("cc", "-O2", "-D_GNU_SOURCE", *includes, source, *linking, "-o", driver)


def time_ospray(name: str, driver: Path, options: argparse.Namespace) -> Times:
    spheres = driver.with_name("spheres.npy")
    run(options.orbray, "bench", name, "--save", spheres)
    workload = WORKLOADS[name]
    eye = [workload.side * share for share in EYE_IN_SIDES]
    result = json.loads(run(driver, spheres, *eye, workload.hits, options.threads, options.runs))
    return Times(result["build_ms"], result["frame_ms"])


def time_orbray(name: str, options: argparse.Namespace) -> Times:
    flags = ["--device", "cpu", "--threads", options.threads, "--runs", options.runs, "--json"]
    (result,) = json.loads(run(options.orbray, "bench", name, *flags))
    return Times(result["build_ms"], result["frame_ms"])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where OSPRay 3 is installed: the folder above its include/")
    parser.add_argument("names", nargs="*", metavar="name", help="workloads (default: all but cloud-1e8)")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: every core")
    parser.add_argument("--runs", type=int, default=5, help="timed runs, of which the median counts (default: 5)")
    parser.add_argument("--orbray", type=Path, default=ROOT / "build" / "orbray", help="default: build/orbray")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in WORKLOADS:
            parser.error(f"unknown workload '{name}': choose from {', '.join(WORKLOADS)}")
    if not options.orbray.is_file():
        parser.error(f"{options.orbray} is missing: run `make` first")
    options.names = options.names or [name for name in WORKLOADS if name != "cloud-1e8"]
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        driver = Path(folder) / "ospray_spheres"
        compile_driver(options.prefix.resolve(), driver)
        print("| workload | OSPRay build ms | orbray build ms | ratio | OSPRay frame ms | orbray frame ms | ratio |")
        print("|---" * 7 + "|")
        for name in options.names:
            pairs = zip(time_ospray(name, driver, options), time_orbray(name, options), strict=True)
            cells = [f"{theirs:.0f} | {ours:.0f} | {theirs / ours:.2f}" for theirs, ours in pairs]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
