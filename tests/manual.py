#!/usr/bin/env python3
"""Renders every scene in the manual, runs its raylane commands, and follows its links.

Usage: manual.py RAYLANE

Other tests run the rest: guide.py the C and C++, tests/python the Python, tests/packaging the
installation, and the batch tests Slurm's and GNU parallel's recipes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RAYLANE = Path(sys.argv[1]).resolve()
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]

# The manual's commands as they stand, but small and short.
STAND_IN = f"""#!/bin/bash
given=()
while (($# > 0)); do
  case $1 in
    --size | --samples | --time-limit) shift ;;
    --watch) ;;
    *) given+=("$1") ;;
  esac
  shift
done
[[ ${{given[0]}} != render ]] || given+=(--size 32x18 --samples 2)
exec '{RAYLANE}' "${{given[@]}}"
"""
PART = {
    "parameters": {"size": 1},
    "objects": [{"type": "sphere", "radius": {"parameter": "size"}}],
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), flags=re.S | re.M)


def shell(script, folder):
    environment = os.environ | {"PATH": f"{folder / 'build'}:{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, f"{script}\n{run.stdout}{run.stderr}"


def furnish(folder):
    """Makes the files that the manual takes its reader to have."""
    (folder / "build").mkdir()
    (folder / "build/raylane").write_text(STAND_IN)
    (folder / "build/raylane").chmod(0o755)
    shutil.copytree(ROOT / "scenes", folder / "scenes")
    for name in ("scene", "part", "room"):
        (folder / f"{name}.json").write_text(json.dumps(PART))
    (folder / "film.json").write_text(json.dumps(PART | {"animation": {"frames": 2}}))
    (folder / "shape.glsl").write_text("float map(vec3 p) { return length(p) - 1.0; }\n")
    for name in ("reference.exr", "test.exr", "render.exr", "screenshot.png"):
        shell(f"raylane render scene.json -o {name}", folder)
    shell("git init -q && mkdir references renders && cp test.exr references", folder)
    shell("cp test.exr renders", folder)


def check_scenes(page, folder):
    """Returns how many there are. Lines of overrides are left for the page's commands."""
    count = 0
    for block in blocks(page, "json"):
        if re.match(r'\{("name": "\w+", )?"/', block):
            (folder / "views.jsonl").write_text(block)
        elif '"objects"' in block or block.startswith('{"type"'):
            scene = block if '"objects"' in block else f'{{"objects": [{block}]}}'
            (folder / "shown.json").write_text(scene)
            shell("raylane render shown.json --frames 0-0 -o shown-#.png", folder)
            count += 1
    return count


def check_commands(page, folder):
    count = 0
    for block in blocks(page, "sh"):
        lines = block.replace("|\n", "|").replace("1280x720", "32x18").splitlines()
        ours = [line for line in lines if re.match(r"(build/)?raylane |rm |git add", line)]
        shell("\n".join(ours), folder)
        count += len(ours)
    return count


def check_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), flags=re.M)
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{page.name} links to {path}#{anchor}"


scenes = commands = 0
with tempfile.TemporaryDirectory() as scratch:
    furnished = Path(scratch, "furnished")
    furnished.mkdir()
    furnish(furnished)
    for page in PAGES:
        check_links(page)
        own = shutil.copytree(furnished, Path(scratch, page.stem))
        for source in blocks(page, "glsl")[:1]:
            (own / "shape.glsl").write_text(source)
        scenes += check_scenes(page, own)
        commands += check_commands(page, own)
assert scenes >= 10 and commands >= 20, (scenes, commands)
