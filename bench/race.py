"""Races raylane against compiled shaders. A run with no options rewrites the docs' figures."""

import argparse
import json
import os
import statistics
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import batches
import features
import growth
import paths
import peers
import python_part
import radiosity
import scenes
import shaders
from peers import CACHE, RAYLANE, ROOT, run, usage_of
from report import Row, chart, figure, rewrite, table

PARTS = ["race", "simd", "paths", "threads", "large", "batches", "embedding", "python", "kernels"]
PARTS += ["features", "radiosity", "glsl", "growth"]
# A peer draws our picture if few pixels differ by more than a few 8-bit levels.
LEVELS, MOST_PIXELS_OFF = 8, 0.02
OUR_IMAGE = CACHE / "ours.png"


def bench(scene: Path, threads: int, *flags: object) -> dict[str, Any]:
    command = ["bench", scene, "--json", "--no-compare", "--threads", threads, *flags]
    report: dict[str, Any] = json.loads(run(RAYLANE, *command))
    return report


def share_off(theirs: peers.Floats) -> float:
    """The share of the pixels in the drawn rows that differ visibly from OUR_IMAGE."""
    drawn = ~np.isnan(theirs).all(axis=(1, 2))
    linear = theirs[drawn].clip(0, 1)
    levels = 255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    error = np.abs(levels - np.asarray(Image.open(OUR_IMAGE).convert("RGB"))[drawn]).max(axis=2)
    return float(1 - (error <= LEVELS).mean())


def command_milliseconds(scene: Path, threads: int) -> float:
    start = time.perf_counter()
    run(RAYLANE, "render", scene, "--threads", threads, "-o", CACHE / "command.png")
    return 1e3 * (time.perf_counter() - start)


@dataclass
class Entry:
    """What is measured on one scene."""

    scene: Path
    threads: int
    times: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.ours = bench(self.scene, self.threads, "-o", OUR_IMAGE)
        self.times["raylane"] = self.ours["frame_ms"]

    def race(self, names: list[str]) -> Row:
        row = {"raylane": figure(self.times["raylane"])}
        contest = peers.Contest(self.scene)
        worst = 0.0
        for peer in names:
            if result := contest.time(peer, self.threads):
                off = share_off(result.pixels)
                if off > MOST_PIXELS_OFF:
                    sys.exit(f"bench: {peer} differs from raylane on {off:.1%} of {self.scene}")
                worst = max(worst, off)
                self.times[peers.NAMES[peer]] = result.milliseconds
                mark = "†" if result.share_of_rows < 1 else ""
                row[peers.NAMES[peer]] = figure(result.milliseconds, mark)
        ours, *theirs = self.times.values()
        if theirs:
            lead = min(theirs) / ours
            row["Lead"] = figure(lead, "×") if lead >= 1 else f"**{figure(lead, '×')}, lost**"
            row["Pixels off"] = f"{worst:.2%}"
        return row

    def simd(self) -> Row:
        flags = ["--json", "--threads", self.threads, "--repeats", 1]
        targets = json.loads(run(RAYLANE, "bench", self.scene, *flags))["targets"]
        times = {target["simd"]: target["frame_ms"] for target in targets}
        times[self.ours["simd"]] = self.ours["frame_ms"]
        scalar = times.pop("scalar")
        row = {"Scalar target, ms": figure(scalar)}
        row |= {f"{name} over it": figure(scalar / ms, "×") for name, ms in times.items()}
        if compiled := self.times.get(peers.NAMES["cpp"]):
            row["Best over scalar C++"] = figure(compiled / self.ours["frame_ms"], "×")
        return row

    def scaling(self) -> Row:
        one = bench(self.scene, 1)["frame_ms"]
        two = (self.ours if self.threads == 2 else bench(self.scene, 2))["frame_ms"]
        whole = statistics.median(command_milliseconds(self.scene, self.threads) for _ in range(5))
        return {
            "One thread, ms": figure(one),
            "Two over one": figure(one / two, "×"),
            "Serial share": f"{max(2 * two / one - 1, 0):.0%}",
            "Whole command, ms": figure(whole),
        }


def large(scene: Path, threads: int) -> Row:
    usage = usage_of(RAYLANE, "render", scene, "--threads", threads, "-o", CACHE / "command.png")
    report = bench(scene, threads, "--warmup", 0, "--repeats", 1)
    stages = report["targets"][0]["stage_ms"]
    return {
        "Whole command, s": figure(usage.seconds),
        "Peak memory, MB": figure(usage.megabytes),
        "Building, ms": figure(stages.pop("build")),
        "Tracing and shading, ms": figure(sum(stages.values()) / report["threads"]),
    }


