"""The compilers' references, mended and turned into DOIs so that one paper has one name."""

import re
from collections.abc import Iterable

import pandas as pd

from propcast.datasets import thermoml

_SHORTEST_DRAG = 3


def undragged(dois: Iterable[str]) -> dict[str, str]:
    """The DOI that each stands for. Dragging a cell down a spreadsheet counts its last digits up from the true one.

    >>> undragged(["10.1/a08", "10.1/a09", "10.1/a10", "10.1/b7", "10.1/b8"])
    {'10.1/a08': '10.1/a08', '10.1/a09': '10.1/a08', '10.1/a10': '10.1/a08', '10.1/b7': '10.1/b7', '10.1/b8': '10.1/b8'}
    """
    meant = {doi: doi for doi in dois}
    numbered = {(found[1], int(found[2])): doi for doi in meant if (found := re.fullmatch(r"(.*?)(\d+)", doi))}
    for (stem, start), first in numbered.items():
        end = start
        while (stem, start - 1) not in numbered and (stem, end) in numbered:
            end += 1
        if end - start >= _SHORTEST_DRAG:
            meant |= {numbered[stem, number]: first for number in range(start, end)}
    return meant


def mended_dois(references: Iterable[str]) -> dict[str, str]:
    """Each of a compiler's references as one paper's name. DOIs ignore case, so ThermoML's spelling is taken."""
    spelling = {doi.lower(): doi for doi in thermoml.papers().index}
    plain = {text: text.strip().lower() if text.startswith("10.") else text.strip() for text in references}
    meant = undragged(plain.values())
    return {text: spelling.get(meant[doi], meant[doi]) for text, doi in plain.items()}


def ilthermo_dois(references: pd.Series, materials: pd.Series) -> pd.Series:
    """For each "Author et al. (year) Journal", the DOI of the one such paper in ThermoML that has the material."""
    papers = thermoml.papers()
    surnames = papers["authors"].str[0].str.partition(",")[0]
    short = (surnames + " et al. (" + papers["year"] + ") " + papers["journal"]).str.lower()
    studied = thermoml.compounds().assign(short=lambda frame: frame["doi"].map(short))
    known = studied.drop_duplicates(["short", "compound"], keep=False).set_index(["short", "compound"])["doi"]
    found = known.reindex(pd.MultiIndex.from_arrays([references.str.lower(), materials]))
    return pd.Series(found.to_numpy(), references.index).fillna(references)
