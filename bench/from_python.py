"""Times the Python package on scene files, and prints a JSON record for each."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import raylane

ROUNDS, FRAMES = 5, 5


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def median(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(milliseconds(work) for _ in range(repeats))


def frames(command: str, file: str, threads: int) -> dict[str, float]:
    """The three take turns, so that a change in the machine's speed reaches them all."""
    bench = [command, "bench", file, "--json", "--no-compare", f"--threads={threads}"]
    pixels = raylane.load(file).render()["color"]
    times: dict[str, list[float]] = {"command": [], "into": [], "new": []}
    for _ in range(ROUNDS):
        report = json.loads(subprocess.check_output([*bench, f"--repeats={FRAMES}"]))
        times["command"] += report["targets"][0]["runs_ms"]
        # A scene that was just loaded has yet to build its acceleration, as in frame_ms.
        for scene in [raylane.load(file) for _ in range(FRAMES)]:
            times["into"].append(milliseconds(partial(scene.render_into, pixels, threads=threads)))
        for scene in [raylane.load(file) for _ in range(FRAMES)]:
            times["new"].append(milliseconds(partial(scene.render, threads=threads)))
    return {name: statistics.median(runs) for name, runs in times.items()}


def small_frames(file: str, threads: int) -> dict[str, float]:
    scene = raylane.load(file, {"/image/width": 64, "/image/height": 64})
    empty = scene.with_changes({"/objects": []})
    return {
        "small": median(partial(scene.render, threads=threads), 500),
        "empty": median(partial(empty.render, threads=threads), 500),
    }


def camera_rays(scene: raylane.Scene) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Row by row."""
    rows, columns = np.indices((scene.height, scene.width)).reshape(2, -1)
    pixels = np.stack([columns, rows, np.ones_like(rows)], axis=1)
    intrinsics, to_world, _ = scene.camera
    directions = (pixels @ (to_world[:3, :3] @ np.linalg.inv(intrinsics)).T).astype(np.float32)
    return np.tile(to_world[:3, 3], (len(pixels), 1)).astype(np.float32), directions


def queries(file: str, threads: int) -> dict[str, float]:
    scene = raylane.load(file, {"/image/width": 1000, "/image/height": 1000})
    origins, directions = camera_rays(scene)
    shuffled = directions[np.random.default_rng(1).permutation(len(directions))]
    times = {}
    for order, rays in ("coherent", directions), ("shuffled", shuffled):
        query = partial(scene.intersect, origins, rays, threads=threads)
        times[order] = median(query, 5)
        times[f"{order} scalar"] = median(partial(query, simd="scalar"), 1)
    points = np.random.default_rng(1).uniform(-4, 4, origins.shape).astype(np.float32)
    times["points"] = median(partial(scene.distance, points, threads=threads), 3)
    return times


def main(command: str, threads: int, files: list[str]) -> None:
    for file in files:
        times = frames(command, file, threads) | small_frames(file, threads)
        print(json.dumps(times | queries(file, threads)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
