"""Races the `path` integrator against a path tracer in ISPC that is compiled for one scene."""

import json
import math
import re
import sys
from pathlib import Path

import numpy as np
import OpenImageIO

import peers
from peers import CACHE, RAYLANE, run
from report import Row, figure

SCENES = ["shapes", "blobs"]
WIDTH, HEIGHT, SAMPLES, BOUNCES = 640, 360, 16, 4
MOST_MEANS_DIFFER = 0.002


class PathContest(peers.Contest):
    """The scene must be matte, with one colour of sky and one sun."""

    def __init__(self, path: Path) -> None:
        scene = json.loads(path.read_text())
        scene["image"] = {"width": WIDTH, "height": HEIGHT, "samples": SAMPLES}
        self.scene = CACHE / "paths.json"
        self.scene.write_text(json.dumps(scene))
        super().__init__(self.scene)
        self.source = "path.ispc"
        self.sizes |= {"SAMPLES": SAMPLES, "BOUNCES": BOUNCES}
        (sun,) = scene["lights"]
        vectors = {
            "EYE": scene["camera"]["position"],
            "SKY": scene["environment"]["color"],
            "SUN": sun["color"],
            "TOWARD_SUN": [-x / math.hypot(*sun["direction"]) for x in sun["direction"]],
        }
        numbers = re.findall(r"^vec2 hit(\d+)\(", self.shader, flags=re.M)
        head = [f"#define {name} vec3{tuple(map(float, xyz))}" for name, xyz in vectors.items()]
        head.append(f"#define FOR_THINGS(DO) {' '.join(f'DO({number})' for number in numbers)}")
        self.shader = "\n".join([*head, self.shader])


def race(path: Path, threads: int) -> Row:
    contest = PathContest(path)
    theirs = contest.time("ispc", threads)
    assert theirs is not None
    picture = CACHE / "paths.exr"
    integrator = json.dumps({"type": "path", "bounces": BOUNCES})

    def milliseconds(*flags: object) -> float:
        command = ["bench", contest.scene, "--json", "--no-compare", "--threads", threads, *flags]
        report = run(RAYLANE, *command, "--set", f"/integrator={integrator}", "--warmup", 0)
        return float(json.loads(report)["frame_ms"])

    scalar = milliseconds("--simd", "scalar", "--repeats", 1)
    ours = milliseconds("--repeats", 3, "-o", picture)
    drawn = ~np.isnan(theirs.pixels).all(axis=(1, 2))
    pixels = OpenImageIO.ImageBuf(str(picture)).get_pixels()[drawn, :, :3]
    means = [each.mean(axis=(0, 1), dtype=float) for each in (theirs.pixels[drawn], pixels)]
    difference = float(np.abs(means[0] / means[1] - 1).max())
    if not difference <= MOST_MEANS_DIFFER:
        sys.exit(f"bench: the path tracers' means differ by {difference:.2%} on {path}")
    to_nanoseconds = 1e6 / (WIDTH * HEIGHT * SAMPLES)
    mark = "†" if theirs.share_of_rows < 1 else ""
    return {
        "raylane": figure(ours * to_nanoseconds),
        "ISPC": figure(theirs.milliseconds * to_nanoseconds, mark),
        "Scalar target": figure(scalar * to_nanoseconds),
        "Lead": figure(theirs.milliseconds / ours, "×"),
        "Over scalar": figure(scalar / ours, "×"),
        "Means differ": f"{difference:.2%}",
    }
