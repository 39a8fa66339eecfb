#!/usr/bin/env python3
"""Prints the time and peak memory that it takes to refuse inputs that pass a limit or claim more than they hold."""

import argparse
import gzip
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MB = 1 << 20
MOST_PARTICLES = 2_000_000_000
ATOM = "1\n\nC 0 0 0\n"
COUNTED = {
    "xyz": "{}\n\nC 0 0 0\n",
    "dump": "ITEM: NUMBER OF ATOMS\n{}\nITEM: ATOMS x y z\n0 0 0\n",
    "data": "Title\n{} atoms\n1 atom types\n0 1 xlo xhi\nAtoms # atomic\n1 1 0 0 0\n",
    "gro": "Title\n{}\n    1SOL     OW    1   0.100   0.200   0.300\n",
}
UNCOUNTED = {"pdb": "ATOM      1  CA  ALA A   1       1.000   2.000   3.000\n", "csv": "x,y,z\n1,2,3\n"}


class Refusal(NamedTuple):
    file: str
    content: str | bytes
    cause: str  # Words of the message, so that a refusal for another reason is not timed.
    flags: tuple[str, ...] = ()
    padded_size: int = 0


def particle_files() -> Iterator[Refusal]:
    for ending, text in COUNTED.items():
        claim, cause = text.format(MOST_PARTICLES), f"of the {MOST_PARTICLES} particles"
        yield Refusal(f"claim.{ending}", claim, cause)
        yield Refusal(f"claim.{ending}.gz", gzip.compress(claim.encode()), cause)
        yield Refusal(f"too-many.{ending}", text.format(MOST_PARTICLES + 1), f"limit of {MOST_PARTICLES}")
    for ending, text in (COUNTED | UNCOUNTED).items():
        yield Refusal(f"long-line.{ending}", text.format(2) + "7" * 200 * MB, "limit of 16 MB")
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1000000000, 3), }\n"
    yield Refusal("claim.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(36), "holds 3 of")
    blanks = gzip.compress(b" " * 4 * MB + b"\n") * 500
    yield Refusal("blanks.xyz.gz", gzip.compress(b"2\n\nC 0 0 0\n") + blanks, "500 times")
    yield Refusal("columns.csv", "x,y,z" + ",c" * 100_000 + "\n1,2,3\n", "limit of 100000", ("--format=csv",))


def scenes() -> Iterator[Refusal]:
    yield Refusal("large.json", '{"version": 1, "shapes": [' + " " * MB, "at most 2 GB", padded_size=2001 * 10**6)
    yield Refusal("nested.json", '{"version": 1, "shapes": ' + "[" * MB, "depth")
    lights = ",".join(['{"type": "ambient"}'] * 2_000_000)
    yield Refusal("lights.json", f'{{"version": 1, "lights": [{lights}]}}', "at most 65536 lights")


def settings() -> Iterator[Refusal]:
    yield Refusal("size.xyz", ATOM, "65500", ("--size=65501x65501",))
    yield Refusal(
        "replicate.xyz", '1\nLattice="1 0 0 0 1 0 0 0 1"\nC 0 0 0\n', "limit", ("--replicate=2000,2000,2000",)
    )
    yield Refusal("select.xyz", ATOM, "nest", ("--select=" + "(" * 10_000 + "x > 0" + ")" * 10_000,))


def locations() -> Iterator[Refusal]:
    view = "Re: -0.75\nIm: 0.1\n"
    yield Refusal("large.kfr", view + "Zoom: 1" + "0" * 200 * MB, "at most 16 MiB")
    yield Refusal("zoom.kfr", view + "Zoom: 1e1000001\n", "1e1000000")
    yield Refusal("keys.kfr", view + "".join(f"Key{i}: 0\n" for i in range(65_537)), "at most 65536 keys")
    yield Refusal("colours.kfr", view + "Zoom: 1\nColors: " + "0," * 3 * MB, "at most 3072")
    yield Refusal("brackets.toml", "location.real = " + "[" * MB, "nest")
    yield Refusal("entries.par", "One { type=mandel }\n" * 65_537, "at most 65536 entries")
    yield Refusal("corners.par", f"Deep {{ type=mandel corners=0/0.{'3' * MB}/0/1 }}", "at most 100000 characters")


def cost_of(refusal: Refusal, words: list[Path | str]) -> tuple[float, float]:
    """Seconds and MB."""
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, refusal.file).open("wb") as file:
            file.write(refusal.content.encode() if isinstance(refusal.content, str) else refusal.content)
            file.truncate(refusal.padded_size or None)
        # A child starts with its parent's peak, so GNU time stands between.
        timed = ["/usr/bin/time", "-f", "%e %M", *words, refusal.file, "--device=cpu", *refusal.flags]
        result = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode == 0 or refusal.cause not in result.stderr:
        sys.exit(f"{refusal.file} was not refused with '{refusal.cause}': {result.stderr}")
    seconds, kilobytes = map(float, result.stderr.splitlines()[-1].split())
    return seconds, kilobytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "orbray")
    command = parser.parse_args().command.resolve()
    costs = []
    for verb, refusals in ("render", particle_files), ("render", scenes), ("render", settings), ("fractal", locations):
        for refusal in refusals():
            seconds, megabytes = cost_of(refusal, [command, verb])
            print(f"{refusal.file:16} {seconds:5.2f} s {megabytes:4.0f} MB", flush=True)
            costs.append((seconds, megabytes))
    seconds, megabytes = map(max, zip(*costs, strict=True))
    print(f"{len(costs)} refusals took at most {seconds:.2f} s and {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