def embedding(scene: Path, threads: int) -> Row:
    run(ROOT / "dev", "build", "raylane_embedding_bench")
    times = json.loads(run(ROOT / "build/bench/raylane_embedding_bench", scene, threads))
    return {column: figure(value) for column, value in times.items()}


def kernels() -> str:
    run(ROOT / "dev", "build", "raylane_kernel_bench")
    return run(ROOT / "build/bench/raylane_kernel_bench", CACHE).strip()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    names = list(scenes.ALL)
    parser.add_argument("--scenes", nargs="+", default=names, help=f"files, or of: {names}")
    parser.add_argument("--peers", nargs="+", default=list(peers.NAMES), choices=peers.NAMES)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--compile-only", action="store_true", help="fill the cache of peers")
    arguments = parser.parse_args()
    for name in arguments.scenes:
        if name not in names and not Path(name).is_file():
            parser.error(f"{name} is neither a benchmark scene nor a file")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    CACHE.mkdir(parents=True, exist_ok=True)
    rows: dict[str, list[Row]] = {part: [] for part in arguments.parts}
    entries = []
    for name in arguments.scenes:
        kinds = {"large"} if name in scenes.LARGE else {"race", "simd", "threads", "embedding"}
        kinds |= {"paths"} if Path(name).stem in paths.SCENES else set()
        wanted = [part for part in PARTS if part in kinds and part in rows]
        if not wanted or (arguments.compile_only and "race" not in wanted):
            continue
        print(f"bench: {name}", file=sys.stderr)
        generated = name in scenes.ALL
        scene = scenes.write(name, CACHE / "scenes", arguments.seed) if generated else Path(name)
        label = {"Scene": scene.stem}
        if arguments.compile_only:
            for peer in arguments.peers:
                peers.Contest(scene).programs(peer)
            if "paths" in wanted and "ispc" in arguments.peers:
                paths.PathContest(scene).programs("ispc")
        elif "large" in wanted:
            rows["large"].append(label | large(scene, arguments.threads))
        else:
            entries.append(entry := Entry(scene, arguments.threads))
            if "race" in wanted:
                rows["race"].append(label | entry.race(arguments.peers))
            if "simd" in wanted:
                rows["simd"].append(label | entry.simd())
            if "paths" in wanted and "ispc" in arguments.peers:
                rows["paths"].append(label | paths.race(scene, arguments.threads))
            if "threads" in wanted:
                rows["threads"].append(label | entry.scaling())
            if "embedding" in wanted:
                rows["embedding"].append(label | embedding(scene, arguments.threads))

    if "batches" in rows and not arguments.compile_only:
        scene = scenes.write("textured", CACHE / "scenes", arguments.seed)
        rows["batches"] = batches.measure(scene, arguments.threads, "ispc" in arguments.peers)

    if "growth" in rows and not arguments.compile_only:
        rows["growth"] = growth.measure(arguments.threads)

    if "radiosity" in rows and not arguments.compile_only:
        rows["radiosity"] = radiosity.measure()

    if "glsl" in rows and "llvmpipe" in arguments.peers and not arguments.compile_only:
        rows["glsl"] = shaders.race(arguments.threads)

    sections = {part: table(rows[part]) for part in rows if rows[part]}
    if "features" in rows and not arguments.compile_only:
        sections["features"] = features.measure(arguments.threads, arguments.seed)
    if "python" in rows and not arguments.compile_only:
        files = [
            scenes.write(name, CACHE / "scenes", arguments.seed) for name in python_part.SCENES
        ]
        sections["python"] = python_part.measure(files, arguments.threads)
    if "kernels" in rows and not arguments.compile_only:
        sections["kernels"] = kernels()
    print("\n\n".join(sections.values()))
    if len(sys.argv) == 1:
        ours = entries[0].ours
        sections["machine"] = f"Measured on {ours['threads']} threads of {ours['processor']}"
        sections["machine"] += f", where raylane's best target is `{ours['simd']}`."
        rewrite(ROOT / "docs/performance.md", sections)
        rewrite(ROOT / "docs/path-tracing.md", sections)
        times = {entry.scene.stem: entry.times for entry in entries}
        (ROOT / "docs/performance.svg").write_text(chart(times))


if __name__ == "__main__":
    main()
