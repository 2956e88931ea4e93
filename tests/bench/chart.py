"""Draws docs/images/speed.svg from the table of points and rays in docs/performance.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
ROW = re.compile(r"^\| ([^|]+) \| [\d.]+x \| ([\d.]+)x \| ([\d.]+)x \|", re.MULTILINE)
LEFT, WIDTH, TOP, ROW_HEIGHT = 170, 500, 56, 34
TICKS = (0.5, 1, 2, 5, 10, 20, 40)
BATCH, SINGLE, INK = "#1b5e9e", "#9cc3e6", "#222"


def x_of(ratio: float) -> float:
    return round(LEFT + WIDTH * math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 13) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def bar(ratio: float, y: int, colour: str) -> str:
    start, end = sorted((x_of(1), x_of(ratio)))
    shape = f'<rect x="{start}" y="{y}" width="{end - start:.1f}" height="12" fill="{colour}"/>'
    return shape + text(end + 5, y + 10, f"{ratio:.1f}x", size=11)


def main() -> None:
    section = (DOCS / "performance.md").read_text(encoding="utf-8").split("## Points and rays")[1].split("\n#")[0]
    rows = ROW.findall(section)
    if not rows:
        raise SystemExit("docs/performance.md has no table with the columns that bench_engine prints.")
    bottom = TOP + ROW_HEIGHT * len(rows)
    parts = [text(LEFT, 20, "Times as fast as Embree 4 (Inside: CGAL), on a logarithmic scale", size=14)]
    for x, colour, label in ((LEFT, BATCH, "256 queries a call"), (LEFT + 170, SINGLE, "One query a call")):
        parts.append(f'<rect x="{x}" y="31" width="12" height="12" fill="{colour}"/>' + text(x + 17, 42, label))
    for tick in TICKS:
        parts.append(f'<path d="M{x_of(tick)} {TOP - 4}V{bottom}" stroke="{INK if tick == 1 else "#e4e4e4"}"/>')
        parts.append(text(x_of(tick), bottom + 16, f"{tick}x", "middle"))
    for index, (name, batch, single) in enumerate(rows):
        y = TOP + ROW_HEIGHT * index
        parts.append(text(LEFT - 12, y + 17, name, "end"))
        parts += [bar(float(batch), y, BATCH), bar(float(single), y + 13, SINGLE)]
    (DOCS / "images/speed.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {bottom + 28}" '
        f'font-family="sans-serif" fill="{INK}">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
