"""The result of a render."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from raylane import _native

StrPath = str | os.PathLike[str]


class Layers(Mapping[str, NDArray[Any]]):
    """Arrays by layer name: height × width × channels, or height × width for one channel.

    They are the memory that the render wrote, so a change to them shows in a saved file.
    """

    def __init__(self, image: _native.Image) -> None:
        self._image = image
        self._arrays: dict[str, NDArray[Any]] = {name: image.array(name) for name in image.names()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<raylane.Layers {self._image.width}x{self._image.height}: {', '.join(self)}>"

    @property
    def samples(self) -> int:
        """The samples a pixel, which only a time limit makes fewer than the scene's."""
        return self._image.settings.samples

    def save(self, file: StrPath, layer: str | None = None) -> None:
        """Writes one layer, or else all of them, which only an .exr can hold."""
        (self._image if layer is None else self._image.only(layer)).save(file)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "color.png")
            self.save(file, "color")
            return file.read_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._arrays, self._image.settings.fields())


def _restore(arrays: dict[str, NDArray[Any]], fields: tuple[Any, ...]) -> Layers:
    height, width, _ = arrays["color"].shape
    kind = _native.PixelType[arrays["color"].dtype.name]
    settings = _native.ImageSettings(*fields)
    layers = Layers(_native.Image(width, height, list(arrays), kind, settings))
    for name, array in arrays.items():
        layers[name][...] = array
    return layers
