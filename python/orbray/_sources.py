"""The arrays that positions, ASE's atoms or MDAnalysis's atom groups stand for. Neither package is imported."""

from typing import Any

import numpy as np

from ._arrays import as_array

MDANALYSIS_COLUMNS = {
    "elements": "element",
    "types": "type",
    "names": "name",
    "resnames": "resname",
    "resids": "resid",
    "ids": "id",
    "chainIDs": "chain",
    "segids": "segment",
    "masses": "mass",
    "charges": "charge",
    "tempfactors": "bfactor",
    "occupancies": "occupancy",
}


def from_positions(positions: Any) -> dict[str, Any]:
    """A fourth column holds the radii, as in a .npy file."""
    array = as_array(positions)
    if len(array.shape) == 1 and array.shape[0] in (0, 3):
        array = array.reshape(-1, 3)
    if len(array.shape) == 2 and array.shape[1] == 4:
        return {"position": array[:, :3], "radius": array[:, 3]}
    return {"position": array}


def from_ase(atoms: Any) -> dict[str, Any]:
    names = {"positions": "position", "numbers": "element"}
    columns = {name: array for name, array in atoms.arrays.items() if array.ndim == 1 or array.dtype.kind in "biuf"}
    arrays = {names.get(name, name): array for name, array in columns.items() if array.ndim <= 2}
    if "momenta" in arrays:
        arrays["velocity"] = atoms.get_velocities()
    return {**arrays, "cell": np.vstack([atoms.cell[:], np.ravel(atoms.get_celldisp())]), "periodic": atoms.pbc}


def motion_of_group(group: Any) -> dict[str, Any]:
    """What changes from one frame to the next."""
    step = group.universe.trajectory.ts
    arrays = {"position": group.positions}
    if step.has_velocities:
        arrays["velocity"] = group.velocities
    if step.has_forces:
        arrays["force"] = group.forces
    if step.dimensions is not None:
        arrays["cell"] = step.triclinic_dimensions
    return arrays


def topology_of_group(group: Any) -> dict[str, Any]:
    values = {name: getattr(group, attribute, None) for attribute, name in MDANALYSIS_COLUMNS.items()}
    arrays = {name: array for name, array in values.items() if array is not None}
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
    """That of a universe, a residue, a segment or a group of them; None for anything else."""
    return source.atoms if hasattr(source, "universe") else None


def arrays_of(source: Any) -> dict[str, Any]:
    """Of an atom group, only those that change from one frame to the next."""
    if (group := atom_group_of(source)) is not None:
        return motion_of_group(group)
    return from_ase(source) if hasattr(source, "get_celldisp") else from_positions(source)
