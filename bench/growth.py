"""How the whole command's time and memory grow when one thing in a job grows tenfold."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

import scenes
from peers import CACHE, RAYLANE, usage_of
from report import Row, figure
from scenes import Json

FOLDER = CACHE / "growth"
BALL: Json = {"type": "sphere", "translate": [0, 1, 0]}
BASE: Json = {
    "image": {"width": 1280, "height": 720, "samples": 1},
    "camera": {"position": [4, 4, 6], "look_at": [0, 0.7, 0]},
    "objects": [{"type": "plane"}, BALL],
}


def around(count: int, radius: float, height: float) -> list[list[float]]:
    turns = [2 * math.pi * i / count for i in range(count)]
    return [[radius * math.cos(turn), height, radius * math.sin(turn)] for turn in turns]


def heap(count: int) -> list[Json]:
    return scenes.heap(Random(1), count)[0]


def picture(megapixels: int) -> Json:
    side = round(1024 * math.sqrt(megapixels))
    ramp = np.arange(side, dtype=np.uint8)
    Image.fromarray(ramp ^ ramp[:, None]).convert("RGB").save(FOLDER / "picture.png")
    return {"textures": {"it": {"file": "picture.png"}}}


def image(megapixels: int) -> Json:
    side = min(round(1024 * math.sqrt(megapixels)), 16_384)
    return {"image": {"width": side, "height": side, "samples": 1}}


def texture(megapixels: int) -> Json:
    painted = {"materials": {"it": {"texture": "it"}}, "objects": [BALL | {"material": "it"}]}
    return picture(megapixels) | painted


def materials(count: int) -> Json:
    paints = {str(i): {"color": [i / count, 0.5, 0.5]} for i in range(count)}
    parts = [part | {"material": str(i)} for i, part in enumerate(heap(count))]
    return {"materials": paints, "objects": parts}


def lights(count: int) -> Json:
    return {"lights": [{"type": "point", "position": place} for place in around(count, 3, 4)]}


def emitters(count: int) -> Json:
    balls = [{"type": "sphere", "radius": 3 / count, "translate": at} for at in around(count, 2, 1)]
    return {
        "image": {"width": 320, "height": 180, "samples": 16},
        "integrator": {"type": "path"},
        "materials": {"glow": {"emission": [9, 9, 9]}},
        "objects": [*BASE["objects"], *(ball | {"material": "glow"} for ball in balls)],
    }


def planes(count: int) -> Json:
    walls = [{"type": "plane", "normal": way, "offset": 9} for way in around(count, 1, 0.2)]
    return {"objects": [*BASE["objects"], *walls]}


def polygon(corners: int) -> Json:
    profile = {"type": "polygon", "points": [[x, z] for x, _, z in around(corners, 1.5, 0)]}
    return {"objects": [{"type": "extrude", "profile": profile}]}


def instances(count: int) -> Json:
    shape = {"type": "union", "blend": 0.2, "children": heap(20), "scale": 2 / math.sqrt(count)}
    places = [part["translate"] for part in heap(count)]
    placed = [{"type": "instance", "shape": "it", "translate": place} for place in places]
    return {"shapes": {"it": shape}, "objects": placed}


def blur(samples: int) -> Json:
    return {
        "image": {"width": 640, "height": 360, "samples": samples},
        "animation": {"shutter": 1},
        "objects": [BALL | {"translate": {"keys": [[-1, [-9, 1, 0]], [1, [9, 1, 0]]]}}],
    }


def script(balls: int) -> Json:
    places = ["vec3({}, {}, {})".format(*part["translate"]) for part in heap(balls)]
    lines = "".join(f"d = min(d, distance(p, {place}) - 0.2);\n" for place in places)
    source = f"float map(vec3 p) {{ float d = 1e9;\n{lines}return d; }}"
    return {"objects": [{"type": "glsl", "source": source}]}


# What grows, how large it is at first, the scene's keys at a size, and the output's extension.
JOBS: list[tuple[str, int, Callable[[int], Json], str]] = [
    ("Megapixels of a PNG", 26, image, "png"),
    ("Megapixels of an EXR", 26, image, "exr"),
    ("Megapixels of a texture", 6, texture, "png"),
    ("Megapixels of a sky", 3, lambda n: picture(n) | {"environment": {"texture": "it"}}, "png"),
    ("Separate objects", 100_000, lambda n: {"objects": heap(n)}, "png"),
    ("Primitives in one blend", 100_000, lambda n: scenes.blend(n, Random(1)), "png"),
    ("Instances", 10_000, instances, "png"),
    ("Materials", 3_000, materials, "png"),
    ("Point lights", 10, lights, "png"),
    ("Glowing objects", 100, emitters, "png"),
    ("Planes", 30, planes, "png"),
    ("Corners of a polygon", 100, polygon, "png"),
    ("Samples of motion blur", 25, blur, "png"),
    ("Balls in a GLSL function", 30, script, "png"),
]


def render(keys: Json, output: Path, threads: int) -> tuple[float, float]:
    scene = FOLDER / "scene.json"
    scene.write_text(json.dumps(BASE | keys))
    usage = usage_of(RAYLANE, "render", scene, "--threads", threads, "-o", output)
    return usage.seconds, usage.megabytes


def measure(threads: int) -> list[Row]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    rows = []
    for name, size, make, extension in JOBS:
        output = FOLDER / f"out.{extension}"
        small, large = (render(make(n), output, threads) for n in (size, 10 * size))
        rows.append(
            {
                "What grows": name,
                "From": f"{size:,}",
                "Seconds": f"{small[0]:.2f} → {large[0]:.2f}",
                "Peak memory, MB": f"{figure(small[1])} → {figure(large[1])}",
                "Growth of time": figure(large[0] / small[0], "×"),
            }
        )
    return rows
