"""A picture in the library's memory."""

import tempfile
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import NUMBER_TYPES, lib, text_of
from ._settings import FilePath, encode


class Pixels:
    """Owns an orbray_image. NumPy's views of it keep it alive."""

    def __init__(self, pointer: Any) -> None:
        self.pointer = pointer
        weakref.finalize(self, lib.orbray_image_destroy, pointer).atexit = False
        image = pointer.contents
        self.__array_interface__ = {
            "version": 3,
            "data": (image.pixels, False),
            "shape": (image.height, image.width, image.channels)[: 2 + (image.channels > 1)],
            "typestr": np.dtype(NUMBER_TYPES[image.type]).str,
        }


class Image:
    """A picture. `numpy.asarray` gives its pixels, as rows of RGB or RGBA from the top, without a copy."""

    raw: dict[str, NDArray[Any]]
    """The arrays that `raw=` asked for, by name."""
    samples: int
    """The passes that it has had."""
    complete: bool
    """False if `time_limit` cut it short."""
    device: str
    """The one that drew it, such as "cuda:0"."""

    def __init__(self, pixels: Pixels, raw: dict[str, NDArray[Any]]) -> None:
        image = pixels.pointer.contents
        self._pixels = pixels
        self.__array_interface__ = pixels.__array_interface__
        self.raw = raw
        self.samples = image.samples
        self.complete = bool(image.complete)
        self.device = text_of(image.device)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._pixels, dtype) if copy else np.asarray(self._pixels, dtype)

    def __len__(self) -> int:
        return len(np.asarray(self))

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def save(self, path: FilePath) -> None:
        """Writes a PNG, JPEG or PPM, by the suffix, or an EXR if it was drawn with `bit_depth=32`."""
        lib.orbray_image_save(self._pixels.pointer, encode(path))

    def __repr__(self) -> str:
        array = np.asarray(self)
        return f"<orbray.Image {array.shape[1]}x{array.shape[0]} {'RGBA'[: array.shape[2]]} {array.dtype}>"

    def _repr_png_(self) -> bytes | None:
        if np.asarray(self).dtype.kind == "f":
            return None
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "picture.png"))
            return path.read_bytes()
