"""Times whole batches of an animated scene, from process start to the last file."""

import json
import shutil
from pathlib import Path

import peers
from peers import CACHE, RAYLANE, usage_of
from report import Row, figure

# Size, frames, and whether the frames are already there.
BATCHES = [
    ("1920x1080", 100, False),
    ("128x128", 500, False),
    ("128x128", 5_000, False),
    ("128x128", 10_000, False),
    ("128x128", 10_000, True),
]


def measure(scene: Path, threads: int, against_ispc: bool) -> list[Row]:
    """The camera circles and the first object spins, so each frame builds its own acceleration."""
    folder = CACHE / "frames"
    ispc = peers.Contest(scene).time("ispc", threads) if against_ispc else None
    rows = []
    for size, frames, resume in BATCHES:
        if not resume:
            shutil.rmtree(folder, ignore_errors=True)
        animation = {"frames": frames, "fps": frames, "turntable": 1}
        flags = ["--size", size, "--threads", threads, *(["--resume"] if resume else [])]
        flags += ["--set", f"/animation={json.dumps(animation)}"]
        flags += ["--set", '/objects/1/rotate/1={"keys": [[0, 0], [1, 90]]}']
        usage = usage_of(RAYLANE, "render", scene, *flags, "-o", folder / "f_#####.png")
        milliseconds = 1e3 * usage.seconds / frames
        row = {
            "Batch": f"{frames:,} at {size.replace('x', '×')}{', up to date' if resume else ''}",
            "An image, ms": figure(milliseconds),
            "Threads busy": f"{usage.processor_seconds / usage.seconds / threads:.0%}",
            "Peak memory, MB": figure(usage.megabytes),
        }
        if ispc and size == "1920x1080":
            row["In ISPC frames"] = figure(milliseconds / ispc.milliseconds)
        rows.append(row)
    shutil.rmtree(folder)
    return rows
