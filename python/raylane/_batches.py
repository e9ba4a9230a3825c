"""Brings a query's arguments to the packed float32 that the library reads."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raylane import _native

Floats = NDArray[np.float32]
Shape = tuple[int, ...]


def _floats(name: str, values: ArrayLike) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name}: expected real numbers, found {array.dtype}")
    return array.astype(np.float32, copy=False)


def _vectors(name: str, values: ArrayLike) -> Floats:
    array = _floats(name, values)
    if array.shape[-1:] != (3,):
        raise _native.Error(f"{name}: expected the shape (..., 3), found {array.shape}")
    return array


def _packed(array: Floats, shape: Shape) -> Floats:
    """Copies only if it must."""
    whole = array if array.shape == shape else np.broadcast_to(array, shape)
    packed: Floats = np.require(whole, requirements=["C", "A"])
    return packed


def pack_points(points: ArrayLike) -> Floats:
    array = _vectors("points", points)
    return _packed(array, array.shape)


def pack_rays(
    origins: ArrayLike, directions: ArrayLike, t_min: ArrayLike | None, t_max: ArrayLike | None
) -> tuple[_native.Rays, Shape]:
    """The rays, and the shape that the arguments broadcast to."""
    starts, ways = _vectors("origins", origins), _vectors("directions", directions)
    given = {"t_min": t_min, "t_max": t_max}
    limits = {name: _floats(name, t) for name, t in given.items() if t is not None}
    try:
        shape = np.broadcast_shapes(
            starts.shape[:-1], ways.shape[:-1], *(t.shape for t in limits.values())
        )
    except ValueError:
        arrays = {"origins": starts, "directions": ways} | limits
        found = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise _native.Error(f"the shapes do not broadcast: {found}") from None
    near, far = (_packed(limits[name], shape) if name in limits else None for name in given)
    return _native.Rays(_packed(starts, (*shape, 3)), _packed(ways, (*shape, 3)), near, far), shape
