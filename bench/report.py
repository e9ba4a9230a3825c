"""Tables and a chart for docs/performance.md."""

import math
import re
from html import escape
from pathlib import Path

Row = dict[str, str]
COLORS = ["#d95f02", "#1b6ca8", "#5aa469", "#8d8d8d"]


def figure(value: float, unit: str = "") -> str:
    """Three significant digits, or all the whole ones."""
    decimals = 0 if value >= 99.95 else 1 if value >= 9.995 else 2
    return f"{value:,.{decimals}f}{unit}"


def table(rows: list[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] + ["--:"] * (len(columns) - 1)]
    lines += [[row.get(column, "-") for column in columns] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def rewrite(page: Path, sections: dict[str, str]) -> None:
    """Replaces what stands between <!-- name --> and <!-- end -->."""
    page.write_text(
        re.sub(
            r"<!-- (\w+) -->\n.*?<!-- end -->",
            lambda old: f"<!-- {old[1]} -->\n{sections[old[1]]}\n<!-- end -->",
            page.read_text(),
            flags=re.S,
        )
    )


def chart(times: dict[str, dict[str, float]]) -> str:
    """For each scene, a dot for each renderer's milliseconds on a logarithmic axis."""
    values = [math.log10(ms) for row in times.values() for ms in row.values()]
    low, high = math.floor(min(values)), math.floor(max(values)) + 1
    names = dict.fromkeys(name for row in times.values() for name in row)
    colors = dict(zip(names, COLORS, strict=False))
    bottom = 50 + 26 * len(times)

    def x_of(milliseconds: float) -> int:
        return round(150 + 560 * (math.log10(milliseconds) - low) / (high - low))

    def text(x: int, y: int, words: str, anchor: str) -> str:
        return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'

    def dot(x: int, y: int, name: str) -> str:
        return f'<circle cx="{x}" cy="{y}" r="6" fill="{colors[name]}" fill-opacity="0.85"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 30}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for i, name in enumerate(colors):
        parts += [dot(160 + 130 * i, 20, name), text(172 + 130 * i, 20, name, "start")]
    for tick in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x_of(tick)} 42V{bottom}" stroke="#ccc"/>')
        parts.append(text(x_of(tick), bottom + 14, f"{tick:,.7g} ms", "middle"))
    for i, (scene, row) in enumerate(times.items()):
        y = 60 + 26 * i
        parts += [text(138, y, scene, "end"), f'<path d="M150 {y}H710" stroke="#eee"/>']
        parts += [dot(x_of(milliseconds), y, name) for name, milliseconds in row.items()]
    return "\n".join([*parts, "</svg>\n"])
