"""Renders signed distance fields on the CPU, and answers queries of rays and points."""

from raylane._layers import Layers
from raylane._native import Cancelled, Error, default_threads, simd_targets
from raylane._native import version as _version
from raylane._scene import Camera, Hits, LongRender, Scene, load, parse, schema

__version__ = _version()
__all__ = [
    "Camera",
    "Cancelled",
    "Error",
    "Hits",
    "Layers",
    "LongRender",
    "Scene",
    "default_threads",
    "load",
    "parse",
    "schema",
    "simd_targets",
]

# Tracebacks and pickles then use the public names.
Error.__module__ = Cancelled.__module__ = __name__
