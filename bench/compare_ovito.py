#!/usr/bin/env python3
"""Times one job, from a LAMMPS dump to a PNG, in the Python modules of OVITO and orbray, and measures each one's noise.

Both must be installed. Imports are not timed. The noise is the RMS difference, in levels of 255, from the same
renderer's picture with many samples, over the middle of the view.
"""

import argparse
import importlib
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orbray
from compare_ospray import EYE_IN_SIDES, SIDES
from PIL import Image

WIDTH, HEIGHT, FOV = 1920, 1080, 40
CROP = 8
# The same in both, since noise grows with brightness.
COLOR = (0.25, 0.53, 0.85)

Job = Callable[[Path, int], None]


def fov_of(crop: int) -> float:
    return 2 * math.atan(math.tan(math.radians(FOV) / 2) / crop)


def draw_with_orbray(dump: Path, eye: list[float], samples: int | None, path: Path, crop: int) -> None:
    view = {"eye": eye, "look_at": (0, 0, 0), "up": (0, 1, 0), "fov": math.degrees(fov_of(crop))}
    size = (WIDTH // crop, HEIGHT // crop)
    orbray.render(dump, output=path, size=size, radius=0.5, color=COLOR, samples=samples, device="cpu", **view)


def draw_with_ovito(dump: Path, eye: list[float], renderer: Any, path: Path, crop: int) -> None:
    pipeline = importlib.import_module("ovito.io").import_file(str(dump))
    data = pipeline.source.data
    data.cell.vis.enabled = False
    data.particles.vis.radius = 0.5
    for kind in data.particles.particle_types.types:
        data.particles_.particle_types_.type_by_id_(kind.id).color = COLOR
    pipeline.add_to_scene()
    viewport = importlib.import_module("ovito.vis").Viewport
    view = viewport(type=viewport.Type.Perspective, camera_pos=eye, camera_dir=[-each for each in eye])
    view.camera_up, view.fov = (0, 1, 0), fov_of(crop)
    view.render_image(filename=str(path), size=(WIDTH // crop, HEIGHT // crop), renderer=renderer)
    pipeline.remove_from_scene()


def ovito_renderer(name: str, samples: int) -> Any:
    vis = importlib.import_module("ovito.vis")
    if name == "tachyon":
        # Two occlusion rays for each sample, as in orbray. Tachyon counts the samples beyond the first.
        return vis.TachyonRenderer(
            antialiasing=samples > 1, antialiasing_samples=max(samples - 1, 1), ambient_occlusion_samples=2
        )
    if name == "halcyon":
        return vis.HalcyonRenderer(samples_per_pixel=samples, max_bounces=1)
    return vis.OSPRayRenderer(
        samples_per_pixel=samples,
        refinement_iterations=1,
        max_scattering_events=1,
        denoising_enabled=name == "denoised",
    )


def pixels_of(job: Job, path: Path) -> Any:
    job(path, CROP)
    return np.asarray(Image.open(path).convert("RGB"), float)


def seconds_of(job: Job, path: Path) -> float:
    start = time.perf_counter()
    job(path, 1)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renderers", nargs="+", metavar="NAME:SAMPLES", help="of tachyon, ospray, denoised or halcyon")
    parser.add_argument("--command", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "orbray")
    parser.add_argument("--workload", default="cloud-1e6", choices=["cloud-1e6", "lattice-1e6", "cloud-1e7"])
    parser.add_argument("--runs", type=int, default=3, help="0 measures only the noise")
    parser.add_argument("--keep", type=Path, help="a folder for the pictures")
    options = parser.parse_args()
    eye = [SIDES[options.workload] * share for share in EYE_IN_SIDES]
    with tempfile.TemporaryDirectory() as folder:
        dump, pictures = Path(folder, "atoms.dump"), options.keep or Path(folder)
        subprocess.run([options.command, "bench", options.workload, "--save", dump], check=True)
        own = partial(draw_with_orbray, dump, eye, None)
        converged = {"orbray": pixels_of(partial(draw_with_orbray, dump, eye, 1024), pictures / "crop.png")}
        print(f"orbray: noise {np.std(pixels_of(own, pictures / 'crop.png') - converged['orbray']):.2f}", flush=True)
        for choice in options.renderers:
            name, _, samples = choice.partition(":")
            family = "ospray" if name == "denoised" else name
            if family not in converged:
                many = partial(draw_with_ovito, dump, eye, ovito_renderer(family, 500))
                converged[family] = pixels_of(many, pictures / "crop.png")
            peer = partial(draw_with_ovito, dump, eye, ovito_renderer(name, int(samples)))
            report = f"{choice}: noise {np.std(pixels_of(peer, pictures / 'crop.png') - converged[family]):.2f}"
            paths = pictures / f"{name}-{samples}.png", pictures / "orbray.png"
            if turns := [(seconds_of(peer, paths[0]), seconds_of(own, paths[1])) for _ in range(options.runs)]:
                theirs, ours = map(statistics.median, zip(*turns, strict=True))
                report += f", {theirs:.2f} s against orbray's {ours:.2f} s, {theirs / ours:.1f} times"
            print(report, flush=True)


if __name__ == "__main__":
    main()
