"""NIST's ThermoML archive as three tables, under ThermoML's own names. It is parsed once and then cached."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.tables.thermoml_files import documents
from propcast.tables.thermoml_report import Paper, Readings, Series, read_report

CODE = ("datasets/archive.py", "tables/thermoml_report.py", "tables/thermoml_composition.py")
PLACES = (1, 2, 3)

_READING = re.compile(r"<(?:NumValues>|n(Var|Prop)Number>(\d+)</\w+>\s*<n\w+Value>([^<]*))")
_ON_EUTECTICS = (
    r"deep\W?eutectic|eutectic (?:solvent|mixture)|transition.temperature mixture|liquids? analog|choline chloride/urea"
)


class Archive(NamedTuple):
    """`papers` is indexed by DOI. Each of the `points` has the position of its `series` in the column `row`."""

    papers: pd.DataFrame
    series: pd.DataFrame
    points: pd.DataFrame


def parse(path: Path) -> Archive:
    """Every paper in the archive, and every series of up to three components."""
    reports = [read_report(name, *_split(content)) for name, content in documents(path)]
    papers = pd.DataFrame([paper for paper, _ in reports], columns=Paper._fields).drop_duplicates("doi")
    papers["on_eutectics"] = (papers["title"] + " " + papers.pop("summary")).str.contains(_ON_EUTECTICS, case=False)
    found = [each for _, every in reports for each in every if len(each.names) <= len(PLACES)]

    series = pd.DataFrame(found, columns=Series._fields).drop(columns=["names", "structures", "points"])
    series["size"] = [len(each.names) for each in found]
    series[["about", "solid"]] += 1
    for place in PLACES:
        series[f"name{place}"] = ["".join(each.names[place - 1 : place]) for each in found]
        series[f"inchi{place}"] = ["".join(each.structures[place - 1 : place]) for each in found]

    columns = ["value", "T", "P", "frequency", *(f"x{place}" for place in PLACES)]
    lengths = [len(each.points) for each in found]
    numbers = np.zeros((sum(lengths), len(columns)))
    for each, end in zip(found, np.cumsum(lengths), strict=True):
        numbers[end - len(each.points) : end, : each.points.shape[1]] = each.points
    points = pd.DataFrame(numbers, columns=columns).assign(row=np.repeat(np.arange(len(found), dtype="i4"), lengths))
    return Archive(papers.set_index("doi"), series, points)


def _split(content: bytes) -> tuple[bytes, Iterator[Readings]]:
    """A document without its points, and the points of each table.

    They are nine tenths of the archive and NIST writes them all alike, so a pattern reads them several times faster
    than an XML parser does.
    """
    kept, tables, position = [], [], 0
    while (end := content.find(b"</PureOrMixtureData>", position)) >= 0:
        start = content.find(b"<NumValues>", position, end)
        start = end if start < 0 else start
        kept += [content[position:start], b"</PureOrMixtureData>"]
        tables.append(content[start:end])
        position = end + len(kept[-1])
    return b"".join([*kept, content[position:]]), (_READING.findall(table.decode()) for table in tables)
