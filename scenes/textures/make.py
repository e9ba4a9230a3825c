#!/usr/bin/env python3
"""Draws the textures in this folder. Each one tiles."""

import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Color = tuple[float, ...]
SIZE = 256

# Strokes of an F, which looks different under every turn and mirroring: u0, v0, u1, v1.
LETTER = [(0.32, 0.2, 0.44, 0.8), (0.32, 0.68, 0.72, 0.8), (0.32, 0.45, 0.62, 0.56)]


def mix(a: Color, b: Color, share: float) -> Color:
    return tuple(x + (y - x) * share for x, y in zip(a, b, strict=True))


def wave(turns: float) -> float:
    return math.sin(math.tau * turns)


def chart(u: float, v: float) -> Color:
    """A letter on a checker that grows redder with u and greener with v."""
    if any(u0 <= u < u1 and v0 <= v < v1 for u0, v0, u1, v1 in LETTER):
        return (0.98, 0.97, 0.92)
    dark = (int(u * 8) + int(v * 8)) % 2
    return mix((0.15 + 0.8 * u, 0.25 + 0.55 * v, 0.8 - 0.5 * u), (0, 0, 0), 0.3 * dark)


def tiles(u: float, v: float) -> Color:
    """Four floor tiles with grout between them."""
    edge = min(min(t % 0.5, -t % 0.5) for t in (u, v))
    tile = (0.86, 0.83, 0.77) if (u < 0.5) == (v < 0.5) else (0.72, 0.7, 0.67)
    return mix((0.45, 0.43, 0.41), tile, min(edge / 0.008, 1))


def wood(u: float, v: float) -> Color:
    """Growth rings, bent by a few waves."""
    bend = 0.5 * wave(u) + 0.25 * wave(2 * u + v) + 0.1 * wave(5 * u - 2 * v)
    ring = (0.5 + 0.5 * wave(7 * v + bend)) ** 3
    return mix((0.85, 0.62, 0.36), (0.6, 0.36, 0.18), 0.8 * ring + 0.1 + 0.1 * wave(40 * v + bend))


def studs(u: float, v: float) -> Color:
    """The normals of a flat sheet with one round stud."""
    x, y = 2 * u - 1, 2 * v - 1
    if math.hypot(x, y) > 0.7:
        x = y = 0
    return (0.5 + x / 2, 0.5 + y / 2, 0.5 + math.sqrt(1 - x * x - y * y) / 2)


def png(draw: Callable[[float, float], Color]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    rows = bytearray()
    for y in reversed(range(SIZE)):
        colors = (draw((x + 0.5) / SIZE, (y + 0.5) / SIZE) for x in range(SIZE))
        levels = [round(255 * channel) for color in colors for channel in color]
        rows.append(1)  # each byte is stored as its difference from the pixel to its left
        rows.extend((b - a) % 256 for a, b in zip([0, 0, 0, *levels], levels, strict=False))
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", SIZE, SIZE, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )


if __name__ == "__main__":
    for texture in (chart, studs, tiles, wood):
        Path(__file__).with_name(f"{texture.__name__}.png").write_bytes(png(texture))
