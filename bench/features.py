"""What each shape, texture, light and lens costs, as a ratio to a frame that lacks only it."""

import json
import re
from pathlib import Path

import scenes
from peers import CACHE, RAYLANE, ROOT, run
from report import Row, figure, table
from scenes import Json

# The shapes are those of the manual's pictures.
SHAPES = ROOT / "docs/pictures/shapes.json"
SUN = {"type": "directional", "direction": [0.45, -1, -0.7]}
BULB = {"type": "point", "position": [-3, 6, 5], "intensity": 60}
PATTERNS = {kind: {"pattern": kind} for kind in ("checker", "grid", "noise")}


def painted(**material: object) -> Json:
    """Gives every surface of `shapes` this material."""
    textures = PATTERNS | {"tiles": {"file": scenes.TEXTURE}}
    return {"/textures": textures, "/materials": dict.fromkeys(scenes.PAINTS, material)}


FEATURES: dict[str, Json] = {
    "tri-planar picture": painted(texture="tiles"),
    "polar picture": painted(texture="tiles", mapping="polar"),
    "spherical picture": painted(texture="tiles", mapping="spherical"),
    "normal map": painted(normal_texture="tiles"),
    "bump map": painted(bump_texture="tiles"),
    **{f"{kind} pattern": painted(texture=kind) for kind in PATTERNS},
    "emission": painted(emission=[0.1, 0.1, 0.1]),
    "mirrors": painted(metalness=1, roughness=0),
    "plastic": painted(roughness=0.3),
    "glass": painted(transmission=1),
    "point light": {"/lights": [BULB]},
    "spot light": {"/lights": [BULB | {"type": "spot", "look_at": [0, 0, 0], "angle": 90}]},
    "soft shadow": {"/lights": [SUN | {"size": 5}]},
    "ambient occlusion": {"/integrator/ambient_occlusion": True},
    "gradient sky": {"/environment": {"zenith": [0.1, 0.2, 0.5], "horizon": [0.5, 0.5, 0.5]}},
    "environment map": painted() | {"/environment": {"texture": "tiles"}},
    "orthographic": {"/camera/projection": "orthographic"},
    "depth of field": {"/camera/aperture": 0.2},
    "equirectangular": {"/camera/projection": "equirectangular"},
    "exposure": {"/image/exposure": 1},
}


def milliseconds(scene: Path, changes: Json, threads: int, *flags: object) -> float:
    sets = [f"--set={pointer}={json.dumps(value)}" for pointer, value in changes.items()]
    command = ["bench", scene, "--json", "--no-compare", "--threads", threads, *flags, *sets]
    return float(json.loads(run(RAYLANE, *command))["frame_ms"])


def in_columns(noun: str, ratios: dict[str, float], columns: int = 3) -> str:
    cells = [(name, figure(ratio, "×")) for name, ratio in ratios.items()]
    height = -(-len(cells) // columns)
    cells += [("", "")] * (height * columns - len(cells))
    rows = [" | ".join(" | ".join(cell) for cell in cells[row::height]) for row in range(height)]
    head = [" | ".join([f"{noun} | Time"] * columns), " | ".join(["--- | --:"] * columns)]
    return "\n".join(f"| {line} |" for line in head + rows)


def shapes(threads: int) -> str:
    names = re.findall(r"pictures/shapes/(\w+)", (ROOT / "docs/shapes.md").read_text())
    flags = ["--size", "720x720", "--samples", 1, "--repeats", 5]
    times = {
        name: milliseconds(SHAPES, {"/parameters/shape": name}, threads, *flags) for name in names
    }
    return in_columns("Shape", {name: time / times["sphere"] for name, time in times.items()})


def shading(scene: Path, threads: int) -> str:
    flags = ["--size", "960x540", "--samples", 4, "--repeats", 3, "--set=/integrator={}"]
    flags.append("--set=/integrator/rays=4")
    plain = milliseconds(scene, {}, threads, *flags)
    times = {name: milliseconds(scene, sets, threads, *flags) for name, sets in FEATURES.items()}
    return in_columns("Feature", {name: time / plain for name, time in times.items()})


def filtering(scene: Path, threads: int) -> Row:
    times = {
        name: milliseconds(scene, {"/textures/tiles/filter": name}, threads)
        for name in ("bilinear", "auto")
    }
    ratio = figure(times["auto"] / times["bilinear"], "×")
    cells = {f"`{name}`, ms": figure(time) for name, time in times.items()}
    return {"Scene": scene.stem} | cells | {"Ratio": ratio}


def measure(threads: int, seed: int) -> str:
    files = {
        name: scenes.write(name, CACHE / "scenes", seed)
        for name in ("planes", "textured", "shapes")
    }
    filters = table([filtering(files[name], threads) for name in ("planes", "textured")])
    return "\n\n".join([shapes(threads), shading(files["shapes"], threads), filters])
