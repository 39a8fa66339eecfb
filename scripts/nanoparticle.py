"""Writes the demo's data as XYZ: a polycrystalline gold particle, cut open, with palladium at its grain boundaries."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Lengths are in ångström.
RADIUS = 72.0
CELL = 4.078
SPACING = CELL / np.sqrt(2)
SEGREGATION_DEPTH = 2.8
GRAINS = 22
SEED = 4
# The one that faces the default camera.
OPEN_OCTANT = np.array([1, -1, 1])
FCC_BASIS = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])


def fcc_ball() -> Floats:
    reach = int(RADIUS / CELL) + 1
    cells = np.mgrid[-reach:reach, -reach:reach, -reach:reach].reshape(3, -1).T
    sites = (cells[:, None] + FCC_BASIS).reshape(-1, 3) * CELL
    ball: Floats = sites[np.linalg.norm(sites, axis=1) < RADIUS]
    return ball


def depth_in_grain(sites: Floats, centres: Floats, grain: int) -> Floats:
    """The distance from each site to the nearest face of the grain's Voronoi cell; negative outside it."""
    others = np.delete(centres, grain, axis=0)
    normals = others - centres[grain]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    offsets = ((others + centres[grain]) / 2 * normals).sum(axis=1)
    depth: Floats = (offsets - sites @ normals.T).min(axis=1)
    return depth


def atom_lines() -> list[str]:
    random = np.random.default_rng(SEED)
    centres = random.normal(size=(GRAINS, 3))
    centres *= 0.7 * RADIUS / np.linalg.norm(centres, axis=1, keepdims=True)
    centres[0] = 0
    ball = fcc_ball()
    lines = []
    for grain in range(GRAINS):
        rotation, _ = np.linalg.qr(random.normal(size=(3, 3)))
        sites = ball @ rotation
        depth = depth_in_grain(sites, centres, grain)
        kept = (depth > 0.35 * SPACING) & ~(sites * OPEN_OCTANT > 0).all(axis=1)
        for (x, y, z), at_boundary in zip(sites[kept], depth[kept] < SEGREGATION_DEPTH, strict=True):
            lines.append(f"{'Pd' if at_boundary else 'Au'} {x:.3f} {y:.3f} {z:.3f}\n")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    lines = atom_lines()
    output.write_text(f"{len(lines)}\nPolycrystalline AuPd nanoparticle\n{''.join(lines)}")


if __name__ == "__main__":
    main()
