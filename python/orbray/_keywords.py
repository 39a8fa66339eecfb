"""Some keywords take an array as well as a setting. This tells which was given."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._arrays import Array, as_array, describe, is_on_gpu, is_text
from ._library import ArgumentError

COLUMNS = {"radius": "radius", "radius_by": "radius", "types": "type", "elements": "element"}
MAY_BE_ARRAYS = (*COLUMNS, "color", "color_by", "select", "cell", "bonds", "opacity", "material")


@dataclass
class Meaning:
    arrays: dict[str, Array] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


def of_arrays(arrays: Mapping[str, Any], **settings: Any) -> Meaning:
    return Meaning({name: describe(name, values) for name, values in arrays.items()}, settings)


def of_color_names(names: Any) -> Meaning:
    distinct, indices = np.unique(names.astype(str), return_inverse=True)
    if all(len(name) == 7 and name[0] == "#" for name in distinct):
        table = np.frombuffer(bytes.fromhex("".join(distinct).replace("#", "")), np.uint8).reshape(-1, 3)
        return of_arrays({"color": table[indices]})
    return of_arrays({"color": names}, color_by="color", color={name: name for name in distinct})


def of_levels(levels: Any) -> Meaning:
    """Whole numbers may be fractions too, if none is above 1. Floats that are far above go to 255."""
    if not is_on_gpu(levels) and levels.dtype != np.uint8 and levels.size > 0:
        greatest, are_floats = levels[:, :3].max(), levels.dtype.kind == "f"
        if greatest > 2 if are_floats else greatest <= 1:
            levels = levels / (255 if are_floats else 1)
    return of_arrays({"color": levels})


def of_color(value: Any, array: Any, count: int) -> Meaning:
    shape = tuple(array.shape)
    if is_text(array):
        return of_color_names(array)
    is_typed_out = isinstance(value, tuple | list) and len(shape) == 1
    if shape in ((3,), (4,), (1, 3), (1, 4)) and (shape[0] != count or is_typed_out):
        return Meaning(settings={"color": array.reshape(-1)[:3]})
    return of_levels(array) if len(shape) == 2 else of_arrays({"value": array}, color_by="value")


def of_cell(array: Any) -> Meaning:
    edges = np.array(array.tolist())
    if edges.shape == (6,):
        (alpha, beta, gamma), sine = np.cos(np.radians(edges[3:])), np.sin(np.radians(edges[5]))
        y = (alpha - beta * gamma) / sine
        edges = edges[:3, None] * [[1, 0, 0], [gamma, sine, 0], [beta, y, np.sqrt(1 - beta**2 - y**2)]]
    return of_arrays({"cell": np.diag(edges) if edges.shape == (3,) else edges}, cell=True)


def of_bonds(array: Any) -> Meaning:
    if not array.shape:
        return Meaning(settings={"style": "ball-and-stick"} if array else {})
    return of_arrays({"bonds": array}, bonds="file") if array.shape[0] else Meaning()


def of_array(keyword: str, value: Any, array: Any, count: int) -> Meaning:
    if keyword == "color":
        return of_color(value, array, count)
    if keyword == "color_by":
        return of_arrays({"value": array}, color_by="value")
    if keyword == "select":
        return of_arrays({"selected": array}, select="selected != 0")
    if keyword == "cell":
        return of_cell(array)
    if keyword not in COLUMNS:
        raise ArgumentError(f"{keyword} takes one value, or a dictionary of them by type, but no array")
    return of_arrays({COLUMNS[keyword]: array})


def meaning_of(keyword: str, value: Any, count: int) -> Meaning:
    """`count` is the number of particles, or -1 if they come from a file."""
    if keyword == "columns" and value is not None:
        if not isinstance(value, Mapping):
            raise ArgumentError("columns takes a dictionary of arrays, by their names")
        return of_arrays(value)
    if keyword == "elements" and isinstance(value, str | int):
        value = np.full(max(count, 0), value)
    if keyword not in MAY_BE_ARRAYS or value is None or isinstance(value, str | Mapping | os.PathLike):
        return Meaning(settings={keyword: value})
    array = as_array(value)
    if keyword == "bonds":
        return of_bonds(array)
    if not array.shape or (keyword == "types" and is_text(array) and array.shape[0] != count):
        return Meaning(settings={keyword: value})
    return of_array(keyword, value, array, count)


def gives_colors(meaning: Meaning) -> bool:
    """Colours by type go with any other."""
    color = meaning.settings.get("color")
    is_one_color = color is not None and not isinstance(color, Mapping) and "=" not in str(color)
    return is_one_color or "color" in meaning.arrays or meaning.settings.get("color_by") is not None


def implied_coloring(source: list[Meaning], keywords: Mapping[str, Meaning]) -> Meaning:
    """Types that are given to atoms colour them, though the atoms' own elements would come first."""
    given = {name for each in keywords.values() for name in each.arrays}
    has_types = "types" in keywords and "type" in keywords["types"].arrays
    has_elements = any(name in each.arrays for each in source for name in ("element", "resname"))
    is_implied = has_types and has_elements and "element" not in given and not any(map(gives_colors, keywords.values()))
    return Meaning(settings={"color_by": "type"} if is_implied else {})


def overlay(earlier: Mapping[str, Meaning], later: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """A keyword replaces the same one, and another that gave the colours if it gives them too."""
    recolors = any(map(gives_colors, later.values()))
    meanings = {key: each for key, each in earlier.items() if not (recolors and gives_colors(each))} | dict(later)
    names = [name for meaning in meanings.values() for name in meaning.arrays]
    for name in names:
        if names.count(name) > 1:
            raise ArgumentError(f"two keywords give the array '{name}'")
    return meanings
