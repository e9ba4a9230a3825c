"""Scenes: making, changing, rendering and querying them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from raylane import _native
from raylane._batches import Floats, pack_points, pack_rays
from raylane._layers import Layers, StrPath
from raylane._textures import Pictures, copy_pictures, lift_arrays, to_native

Progress = Callable[[float], object]
Textures = Mapping[str, ArrayLike]

_PIXEL_TYPES = {np.dtype(kind.name): kind for kind in _native.PixelType}


class Hits(NamedTuple):
    """Each ray's nearest hit. On a miss the distance is infinite and the rest is 0."""

    distance: Floats
    normal: Floats
    id: NDArray[np.uint32]


class Camera(NamedTuple):
    """A pinhole camera in OpenCV's convention."""

    intrinsics: NDArray[np.float64]
    camera_to_world: NDArray[np.float64]
    world_to_camera: NDArray[np.float64]


class LongRender(NamedTuple):
    """How a long render ends and is kept safe. Times are in seconds, and 0 means none."""

    time_limit: float = 0
    checkpoint: StrPath | None = None
    preview: StrPath | None = None
    checkpoint_interval: float = 60
    preview_interval: float = 10
    resume: bool = False
    notify: Callable[[str], object] | None = None


class Scene:
    """A validated scene at one moment. It never changes, so many threads may use it at once."""

    _scene: _native.Scene
    # The library does not give these two back, and pickling needs them.
    _folder: Path
    _pictures: Pictures

    def __init__(
        self, document: Mapping[str, Any], folder: StrPath = ".", textures: Textures | None = None
    ) -> None:
        """`document` has the keys of a scene file, and its paths are relative to `folder`."""
        if not isinstance(document, Mapping):
            raise TypeError(
                f"expected a dict, found {type(document).__name__}; "
                "raylane.load reads a file, and raylane.parse reads text"
            )
        document, arrays = lift_arrays(document)
        self._read(_native.Value.of(document), folder, {**arrays, **(textures or {})})

    def _read(self, document: _native.Value, folder: StrPath, textures: Textures | None) -> None:
        self._folder, self._pictures = Path(folder).absolute(), copy_pictures(textures)
        self._scene = _native.Scene.read(document, self._folder, to_native(self._pictures))

    def _changed(self, scene: _native.Scene, added: Pictures | None = None) -> "Scene":
        return _wrap(scene, self._folder, self._pictures | (added or {}))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._scene.document.json(), self._folder, self._pictures, self.time)

    def __repr__(self) -> str:
        return f"<raylane.Scene {self.width}x{self.height} at {self.time:g} s>"

    @property
    def document(self) -> dict[str, Any]:
        """A copy of the scene as it was given, with its changes and without its pictures."""
        document: dict[str, Any] = json.loads(self._scene.document.json())
        return document

    @property
    def width(self) -> int:
        return self._scene.width

    @property
    def height(self) -> int:
        return self._scene.height

    @property
    def samples(self) -> int:
        return self._scene.samples

    @property
    def time(self) -> float:
        return self._scene.time

    @property
    def frames(self) -> int:
        return self._scene.frames

    @property
    def fps(self) -> float:
        return self._scene.fps

    @property
    def camera(self) -> Camera:
        return Camera(*map(np.array, self._scene.camera()))

    def to_glsl(self) -> str:
        """The scene as a Shadertoy-style shader."""
        return self._scene.to_glsl()

    def with_changes(self, changes: Mapping[str, object]) -> "Scene":
        """A scene with these values at these JSON pointers. None removes a value."""
        return self._changed(self._scene.with_changes(_native.Value.of(changes)))

    def with_parameters(self, /, **values: object) -> "Scene":
        """A scene with new values for some of its `parameters`."""
        return self._changed(self._scene.with_parameters(_native.Value.of(values)))

    def with_textures(self, textures: Textures) -> "Scene":
        """A scene with these arrays as the textures of their names."""
        pictures = copy_pictures(textures)
        return self._changed(self._scene.with_textures(to_native(pictures)), pictures)

    def at(self, seconds: float) -> "Scene":
        """The scene at another time."""
        return self._changed(self._scene.at(seconds))

    def at_frame(self, frame: int) -> "Scene":
        return self.at(frame / self.fps)

    def prepare(self, threads: int = 0) -> None:
        """Builds the acceleration now, which the first render would otherwise do."""
        self._scene.prepare(threads)

    def render(
        self,
        aovs: Iterable[str] = (),
        *,
        dtype: DTypeLike = np.float32,
        crop: Sequence[int] | None = None,
        threads: int = 0,
        simd: str = "auto",
        progress: Progress | None = None,
        long: LongRender | None = None,
    ) -> Layers:
        """Renders the colour, and the layers named in `aovs`, as float32 or uint8.

        `crop` is (x, y, width, height). `progress` is given the finished share; if it returns
        False, the render raises Cancelled.
        """
        names = dict.fromkeys(["color", *([aovs] if isinstance(aovs, str) else aovs)])
        kind = _PIXEL_TYPES.get(np.dtype(dtype))
        if kind is None:
            raise TypeError(f"dtype: expected float32 or uint8, found {np.dtype(dtype)}")
        image = _native.render(self._scene, list(names), kind, crop, threads, simd, progress, long)
        if progress is not None:
            progress(1.0)
        return Layers(image)

    def render_into(
        self,
        out: NDArray[Any] | Mapping[str, NDArray[Any]],
        *,
        crop: Sequence[int] | None = None,
        threads: int = 0,
        simd: str = "auto",
        progress: Progress | None = None,
        long: LongRender | None = None,
    ) -> int:
        """Fills an array with the colour, or arrays by layer name: float32 or uint8, any stride.

        Returns the samples a pixel, which only a time limit makes fewer than the scene's.
        """
        arrays = dict(out) if isinstance(out, Mapping) else {"color": out}
        samples = _native.render_into(self._scene, arrays, crop, threads, simd, progress, long)
        if progress is not None:
            progress(1.0)
        return samples

    def intersect(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        *,
        threads: int = 0,
        simd: str = "auto",
    ) -> Hits:
        """The nearest hits of the rays origin + t·direction. The arguments broadcast."""
        rays, shape = pack_rays(origins, directions, t_min, t_max)
        distances, normals = np.empty(shape, np.float32), np.empty((*shape, 3), np.float32)
        ids = np.empty(shape, np.uint32)
        _native.intersect(self._scene, rays, distances, normals, ids, threads, simd)
        return Hits(distances, normals, ids)

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        *,
        threads: int = 0,
        simd: str = "auto",
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything."""
        rays, shape = pack_rays(origins, directions, t_min, t_max)
        blocked = np.empty(shape, np.uint8)
        _native.occluded(self._scene, rays, blocked, threads, simd)
        return blocked.view(np.bool_)

    def distance(self, points: ArrayLike, *, threads: int = 0, simd: str = "auto") -> Floats:
        """The signed field: exact for one primitive, and a bound after operators."""
        packed = pack_points(points)
        distances = np.empty(packed.shape[:-1], np.float32)
        _native.distance(self._scene, packed, distances, None, threads, simd)
        return distances

    def distance_and_gradient(
        self, points: ArrayLike, *, threads: int = 0, simd: str = "auto"
    ) -> tuple[Floats, Floats]:
        packed = pack_points(points)
        distances, gradients = np.empty(packed.shape[:-1], np.float32), np.empty_like(packed)
        _native.distance(self._scene, packed, distances, gradients, threads, simd)
        return distances, gradients


def load(
    file: StrPath, changes: Mapping[str, object] | None = None, textures: Textures | None = None
) -> Scene:
    """Reads a scene file. `changes` are as for Scene.with_changes."""
    path, pictures = Path(file).absolute(), copy_pictures(textures)
    scene = _native.Scene.load(path, _native.Value.of(changes or {}), to_native(pictures))
    return _wrap(scene, path.parent, pictures)


def parse(text: str, folder: StrPath = ".", textures: Textures | None = None) -> Scene:
    """Reads the text of a scene file, whose paths are relative to `folder`."""
    scene = Scene.__new__(Scene)
    scene._read(_native.Value.parse(text), folder, textures)
    return scene


def schema() -> dict[str, Any]:
    """The JSON Schema of scene files."""
    document: dict[str, Any] = json.loads(_native.scene_schema())
    return document


def _wrap(native: _native.Scene, folder: Path, pictures: Pictures) -> Scene:
    scene = Scene.__new__(Scene)
    scene._scene, scene._folder, scene._pictures = native, folder, pictures
    return scene


def _restore(text: str, folder: Path, pictures: Pictures, seconds: float) -> Scene:
    scene = parse(text, folder, pictures)
    return scene.at(seconds) if seconds else scene
