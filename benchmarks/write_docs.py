"""Writes the benchmarks' saved figures into the README and the manual.

    python benchmarks/write_docs.py

A comment, which readers do not see, names the numbers that stand before it on its line:

    | Density | 2,672 | 0.76 % <!--liquids.density.all:salts,error-->|
    | Heat capacity | 297 | 4.62 % <!--liquids.heat_capacity.all-->|

That is BENCHMARK.PART.ROW, and the row's figures in the order shown. Without figures, a comment takes those of the
comment before. Each number keeps the decimals that the page gives it.
"""

import re
from pathlib import Path

import figures

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A comment, with the text since the line's start or the last comment.
MARKED = re.compile(r"([^\n]*?)(<!--(\w+)\.(\w+)\.(\w+)(?::([\w,]+))?-->)")
NUMBER = re.compile(r"((?<![\w.,])−?\d+(?:,\d{3})*(?:\.\d+)?)")


def filled(text, load=figures.load):
    """A page with the saved figures in place of those that it shows."""
    names = []

    def fill(match):
        nonlocal names
        before, comment, benchmark, part, row, listed = match.groups()
        names = listed.split(",") if listed else names
        saved = load(benchmark).get(part, {}).get(row, {})
        if missing := [name for name in names if name not in saved]:
            raise ValueError(f"{comment}: the benchmark has saved no {missing[0]}.")
        pieces = NUMBER.split(before)
        if not 0 < len(names) <= len(pieces) // 2:
            raise ValueError(f"{comment} names {len(names)} figures, after {len(pieces) // 2} numbers.")
        for place, name in zip(range(-2 * len(names), 0, 2), names, strict=True):
            decimals = len(pieces[place].partition(".")[2])
            pieces[place] = f"{saved[name]:,.{decimals}f}".replace("-", "−")
        return "".join(pieces) + comment

    return "".join(MARKED.sub(fill, line) if "<!--" in line else line for line in text.splitlines(keepends=True))


if __name__ == "__main__":
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        if (new := filled(text)) != text:
            page.write_text(new, encoding="utf-8")
            print("Rewrote", page.relative_to(ROOT))
