"""What every way of installing the package must pass."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import raylane

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / "build/raylane"


def test_the_package_lies_outside_the_checkout():
    assert ROOT not in Path(raylane.__file__).parents
    assert raylane.__version__ == importlib.metadata.version("raylane")


@pytest.mark.parametrize("simd", raylane.simd_targets())
@pytest.mark.parametrize("name", ["mapping/polar.json", "planes/textured.json", "demo.json"])
def test_it_renders_the_commands_bits(name, simd, tmp_path):
    """The command was built with another compiler, and other versions of every library."""
    scene = raylane.load(ROOT / "scenes" / name, {"/image/width": 160, "/image/height": 90})
    scene.render(["depth", "normal"], simd=simd).save(tmp_path / "python.exr")
    flags = ["--size", "160x90", "--aov", "depth,normal", "--simd", simd, "-o", "command.exr"]
    subprocess.run([COMMAND, "render", ROOT / "scenes" / name, *flags], cwd=tmp_path, check=True)
    compare = [COMMAND, "compare", "--exact", "command.exr", "python.exr"]
    subprocess.run(compare, cwd=tmp_path, check=True)


def test_the_manuals_examples_run_and_have_the_right_types(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    (tmp_path / "manual.py").write_text("\n".join(blocks))
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    subprocess.run([sys.executable, "manual.py"], cwd=tmp_path, check=True)
    assert (tmp_path / "demo.exr").exists()
    subprocess.run([sys.executable, "-m", "mypy", "manual.py"], cwd=tmp_path, check=True)
