"""Arrays as textures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raylane import _native

Pictures = dict[str, NDArray[Any]]


def copy_pictures(textures: Mapping[str, ArrayLike] | None) -> Pictures:
    """Packed copies, which a scene keeps so that it can be pickled."""
    return {name: _copy(name, np.asarray(pixels)) for name, pixels in (textures or {}).items()}


def _copy(name: str, pixels: NDArray[Any]) -> NDArray[Any]:
    if pixels.ndim not in (2, 3):
        raise _native.Error(
            f"the texture {name!r}: expected height × width × channels, found {pixels.shape}"
        )
    dtype = np.float32 if pixels.dtype.kind in "fb" else pixels.dtype.type
    if dtype not in (np.uint8, np.uint16, np.float32):
        # Nothing says which of its values is white.
        raise TypeError(
            f"the texture {name!r}: expected uint8, uint16 or floats, found {pixels.dtype}"
        )
    return np.array(np.atleast_3d(pixels), dtype, order="C")


def to_native(pictures: Pictures) -> dict[str, _native.Texture]:
    return {name: _native.Texture(pixels) for name, pixels in pictures.items()}


def lift_arrays(document: Mapping[str, Any]) -> tuple[Mapping[str, Any], dict[str, ArrayLike]]:
    """Takes out of `textures` each array that is an entry, or an entry's `pixels`."""
    if not isinstance(document.get("textures"), Mapping):
        return document, {}
    entries, arrays = {}, {}
    for name, given in document["textures"].items():
        entry = {"pixels": given} if hasattr(given, "__array_interface__") else given
        if isinstance(entry, Mapping) and "pixels" in entry:
            entry = dict(entry)
            arrays[name] = entry.pop("pixels")
        entries[name] = entry
    return {**document, "textures": entries}, arrays
