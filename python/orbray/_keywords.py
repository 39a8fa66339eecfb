"""Some keywords take an array as well as a setting. This tells which was given."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._arrays import Array, as_array, describe, is_on_gpu, is_text
from ._library import ArgumentError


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
    """As in a setting, they go to 255 unless none is above 1."""
    if not is_on_gpu(levels) and levels.dtype != np.uint8 and levels.size > 0:
        are_fractions = not levels[:, :3].max() > 1
        if are_fractions != (levels.dtype.kind == "f"):
            levels = levels / (1 if are_fractions else 255)
    return of_arrays({"color": levels})


def of_color(value: Any, array: Any, count: int) -> Meaning:
    shape = tuple(array.shape)
    if is_text(array):
        return of_color_names(array)
    if shape in ((3,), (4,), (1, 3), (1, 4)) and (shape[0] != count or (isinstance(value, tuple) and len(shape) == 1)):
        return Meaning(settings={"color": array.reshape(-1)[:3]})
    return of_levels(array) if len(shape) == 2 else of_arrays({"value": array}, color_by="value")


def of_cell(array: Any) -> Meaning:
    edges = np.array(array.tolist())
    return of_arrays({"cell": np.diag(edges) if edges.shape == (3,) else edges}, cell=True)


def meaning_of(keyword: str, value: Any, count: int) -> Meaning:
    """`count` is the number of particles, or -1 if they come from a file."""
    if keyword == "columns" and value is not None:
        if not isinstance(value, Mapping):
            raise ArgumentError("columns takes a dictionary of arrays, by their names")
        return of_arrays(value)
    may_be_array = keyword in ("radius", "color", "color_by", "types", "elements", "cell", "bonds")
    if not may_be_array or value is None or isinstance(value, str | Mapping | os.PathLike):
        return Meaning(settings={keyword: value})
    array = as_array(value)
    if not array.shape or (keyword == "types" and is_text(array) and array.shape[0] != count):
        return Meaning(settings={keyword: value})
    if keyword == "color":
        return of_color(value, array, count)
    if keyword == "cell":
        return of_cell(array)
    if keyword == "color_by":
        return of_arrays({"value": array}, color_by="value")
    if keyword == "bonds":
        return of_arrays({"bonds": array}, bonds="file")
    return of_arrays({keyword if keyword == "radius" else keyword[:-1]: array})
