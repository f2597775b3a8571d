"""Saves what a benchmark measures in results/BENCHMARK.json, from where `write_docs.py` puts it into the manual.

    with saving("liquids", "density") as save:
        save("all", salts=len(salts), error=errors.mean())

A file holds parts, a part rows, and a row named numbers. Running one part again leaves the others as they are.
"""

import json
import math
import numbers
import platform
import re
import sys
from contextlib import contextmanager
from pathlib import Path

FOLDER = Path(__file__).resolve().with_name("results")
SIGNIFICANT_DIGITS = 5


@contextmanager
def saving(benchmark, part):
    """Gives `save(row, **figures)`, which prints a row. The rows replace the saved part if the block ends well.

    Give each figure in the unit in which a reader should see it. None and NaN are left out.
    """
    rows = {}

    def save(row, **figures):
        kept = {name: _plain(value) for name, value in figures.items() if value is not None and not math.isnan(value)}
        rows.setdefault(_key(row), {}).update(kept)
        print(f"{part}, {row}:", ", ".join(f"{name} {value}" for name, value in kept.items()), flush=True)

    yield save
    _write(benchmark, load(benchmark) | {_key(part): rows})
    (FOLDER / "machine.txt").write_text(machine() + "\n", encoding="utf-8")


def run(benchmark, *parts):
    """Runs the parts that the command line names, or all. A part is a function of `save`, and goes by its name."""
    known = {part.__name__: part for part in parts}
    for name in chosen(known):
        with saving(benchmark, name) as save:
            known[name](save)


def chosen(parts):
    """The names of parts on the command line, or all of them."""
    if unknown := [name for name in sys.argv[1:] if name not in parts]:
        sys.exit(f"There is no part {unknown[0]}. Choose from: {', '.join(parts)}.")
    return sys.argv[1:] or list(parts)


def load(benchmark):
    path = FOLDER / f"{benchmark}.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    python = ".".join(platform.python_version_tuple()[:2])
    return f"{named[1] if named else platform.processor()}, {platform.system()}, Python {python}"


def _key(name):
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def _plain(value):
    return int(value) if isinstance(value, numbers.Integral) else float(f"{value:.{SIGNIFICANT_DIGITS}g}")


def _write(benchmark, parts):
    """One line a row, so that a diff shows what moved."""
    blocks = (
        f' "{part}": {{\n' + ",\n".join(f'  "{row}": {json.dumps(found)}' for row, found in rows.items()) + "\n }"
        for part, rows in parts.items()
    )
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{benchmark}.json").write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")
