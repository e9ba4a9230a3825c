"""Compiles a scene's exported shader for each peer, and times it."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
RAYLANE = ROOT / "build/raylane"
CACHE = ROOT / "build/bench-cache"
SOURCES = ROOT / "bench/peers"
NAMES = {"ispc": "ISPC", "llvmpipe": "llvmpipe", "cpp": "Scalar C++"}
# llvmpipe inlines every call, and takes minutes to compile a shader of more lines than this.
LLVMPIPE_LINES = 3000

Floats = NDArray[np.float32]


@dataclass
class Result:
    milliseconds: float
    share_of_rows: float
    pixels: Floats  # linear, top row first; NaN where they were not drawn


def run(*command: object, cwd: Path | None = None) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=cwd, text=True)


@dataclass
class Usage:
    seconds: float
    processor_seconds: float
    megabytes: float  # at the peak


def usage_of(*command: object) -> Usage:
    file = CACHE / "usage.txt"
    run("/usr/bin/time", "-f", "%e %U %S %M", "-o", file, *command)
    seconds, user, system, kibibytes = map(float, file.read_text().split())
    return Usage(seconds, user + system, kibibytes * 1024 / 1e6)


def conda(name: str, *packages: str) -> Path:
    prefix = CACHE / name
    if not (prefix / "bin").exists():
        if not shutil.which("micromamba"):
            sys.exit(f"bench: {name} comes from conda-forge, which needs micromamba; see --peers")
        run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages)
    return prefix


def read_texels(path: Path, textures: dict[str, dict[str, str]]) -> Floats:
    """The scene's one sRGB texture in linear light, bottom row first."""
    if not textures:
        return np.zeros((1, 1, 3), np.float32)
    image = Image.open(path.parent / next(iter(textures.values()))["file"]).convert("RGB")
    if len(textures) > 1 or any(side & (side - 1) for side in image.size):
        sys.exit(f"bench: {path}: the peers take one texture, whose sides are powers of two")
    stored = np.asarray(image)[::-1] / 255
    linear = np.where(stored > 0.04045, ((stored + 0.055) / 1.055) ** 2.4, stored / 12.92)
    return linear.astype(np.float32)


def as_native(shader: str) -> str:
    """Adds the qualifiers that GLSL does without."""
    shader = shader[: shader.index("void mainImage")]
    shader = re.sub(r"^(?=float field)", "static ", shader, flags=re.M)
    shader = re.sub(r"^(?=(float|vec2|vec3) \w+\()", "FUNCTION ", shader, flags=re.M)
    shader = re.sub(r"^const ", "static const uniform ", shader, flags=re.M)
    return shader.replace("for (int ", "for (uniform int ")


def as_fragment_shader(shader: str) -> str:
    return f"""#version 330
#define LINEAR_IO
uniform sampler2D iChannel0;
out vec4 result;
{shader}
void main() {{ mainImage(result, gl_FragCoord.xy); }}
"""


def variants(peer: str) -> list[str]:
    """Ways to compile the peer, of which the fastest counts."""
    if peer != "ispc":
        return [peer]
    flags = Path("/proc/cpuinfo").read_text()
    if "avx512bw" in flags:
        return ["avx512skx-i32x16", "avx2-i32x16"]
    return ["avx2-i32x8", "avx2-i32x16"] if "avx2" in flags else ["host"]


def build(variant: str, shader: str, sizes: dict[str, int], source: str) -> Path:
    """Returns the peer's program, which is compiled once for each text and processor."""
    sources = [path.read_text() for path in [Path(__file__), *sorted(SOURCES.iterdir())]]
    processor = run("g++", "-march=native", "-Q", "--help=target")
    key = hashlib.sha256(repr((variant, shader, sizes, source, sources, processor)).encode())
    folder = CACHE / "peers" / key.hexdigest()[:16]
    if (folder / "peer").exists():
        return folder / "peer"
    print(f"bench: compiling for {variant}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    defines = [f"-D{name}={value}" for name, value in sizes.items()]
    link: list[object]
    if variant == "llvmpipe":
        resolution = f"#define iResolution vec2({sizes['WIDTH']}, {sizes['HEIGHT']})\n"
        (folder / "scene.frag").write_text(as_fragment_shader(resolution + shader))
        link = ['-DSHADER_FILE="scene.frag"', SOURCES / "llvmpipe.cpp", "-lEGL", "-lOpenGL"]
    else:
        (folder / "scene.inc").write_text(as_native(shader))
        if variant == "cpp":
            flags = "-O3 -march=native -fno-math-errno -fsingle-precision-constant -c -x c++"
            compiler = ["g++", *flags.split()]
        else:
            flags = f"-O2 --pic --woff --math-lib=fast --target={variant}"
            compiler = [str(conda("ispc", "ispc") / "bin/ispc"), *flags.split()]
        run(*compiler, *defines, "-I.", SOURCES / source, "-o", "shader.o", cwd=folder)
        link = ["-fopenmp", SOURCES / "native.cpp", "shader.o"]
    run("g++", "-std=c++20", "-O1", *defines, SOURCES / "main.cpp", *link, "-o", "peer", cwd=folder)
    return folder / "peer"


def mesa_environment() -> dict[str, str]:
    """conda-forge's Mesa is years newer than Debian's."""
    mesa = conda("mesa", "mesalib", "mesa-llvmpipe")
    return {
        "LD_LIBRARY_PATH": str(mesa / "lib"),
        "__EGL_VENDOR_LIBRARY_DIRS": str(mesa / "share/glvnd/egl_vendor.d"),
        "MESA_SHADER_CACHE_DIR": str(CACHE / "shaders"),
    }


class Contest:
    """One scene, as the peers see it."""

    def __init__(self, path: Path) -> None:
        scene = json.loads(path.read_text())
        self.width, self.height = scene["image"]["width"], scene["image"]["height"]
        self.texels = read_texels(path, scene.get("textures", {}))
        run(RAYLANE, "export", path, "--format", "glsl", "-o", CACHE / "scene.glsl")
        self.shader = (CACHE / "scene.glsl").read_text()
        self.source = "shader.inc"
        self.sizes = {"WIDTH": self.width, "HEIGHT": self.height}
        self.sizes["TEXTURE_HEIGHT"], self.sizes["TEXTURE_WIDTH"] = self.texels.shape[:2]

    def programs(self, peer: str) -> list[Path]:
        if peer == "llvmpipe" and self.shader.count("\n") > LLVMPIPE_LINES:
            return []
        return [build(variant, self.shader, self.sizes, self.source) for variant in variants(peer)]

    def time(self, peer: str, threads: int) -> Result | None:
        results = []
        for program in self.programs(peer):
            output = subprocess.check_output(
                [program, str(threads)],
                input=self.texels.tobytes(),
                cwd=program.parent,
                env=os.environ | (mesa_environment() if peer == "llvmpipe" else {}),
            )
            floats = np.frombuffer(output, np.float32)
            pixels = floats[2:].reshape(3, self.height, self.width).transpose(1, 2, 0)[::-1]
            results.append(Result(float(floats[0]), float(floats[1]), pixels))
        return min(results, key=lambda result: result.milliseconds) if results else None
