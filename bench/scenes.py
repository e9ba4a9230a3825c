"""Writes the benchmark scenes to a folder. The same seed gives the same scenes."""

import argparse
import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image, ImageDraw

Json = dict[str, Any]
Maker = Callable[[Random], Json]

TEXTURE = "tiles.png"
FLOOR = {"type": "plane", "normal": [0, 1, 0], "material": "floor"}
PAINTS = {
    "floor": {"color": [0.5, 0.52, 0.55]},
    "brick": {"color": [0.7, 0.3, 0.2]},
    "leaf": {"color": [0.25, 0.55, 0.3]},
    "sea": {"color": [0.2, 0.4, 0.7]},
    "straw": {"color": [0.8, 0.68, 0.4]},
}


def draw_texture(rng: Random) -> Image.Image:
    """Coloured tiles, each with an arrow that shows any turn or mirroring."""
    image = Image.new("RGB", (512, 512), (235, 230, 220))
    pen = ImageDraw.Draw(image)
    arrow = [(40, 104), (40, 24), (100, 56), (56, 56), (56, 104)]
    for x in range(0, 512, 128):
        for y in range(0, 512, 128):
            color = (rng.randint(40, 220), rng.randint(40, 220), rng.randint(40, 220))
            pen.rectangle((x + 4, y + 4, x + 123, y + 123), color)
            pen.polygon([(x + across, y + down) for across, down in arrow], "white")
    return image


def stage(objects: list[Any], distance: float, height: float, **textured: Json) -> Json:
    """The objects in sunlight, seen from `distance` away and looking at a point `height` up."""
    scene = {
        "version": 1,
        "image": {"width": 1920, "height": 1080, "samples": 1},
        "camera": {
            "position": [0.6 * distance, height + 0.45 * distance, 0.66 * distance],
            "look_at": [0, height, 0],
            "fov": 35,
        },
        "environment": {"color": [0.24, 0.29, 0.36]},
        "lights": [{"type": "directional", "direction": [0.45, -1, -0.7], "color": [1, 0.95, 0.8]}],
        "materials": PAINTS | {name: m | {"texture": "tiles"} for name, m in textured.items()},
        "objects": objects,
    }
    if textured:
        scene["textures"] = {"tiles": {"file": TEXTURE, "filter": "bilinear"}}
    return scene


def within(rng: Random, *reaches: float) -> list[float]:
    return [round(rng.uniform(-reach, reach), 4) for reach in reaches]


def part(rng: Random, size: float, place: list[float]) -> Json:
    """A turned primitive of any kind, whose radius is about `size`."""
    r = round(size * rng.uniform(0.7, 1.2), 5)
    kinds: list[Json] = [
        {"type": "sphere", "radius": r},
        {"type": "box", "size": [1.6 * r, 1.3 * r, 1.8 * r], "round": r / 8},
        {"type": "cylinder", "radius": 0.7 * r, "height": 2 * r},
        {"type": "torus", "major_radius": 0.8 * r, "minor_radius": 0.3 * r},
        {"type": "capsule", "from": [0, -0.8 * r, 0], "to": [0, 0.8 * r, 0], "radius": r / 2},
    ]
    return rng.choice(kinds) | {"rotate": within(rng, 90, 90, 90), "translate": place}


def group(kind: str, blend: float, children: list[Any], **keys: object) -> Json:
    return {"type": kind, "blend": blend, "children": children, **keys}


def planes(rng: Random) -> Json:
    wall = {"type": "plane", "normal": [0, 0, 1], "offset": rng.uniform(4, 5), "material": "tiled"}
    return stage([FLOOR | {"material": "tiled"}, wall], 8.5, 1, tiled={"scale": 0.2})


def textured(rng: Random) -> Json:
    crate = {"type": "box", "size": [2, 2, 2], "round": 0.25, "rotate": within(rng, 0, 30, 0)}
    globe = {"type": "sphere", "radius": 1, "rotate": within(rng, 30, 30, 30)}
    objects = [
        FLOOR,
        crate | {"translate": [-1.3, 1, 0.6], "material": "crate"},
        globe | {"translate": [1.3, 1, -0.6], "material": "globe"},
    ]
    return stage(objects, 6.5, 0.9, crate={"scale": 0.5}, globe={"mapping": "polar"})


