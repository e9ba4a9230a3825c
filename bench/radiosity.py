"""Holds the `path` integrator against the radiosity of POV-Ray, in a sunlit matte room."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO

from peers import CACHE, RAYLANE, ROOT, Floats, run
from report import Row

MOST_BLOCKS_DIFFER = 0.03
SIDE, BLOCK = 256, 32
EYE, SKY, TOWARD_SUN = [0.3, 1.2, 3.6], [0.3, 0.4, 0.6], [0.5, 1, 0.8]
WHITE, RED, GREEN = [0.7, 0.7, 0.7], [0.7, 0.1, 0.1], [0.1, 0.6, 0.1]
# Two corners and a colour. The room has neither a front nor the front half of its ceiling.
BOXES: list[tuple[list[float], list[float], list[float]]] = [
    ([-3, -0.1, -1.1], [3, 0, 3], WHITE),
    ([-1.1, 0, -1.1], [1.1, 2, -1], WHITE),
    ([-1.1, 2, -1.1], [1.1, 2.1, 0], WHITE),
    ([-1.1, 0, -1], [-1, 2, 1], RED),
    ([1, 0, -1], [1.1, 2, 1], GREEN),
    ([-0.7, 0, -0.6], [-0.1, 1.1, 0], WHITE),
]
BALL, RADIUS = [0.4, 0.4, 0.2], 0.4


def raylane_scene() -> dict[str, Any]:
    shapes: list[dict[str, Any]] = [
        {
            "type": "box",
            "size": np.subtract(high, low).tolist(),
            "translate": (np.add(high, low) / 2).tolist(),
            "material": str(color),
        }
        for low, high, color in BOXES
    ]
    shapes.append({"type": "sphere", "radius": RADIUS, "translate": BALL, "material": str(WHITE)})
    return {
        "image": {"width": SIDE, "height": SIDE, "samples": 16},
        "camera": {"position": EYE, "look_at": [0, 1, 0], "fov": 40},
        "integrator": {"type": "path"},
        "environment": {"color": SKY},
        "lights": [{"type": "directional", "direction": [-x for x in TOWARD_SUN]}],
        "materials": {str(color): {"color": color} for color in (WHITE, RED, GREEN)},
        "objects": shapes,
    }


def povray_scene() -> str:
    def vector(xyz: list[float]) -> str:
        return "<{}, {}, {}>".format(*xyz)

    def paint(color: list[float]) -> str:
        return f"pigment {{ rgb {vector(color)} }} finish {{ diffuse 1 ambient 0 }}"

    boxes = "\n".join(f"box {{ {vector(a)}, {vector(b)} {paint(color)} }}" for a, b, color in BOXES)
    return f"""#version 3.7;
        global_settings {{ assumed_gamma 1 radiosity {{
            count 400 recursion_limit 12 error_bound 0.4 nearest_count 10 adc_bailout 0.001
            minimum_reuse 0.003 maximum_reuse 0.05
            pretrace_start 0.08 pretrace_end 0.01 }} }}
        camera {{ location {vector(EYE)} right -x up y angle 40 look_at <0, 1, 0> }}
        background {{ rgb {vector(SKY)} }}
        light_source {{ 100 * {vector(TOWARD_SUN)} rgb 1 parallel point_at 0 }}
        sphere {{ {vector(BALL)}, {RADIUS} {paint(WHITE)} }}
        {boxes}"""


def blocks(file: Path) -> Floats:
    pixels = OpenImageIO.ImageBuf(str(file)).get_pixels(OpenImageIO.FLOAT)[:, :, :3]
    cut = pixels.reshape(SIDE // BLOCK, BLOCK, SIDE // BLOCK, BLOCK, 3)
    return np.asarray(cut.mean(axis=(1, 3)), np.float32)


def measure() -> list[Row]:
    run(ROOT / "dev", "install", "povray")
    (CACHE / "room.json").write_text(json.dumps(raylane_scene()))
    (CACHE / "room.pov").write_text(povray_scene())
    run(RAYLANE, "render", "room.json", "-o", "room.exr", cwd=CACHE)
    # One thread makes the radiosity repeatable.
    flags = f"+Iroom.pov +Oradiosity.exr +FE +W{SIDE} +H{SIDE} -D +WT1"
    subprocess.run(["povray", *flags.split()], cwd=CACHE, check=True, capture_output=True)
    ours, theirs = blocks(CACHE / "room.exr"), blocks(CACHE / "radiosity.exr")
    means = np.abs(ours.mean(axis=(0, 1)) / theirs.mean(axis=(0, 1)) - 1).max()
    errors = np.abs(ours / theirs - 1)
    if not errors.mean() <= MOST_BLOCKS_DIFFER:
        sys.exit(f"bench: POV-Ray's radiosity differs from raylane by {errors.mean():.1%}")
    shares = {"Whole picture": means, "Mean block": errors.mean(), "Worst block": errors.max()}
    return [{"Against": "POV-Ray"} | {name: f"{share:.1%}" for name, share in shares.items()}]
