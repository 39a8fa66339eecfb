"""The arrays that positions, ASE's atoms or MDAnalysis's atom groups stand for. Neither package is imported."""

from typing import Any

import numpy as np

from ._arrays import as_array
from ._library import ArgumentError

# MDAnalysis's attributes, with the names of their columns. Texts are too slow to read for every frame.
TEXTS = {
    "elements": "element",
    "types": "type",
    "names": "name",
    "resnames": "resname",
    "chainIDs": "chain",
    "segids": "segment",
}
NUMBERS = {
    "resids": "resid",
    "ids": "id",
    "masses": "mass",
    "charges": "charge",
    "tempfactors": "bfactor",
    "occupancies": "occupancy",
}
# ASE's arrays of these names mean something else, or may.
RESERVED = ("position", "element", "bonds", "cell", "periodic", "color")
MOST_COLUMNS, LONGEST_NAME = 16, 47


def from_positions(positions: Any) -> dict[str, Any]:
    """A fourth column holds the radii, as in a .npy file."""
    if isinstance(positions, list) and positions and hasattr(positions[0], "positions"):
        raise ArgumentError("a picture shows one frame: take one from the list, or give each to Renderer.update")
    array = as_array(positions)
    if len(array.shape) == 1 and array.shape[0] in (0, 3):
        array = array.reshape(-1, 3)
    if len(array.shape) == 2 and array.shape[1] == 4:
        return {"position": array[:, :3], "radius": array[:, 3]}
    return {"position": array}


def is_column(name: str, array: Any) -> bool:
    if name in RESERVED or len(name.encode()) > LONGEST_NAME:
        return False
    if array.ndim == 1:
        return array.dtype.kind in ("biuf" if name == "radius" else "biufSU")
    return array.ndim == 2 and array.dtype.kind in "biuf" and 0 < array.shape[1] <= MOST_COLUMNS


def from_ase(atoms: Any) -> dict[str, Any]:
    names = {"positions": "position", "numbers": "element"}
    arrays = {names.get(name, name): array for name, array in atoms.arrays.items() if is_column(name, array)}
    if "momenta" in arrays:
        arrays["velocity"] = atoms.get_velocities()
    return {**arrays, "cell": np.vstack([atoms.cell[:], np.ravel(atoms.get_celldisp())]), "periodic": atoms.pbc}


def attributes_of(group: Any, names: dict[str, str]) -> dict[str, Any]:
    values = {name: getattr(group, attribute, None) for attribute, name in names.items()}
    return {name: array for name, array in values.items() if array is not None}


def motion_of_group(group: Any) -> dict[str, Any]:
    """What changes from one frame to the next."""
    step = group.universe.trajectory.ts
    arrays = {"position": group.positions, **attributes_of(group, NUMBERS)}
    if step.has_velocities:
        arrays["velocity"] = group.velocities
    if step.has_forces:
        arrays["force"] = group.forces
    if step.dimensions is not None:
        arrays["cell"] = step.triclinic_dimensions
    return arrays


def topology_of_group(group: Any) -> dict[str, Any]:
    arrays = attributes_of(group, TEXTS)
    if "element" in arrays and not any(arrays["element"]):
        del arrays["element"]
    pairs: Any = getattr(group.universe, "bonds", ())
    # A PDB file lists only its ligands' bonds.
    if 2 * len(pairs) >= len(group.universe.atoms):
        rows = np.full(len(group.universe.atoms), -1)
        rows[group.ix] = np.arange(len(group))
        ends = rows[pairs.indices]
        arrays["bonds"] = ends[(ends >= 0).all(axis=1)]
    return arrays


def atom_group_of(source: Any) -> Any:
    """That of a universe, an atom, a residue, a segment or a group of them; None for anything else."""
    if not hasattr(source, "universe"):
        return None
    return source.atoms if hasattr(source, "atoms") else source.universe.atoms[[source.ix]]


def arrays_of(source: Any) -> dict[str, Any]:
    """Of an atom group, only those that change from one frame to the next."""
    if (group := atom_group_of(source)) is not None:
        return motion_of_group(group)
    return from_ase(source) if hasattr(source, "get_celldisp") else from_positions(source)