def shapes(rng: Random) -> Json:
    """25 objects of two primitives each."""
    objects: list[Json] = [FLOOR]
    for i in range(25):
        kind = ("union", "difference", "intersection")[i % 3]
        cube = {"type": "box", "size": [1.1, 1.1, 1.1], "round": 0.05}
        first = part(rng, 0.45, [0, 0, 0]) if kind == "union" else cube
        second = part(rng, 0.7 if kind == "intersection" else 0.45, within(rng, 0.2, 0.3, 0.2))
        place = [1.9 * (i % 5 - 2), 0.6, 1.9 * (i // 5 - 2)]
        blend, paint = rng.choice([0, 0.1, 0.2]), rng.choice(list(PAINTS)[1:])
        objects.append(group(kind, blend, [first, second], translate=place, material=paint))
    return stage(objects, 13.5, 0)


def lattice(rng: Random) -> Json:
    """A ball cut from 12 x 12 x 12 hollow cubes."""
    cube = {"type": "box", "size": [0.3, 0.3, 0.3], "round": 0.02}
    cell = group("difference", 0, [cube, {"type": "sphere", "radius": 0.185}])
    grid = {"type": "repeat", "spacing": [0.36] * 3, "count": [12] * 3, "child": cell}
    both = [{"type": "sphere", "radius": 2}, grid | {"rotate": within(rng, 10, 10, 0)}]
    ball = group("intersection", 0, both, translate=[0, 2, 0], material="straw")
    return stage([FLOOR, ball], 8, 1.9)


def heap(rng: Random, count: int) -> tuple[list[Any], float]:
    """Parts that fill a slab as densely at any count, and a blend width that suits them."""
    size = 0.22 * (200 / count) ** (1 / 3)
    places = (within(rng, 2.8, 0.5, 2.8) for _ in range(count))
    return [part(rng, size, [x, round(y + 0.7, 4), z]) for x, y, z in places], 0.9 * size


def blend(count: int, rng: Random) -> Json:
    parts, width = heap(rng, count)
    return stage([FLOOR, group("union", width, parts, material="brick")], 8.5, 0.7)


def balanced(count: int, rng: Random) -> Json:
    """A binary tree of blends, whose shape says nothing of where its parts lie."""
    level, width = heap(rng, count)
    while len(level) > 1:
        pairs = [level[i : i + 2] for i in range(0, len(level), 2)]
        level = [group("union", width, pair) if len(pair) == 2 else pair[0] for pair in pairs]
    return stage([FLOOR, level[0] | {"material": "leaf"}], 8.5, 0.7)


def chain(count: int, rng: Random) -> Json:
    """Each operator holds the one before it and one more part. Every fifth part cuts."""
    (tree, *parts), width = heap(rng, count)
    for i, other in enumerate(parts):
        tree = group("difference" if i % 5 == 4 else "union", width, [tree, other])
    return stage([FLOOR, tree | {"material": "sea"}], 8.5, 0.7)


def separate(count: int, rng: Random) -> Json:
    parts = [each | {"material": "straw"} for each in heap(rng, count)[0]]
    return stage([FLOOR, *parts], 8.5, 0.7)


def foam(rng: Random) -> Json:
    """A block with 2,000 bubbles, most of them near its faces."""
    parts: list[Json] = [{"type": "box", "size": [4, 2, 4], "round": 0.1}]
    for _ in range(2000):
        place = [math.copysign(abs(x) ** 0.6, x) for x in within(rng, 1, 1, 1)]
        center = [round(x * reach, 4) for x, reach in zip(place, (2, 1, 2), strict=True)]
        radius = round(rng.uniform(0.05, 0.16), 4)
        parts.append({"type": "sphere", "radius": radius, "translate": center})
    block = group("difference", 0.03, parts, translate=[0, 1, 0], material="straw")
    return stage([FLOOR, block], 8.3, 0.8)


def variant(make: Maker, key: str, **changes: float) -> Maker:
    def make_variant(rng: Random) -> Json:
        scene = make(rng)
        scene[key] |= changes
        return scene

    return make_variant


RACED: dict[str, Maker] = {
    "planes": planes,
    "textured": textured,
    "shapes": shapes,
    "lattice": lattice,
    "blobs": partial(blend, 200),
    "foam": foam,
    "textured-4-samples": variant(textured, "image", samples=4),
    "shapes-tiny": variant(shapes, "image", width=128, height=72),
    "lattice-close": variant(lattice, "camera", fov=6),
    "foam-close": variant(foam, "camera", fov=6),
}
LARGE: dict[str, Maker] = {
    f"{make.__name__}-{count}": partial(make, count)
    for make in (blend, balanced, chain, separate)
    for count in (1_000, 10_000, 100_000)
}
ALL = RACED | LARGE


def to_text(scene: Json) -> str:
    """Like json.dumps, which would run out of stack on a chain."""
    pieces: list[str] = []
    pending: list[Json | str] = [scene]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif key := next((key for key in ("objects", "children") if key in item), None):
            rest = json.dumps({name: item[name] for name in item if name != key})
            pieces.append(f'{rest[:-1]}, "{key}": [\n')
            listed = [piece for child in reversed(item[key]) for piece in (",\n", child)]
            pending += ["]}", *listed[1:]]
        else:
            pieces.append(json.dumps(item))
    return "".join(pieces)


def write(name: str, folder: Path, seed: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    draw_texture(Random(seed)).save(folder / TEXTURE)
    path = folder / f"{name}.json"
    path.write_text(to_text(ALL[name](Random(seed))))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"all by default: {', '.join(ALL)}")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(ALL):
        parser.error(f"unknown scenes: {', '.join(sorted(unknown))}")
    for scene_name in arguments.names or ALL:
        print(write(scene_name, arguments.folder, arguments.seed))
