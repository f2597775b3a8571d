"""The words that names are made of, read from the CSV files beside this module.

Each file has some of these columns:

name     the name shown to the user
smiles   its structure; empty where the grammar can build it from the name
aliases  other spellings, joined by "|". An alias that stands in several rows is ambiguous, and is refused as such.
locants  for a parent that takes substituents: each atom's locant in the order of the SMILES, "-" for none
sites    the locants that substituents without one fill, in order. A final "!" means that all must be filled.
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from propcast.materials.names.spelling import squash


class Word(NamedTuple):
    name: str
    smiles: str
    locants: str = ""
    sites: str = ""


@cache
def words(kind: str) -> dict[str, list[Word]]:
    """The words of one file, such as "cations", under each squashed, lower-case spelling."""
    table: dict[str, list[Word]] = {}
    with Path(__file__).with_name(f"{kind}.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter=";", restval=""):
            word = Word(*(row.get(column, "") for column in Word._fields))
            for key in {squash(spelling).lower() for spelling in [word.name, *row["aliases"].split("|")] if spelling}:
                table.setdefault(key, []).append(word)
    return table


def known(kind: str, key: str) -> list[Word]:
    """The words that a squashed name spells, without the parents that mean nothing alone."""
    return [word for word in words(kind).get(key.lower(), []) if not word.sites.endswith("!")]
