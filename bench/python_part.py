"""Runs from_python.py on a freshly built package, and lays out what it measured."""

import json
from pathlib import Path

from peers import RAYLANE, ROOT, run
from report import Row, figure, table

SCENES = ["textured", "shapes", "blobs"]


def frame_row(ms: dict[str, float]) -> Row:
    def against_command(way: str) -> str:
        return f"{figure(ms[way])} ({ms[way] / ms['command'] - 1:+.0%})"

    return {
        "`frame_ms`": figure(ms["command"]),
        "`render_into`, ms": against_command("into"),
        "`render`, ms": against_command("new"),
        "64×64, µs": figure(1e3 * ms["small"]),
        "With no objects, µs": figure(1e3 * ms["empty"]),
    }


def query_row(ms: dict[str, float]) -> Row:
    row = {}
    for order in "coherent", "shuffled":
        row[f"A million rays, {order}, ms"] = figure(ms[order])
        row[f"Over scalar, {order}"] = figure(ms[f"{order} scalar"] / ms[order], "×")
    return row | {"A million points, ms": figure(ms["points"])}


def measure(scenes: list[Path], threads: int) -> str:
    script = ROOT / "bench/from_python.py"
    lines = run(ROOT / "python/run", "python", script, RAYLANE, threads, *scenes).splitlines()
    times = {scene.stem: json.loads(line) for scene, line in zip(scenes, lines, strict=True)}
    return "\n\n".join(
        table([{"Scene": name} | row(ms) for name, ms in times.items()])
        for row in (frame_row, query_row)
    )
