"""Races the `glsl` node against llvmpipe, on the functions in scenes/glsl."""

import json
import os
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import peers
from peers import CACHE, RAYLANE, ROOT, SOURCES, run
from report import Row, figure

Vector = tuple[float, float, float]

FOLDER = ROOT / "scenes/glsl"
WIDTH, HEIGHT, FOV = 1920, 1080, 40.0
SKY, SUN, LIGHT = (0.2, 0.25, 0.3), (0.9, 0.85, 0.8), (-0.5, -0.8, -0.35)
TARGET = (0.0, 0.0, 0.0)


@dataclass
class Subject:
    name: str
    function: str
    low: Vector
    high: Vector
    eye: Vector


SUBJECTS = [
    Subject("bolt", "map", (-1, -1, -1), (1, 1, 1), (1.5, 1.1, 2.3)),
    Subject("owl", "owl", (-1.4, -1, -1), (1.4, 1.2, 1), (1.2, 0.6, 3.1)),
    Subject("bulb", "map", (-1.2, -1.2, -1.2), (1.2, 1.2, 1.2), (1.8, 1.4, 2.8)),
    Subject("hills", "terrain", (-30, -1, -30), (30, 1.5, 30), (5, 6, 6)),
]


def write_scene(subject: Subject) -> Path:
    node = {"type": "glsl", "file": str(FOLDER / f"{subject.name}.glsl")}
    scene = {
        "image": {"width": WIDTH, "height": HEIGHT, "samples": 1, "encoding": "linear"},
        "camera": {"position": subject.eye, "look_at": TARGET, "fov": FOV},
        "environment": {"color": SKY},
        "lights": [{"type": "directional", "direction": LIGHT, "color": SUN}],
        "objects": [node | {"function": subject.function, "bounds": [subject.low, subject.high]}],
    }
    path = CACHE / f"{subject.name}.json"
    path.write_text(json.dumps(scene))
    return path


class ShaderContest(peers.Contest):
    def __init__(self, subject: Subject) -> None:
        self.width, self.height = WIDTH, HEIGHT
        self.texels = peers.read_texels(FOLDER, {})
        self.source = ""
        self.sizes = {"WIDTH": WIDTH, "HEIGHT": HEIGHT, "TEXTURE_WIDTH": 1, "TEXTURE_HEIGHT": 1}
        vectors = {"LOW": subject.low, "HIGH": subject.high, "EYE": subject.eye, "TARGET": TARGET}
        vectors |= {"SKY": SKY, "SUN": SUN, "LIGHT": LIGHT}
        head = [f"#define PEER_{name} vec3{xyz}" for name, xyz in vectors.items()]
        head += [f"#define PEER_FOV {FOV}", f"#define PEER_FIELD {subject.function}"]
        # llvmpipe gets to fold the uniforms too.
        source = (FOLDER / f"{subject.name}.glsl").read_text().replace("uniform ", "const ")
        source = re.sub(r'#include "(.*)"', lambda line: (FOLDER / line[1]).read_text(), source)
        march = (SOURCES / "march.frag").read_text()
        self.shader = "\n".join([*head, "const float iTime = 0.0;", source, march])

    def startup_milliseconds(self, threads: int) -> float:
        """For the peer to start and compile, with no cache of shaders."""
        (program,) = self.programs("llvmpipe")
        environment = os.environ | peers.mesa_environment() | {"MESA_SHADER_CACHE_DISABLE": "true"}
        start = time.perf_counter()
        command = [str(program), str(threads), "prepare"]
        texels = self.texels.tobytes()
        subprocess.run(command, input=texels, cwd=program.parent, env=environment, check=True)
        return 1e3 * (time.perf_counter() - start)


def race(threads: int) -> list[Row]:
    rows = []
    leads = []
    picture = CACHE / "shader.png"
    for subject in SUBJECTS:
        scene, contest = write_scene(subject), ShaderContest(subject)
        theirs = contest.time("llvmpipe", threads)
        assert theirs is not None
        report = run(RAYLANE, "bench", scene, "--json", "--no-compare", "--threads", threads)
        ours = json.loads(report)["frame_ms"]
        start = time.perf_counter()
        run(RAYLANE, "render", scene, "--threads", threads, "-o", picture)
        first_image = 1e3 * (time.perf_counter() - start)

        drawn = ~np.isnan(theirs.pixels).all(axis=(1, 2))
        pixels = np.asarray(Image.open(picture).convert("RGB"))[drawn] / 255
        off = (np.abs(pixels - theirs.pixels[drawn]).max(axis=2) > 0.03).mean()
        mark = "†" if theirs.share_of_rows < 1 else ""
        leads.append(theirs.milliseconds / ours)
        rows.append(
            {
                "Function": subject.name,
                "raylane": figure(ours),
                "llvmpipe": figure(theirs.milliseconds, mark),
                "Lead": figure(leads[-1], "×"),
                "File to PNG": figure(first_image),
                "Compile and draw": figure(
                    contest.startup_milliseconds(threads) + theirs.milliseconds
                ),
                "Pixels differ": f"{off:.1%}",
            }
        )
    mean = {"Function": "Geometric mean", "Lead": figure(statistics.geometric_mean(leads), "×")}
    return [*rows, dict.fromkeys(rows[0], "") | mean]
