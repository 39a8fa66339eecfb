"""Describes an array of NumPy, CuPy, PyTorch or the like to the library, without copying it where that can be."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._library import NUMBER_TYPES, TEXT_TYPE, ArgumentError, ArrayDesc


@dataclass(eq=False)
class Array:
    desc: ArrayDesc
    owner: object  # Keeps the data alive.


def is_on_gpu(values: Any) -> bool:
    return hasattr(values, "__cuda_array_interface__")


def as_array(values: Any) -> Any:
    """Leaves what is on a GPU there, and makes a NumPy array of anything else."""
    if hasattr(values, "detach"):
        values = values.detach()
        if values.is_floating_point() and values.element_size() < 4:
            values = values.float()
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.ma.filled(values.astype(float), np.nan)
    return values if is_on_gpu(values) else np.asarray(values)


def is_text(array: Any) -> bool:
    if is_on_gpu(array):
        return False
    return array.dtype.kind in "SUT" or (array.dtype == object and array.size > 0 and isinstance(array.flat[0], str))


def as_bytes(array: Any) -> Any:
    texts = array.astype(object) if array.dtype.kind == "T" else array
    try:
        return texts.astype("S", copy=False)
    except UnicodeEncodeError:
        return np.char.encode(texts.astype(str), "utf-8")


def readable(name: str, array: Any) -> Any:
    """Converts what the library has no type for."""
    if is_on_gpu(array):
        return array.astype("f4") if array.__cuda_array_interface__["typestr"][1:] == "f2" else array
    if is_text(array):
        return as_bytes(array)
    are_objects = array.dtype == object and array.size > 0 and not hasattr(array.flat[0], "__float__")
    if are_objects or array.dtype.kind not in "biufO":
        kind = type(array.flat[0]).__name__ if are_objects else array.dtype
        raise ArgumentError(f"'{name}' takes real numbers or text, not {kind}")
    if array.dtype.str[1:] not in (*NUMBER_TYPES, "b1"):
        return array.astype("f4" if array.dtype == np.float16 else "f8")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def describe(name: str, values: Any) -> Array:
    array = readable(name, as_array(values))
    on_gpu = is_on_gpu(array)
    interface = array.__cuda_array_interface__ if on_gpu else array.__array_interface__
    shape, strides, kind = interface["shape"], interface.get("strides") or (), interface["typestr"][1:]
    if len(shape) not in ((1,) if kind[0] == "S" else (1, 2)) or 0 in shape[1:]:
        raise ArgumentError(f"'{name}' needs a row for each particle, but its shape is {tuple(shape)}")
    # To the library, a stride of 0 means that there are no gaps.
    if any(stride == 0 and length > 1 for stride, length in zip(strides, shape, strict=False)) and 0 not in shape:
        return describe(name, array + 0 if on_gpu else array.copy())
    row_stride, column_stride = (*strides, 0, 0)[:2]
    desc = ArrayDesc(
        data=interface["data"][0], rows=shape[0], row_stride=row_stride, column_stride=column_stride, memory=on_gpu
    )
    if kind[0] == "S":
        desc.type, desc.columns = TEXT_TYPE, int(kind[1:])
    elif kind in (*NUMBER_TYPES, "b1"):
        desc.type, desc.columns = NUMBER_TYPES.index(kind.replace("b", "u")), (*shape, 1)[1]
    else:
        raise ArgumentError(f"'{name}' takes real numbers, not {kind}")
    return Array(desc, array)
